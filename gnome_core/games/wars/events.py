"""The events of the game. None of them holds a secret."""

from gnome_core.games.wars.state import Intent, Melee, Phase, Urge
from gnome_core.games.wars.table.geometry import Length, Path, Point
from gnome_core.games.wars.table.terrain import Cover
from gnome_core.values import Event, Roll, Seat, Value, Word


class Move(Value):
    figure: int
    start: Point
    path: Path
    """The path lists the end of each leg."""
    cost: Length
    """The cost is the length of the legs, plus the cost of the barriers crossed."""


class Drive(Word):
    """Why a move was forced (W8, W35, W36)."""

    ROUT = "rout"
    RAGE = "rage"
    HONEY = "honey"


class Temper(Word):
    """The result of a roll for control of a bear unit (W34)."""

    FREE = "free"
    HALTED = "halted"
    HONEY = "honey"
    RAGE = "rage"


class Flight(Word):
    """The result of a shell's roll (W29)."""

    DUD = "dud"
    DIRECT = "direct"
    MISS = "miss"


class Blow(Value):
    """One figure's roll in a melee."""

    figure: int
    roll: Roll
    """The roll's modifier includes the +1 for close order."""
    close_order: bool


class Awaited(Event, tag="awaited"):
    """The game now waits in this phase. Viewers are not sent this event, since their view has the phase."""

    rules = ("W7",)
    phase: Phase


class TurnBegan(Event, tag="turn_began"):
    """A new turn clears every figure's `moved` and `fought`."""

    rules = ("W7",)
    turn: int


class CardDrawn(Event, tag="card_drawn"):
    rules = ("W7", "W42")
    reveals = True
    unit: int


class StoodFirm(Event, tag="stood_firm"):
    """The unit skips its morale check because it is in close order."""

    rules = ("W23",)
    unit: int


class MoraleChecked(Event, tag="morale_checked"):
    rules = ("W8",)
    reveals = True
    unit: int
    roll: Roll
    passed: bool


class UnitHeld(Event, tag="unit_held"):
    """The unit's orders had no figure move or fire."""

    rules = ("W10",)
    unit: int


class UnitMoved(Event, tag="unit_moved"):
    """The figures all move at the same time."""

    rules = ("W2", "W3", "W5", "W9", "W10", "W31")
    unit: int
    moves: tuple[Move, ...]


class UnitDriven(Event, tag="unit_driven"):
    """The unit makes a forced move, in which the figures go one after another."""

    rules = ("W8", "W35", "W36", "W41")
    unit: int
    cause: Drive
    moves: tuple[Move, ...]


class GunMoved(Event, tag="gun_moved"):
    rules = ("W26",)
    unit: int
    start: Point
    path: Path


class GapsOpened(Event, tag="gaps_opened"):
    """Bears have broken through a fence, shrub or ditch. Each gap is 1in wide."""

    rules = ("W33",)
    gaps: tuple[Point, ...]


class FiguresFled(Event, tag="figures_fled"):
    """The figures have left the table, and count as dead."""

    rules = ("W8",)
    figures: tuple[int, ...]


class ShotFired(Event, tag="shot_fired"):
    rules = ("W4", "W12", "W13", "W31")
    reveals = True
    shooter: int
    target: int
    range: Length
    cover: Cover
    roll: Roll
    hits: int


class EggThrown(Event, tag="egg_thrown"):
    rules = ("W15",)
    reveals = True
    shooter: int
    target: int
    range: Length
    roll: Roll | None
    """There is no roll in the open, where an egg cannot miss."""
    hits: int


class ShotLost(Event, tag="shot_lost"):
    """The shot was not fired, because by then the shooter or the target was locked or not standing."""

    rules = ("W10", "W43")
    shooter: int
    target: int


class HideTested(Event, tag="hide_tested"):
    """A bear rolls for its thick skin. There is one die for each hit, which gets through on 4 or more."""

    rules = ("W37",)
    reveals = True
    figure: int
    roll: Roll
    saved: bool


class FigureFell(Event, tag="figure_fell"):
    """The figure is down, and dies at the end of the turn unless it is revived."""

    rules = ("W6",)
    figure: int


class CanisterFired(Event, tag="canister_fired"):
    rules = ("W27", "W28")
    reveals = True
    unit: int
    target: int
    """This is the id of a unit."""
    range: Length
    cover: Cover
    roll: Roll
    rerolls: Roll | None
    """One die is rolled again for each natural 1."""
    hits: int
    """There are no hits if the gun explodes."""


class GunExploded(Event, tag="gun_exploded"):
    rules = ("W28",)
    unit: int


class ShellFired(Event, tag="shell_fired"):
    rules = ("W29",)
    reveals = True
    unit: int
    aim: Point
    range: Length
    roll: Roll
    flight: Flight
    drift: Roll | None = None
    """The drift is in inches. A dud has no drift, spinner or landing point."""
    spinner: Roll | None = None
    """Its face plus its modifier is the bearing, in degrees anticlockwise from east."""
    landed: Point | None = None
    """The shell may land off the table."""


class BlastStruck(Event, tag="blast_struck"):
    """A blast, 3in across, catches these figures. Their saves and deaths follow as other events."""

    rules = ("W30",)
    unit: int
    """This unit's gun caused the blast."""
    at: Point
    caught: tuple[int, ...]
    shell: bool
    """This is false for a soup explosion."""


class ShelterTested(Event, tag="shelter_tested"):
    rules = ("W30",)
    reveals = True
    figure: int
    roll: Roll
    saved: bool


class FiguresDied(Event, tag="figures_died"):
    """The figures died in a blast, or were still down at the end of the turn."""

    rules = ("W6", "W30")
    figures: tuple[int, ...]


class MeleesChanged(Event, tag="melees_changed"):
    rules = ("W16", "W17")
    melees: tuple[Melee, ...]
    """These are all the melees that now exist. Their figures are locked, and no others are."""


class BoutFought(Event, tag="bout_fought"):
    rules = ("W18", "W19", "W20", "W21", "W22")
    reveals = True
    blow: Blow
    against: tuple[Blow, ...]
    loser: int | None
    """This is None after a tie. A bear that loses may still be saved by its thick skin."""


class Brawled(Event, tag="brawled"):
    """A bear on its way to honey fights a friend."""

    rules = ("W21", "W36")
    reveals = True
    bear: Blow
    friend: Blow
    loser: int | None
    """This is None after a tie."""


class IntentDeclared(Event, tag="intent_declared"):
    rules = ("W32", "W34")
    unit: int
    intent: Intent
    target: int | None
    """For a charge, this is the enemy unit."""


class TemperTested(Event, tag="temper_tested"):
    rules = ("W34",)
    reveals = True
    unit: int
    roll: Roll
    """The roll's purpose is "honey", "shot_at" or "grumpy"."""
    temper: Temper
    quarry: int | None = None
    """In a rage, this is the unit that provoked the bears."""


class ChargeRolled(Event, tag="charge_rolled"):
    rules = ("W32",)
    reveals = True
    unit: int
    roll: Roll


class HoneyEaten(Event, tag="honey_eaten"):
    rules = ("W36",)
    figure: int
    at: Point


class BearsCalmed(Event, tag="bears_calmed"):
    """The bears are no longer bound by honey or rage."""

    rules = ("W35", "W36")
    unit: int
    urge: Urge


class MedicMoved(Event, tag="medic_moved"):
    rules = ("W24",)
    move: Move


class FigureTreated(Event, tag="figure_treated"):
    rules = ("W24", "W25")
    reveals = True
    medic: int
    patient: int
    roll: Roll
    revived: bool
    """A patient that is not revived is dead."""


class BattleEnded(Event, tag="battle_ended"):
    rules = ("W39", "W40")
    reason: str
    """The reason is "turn limit", "wiped out" or "conceded"."""
    losers: tuple[Seat, ...]
    """These sides lost, whatever the scores are."""


class RolledOff(Event, tag="rolled_off"):
    """Each side rolls a d6, and the lower one places the first unit."""

    rules = ("W53",)
    reveals = True
    rolls: tuple[Roll, ...]
    """The rolls are in the order of the sides."""
    first: int | None
    """This side places first. It is None after a tie, which is rolled again."""


class UnitDeployed(Event, tag="unit_deployed"):
    rules = ("W53",)
    unit: int
    positions: tuple[Point, ...]
    """There is a point for each of the unit's figures, in order."""
    gun: Point | None


class UnitLeftOut(Event, tag="unit_left_out"):
    """The zone had no room for the unit. Its figures count as dead, and its gun as destroyed."""

    rules = ("W53",)
    unit: int


class CommandPassed(Event, tag="command_passed"):
    """A seat has conceded, and its ally now commands its units."""

    rules = ("W54",)
    seat: Seat
    ally: Seat


class SaveRolled(Event, tag="save_rolled"):
    """A figure rolls its saving throw. There is one die for each hit, and every one must succeed."""

    rules = ("W58",)
    reveals = True
    figure: int
    roll: Roll
    saved: bool


class HitsSpread(Event, tag="hits_spread"):
    """The hits of the shot before are shared between several figures."""

    rules = ("W62",)
    shooter: int
    figures: tuple[int, ...]
    """There is a figure for each hit, and the target comes first."""


class EggBurst(Event, tag="egg_burst"):
    """A thrown weapon's blast catches these figures. Their saves and deaths follow as other events."""

    rules = ("W30", "W63")
    shooter: int
    at: Point
    diameter: Length
    caught: tuple[int, ...]


FireEvent = ShotFired | EggThrown | ShotLost | HideTested | FigureFell | FiguresDied
GunEvent = GunMoved | CanisterFired | GunExploded | ShellFired | BlastStruck | ShelterTested
BearEvent = IntentDeclared | TemperTested | ChargeRolled | GapsOpened | Brawled | HoneyEaten | BearsCalmed
TurnEvent = (
    TurnBegan
    | CardDrawn
    | StoodFirm
    | MoraleChecked
    | UnitHeld
    | UnitMoved
    | UnitDriven
    | FiguresFled
    | MeleesChanged
    | BoutFought
    | MedicMoved
    | FigureTreated
    | BattleEnded
)
Revision1Event = TurnEvent | FireEvent | GunEvent | BearEvent
ArmyEvent = RolledOff | UnitDeployed | UnitLeftOut | CommandPassed | SaveRolled | HitsSpread | EggBurst
ShownEvent = Revision1Event | ArmyEvent
WarsEvent = ShownEvent | Awaited
