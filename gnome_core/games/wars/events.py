"""What can happen. All of it is public."""

from gnome_core.games.wars.state import Intent, Melee, Phase, Urge
from gnome_core.games.wars.table.geometry import Length, Path, Point
from gnome_core.games.wars.table.terrain import Cover
from gnome_core.values import Event, Roll, Seat, Value, Word


class Move(Value):
    figure: int
    start: Point
    path: Path
    """The end of each leg."""
    cost: Length
    """The legs, and the barriers crossed."""


class Drive(Word):
    """Why a move was forced (W8, W35, W36)."""

    ROUT = "rout"
    RAGE = "rage"
    HONEY = "honey"


class Temper(Word):
    """What a roll of W34 leaves bears to do."""

    FREE = "free"
    HALTED = "halted"
    HONEY = "honey"
    RAGE = "rage"


class Flight(Word):
    """W29."""

    DUD = "dud"
    DIRECT = "direct"
    MISS = "miss"


class Blow(Value):
    """One figure's roll in a melee."""

    figure: int
    roll: Roll
    """Its modifier includes the +1 of close order."""
    close_order: bool


class Awaited(Event, tag="awaited"):
    """The next prompt. Viewers get it in their view instead."""

    rules = ("W7",)
    phase: Phase


class TurnBegan(Event, tag="turn_began"):
    """Clears every figure's `moved` and `fought`."""

    rules = ("W7",)
    turn: int


class CardDrawn(Event, tag="card_drawn"):
    rules = ("W7", "W42")
    reveals = True
    unit: int


class StoodFirm(Event, tag="stood_firm"):
    """Close order spares the unit a morale check."""

    rules = ("W23",)
    unit: int


class MoraleChecked(Event, tag="morale_checked"):
    rules = ("W8",)
    reveals = True
    unit: int
    roll: Roll
    passed: bool


class UnitHeld(Event, tag="unit_held"):
    """Its orders moved and fired nobody."""

    rules = ("W10",)
    unit: int


class UnitMoved(Event, tag="unit_moved"):
    """The figures move at once."""

    rules = ("W2", "W3", "W5", "W9", "W10", "W31")
    unit: int
    moves: tuple[Move, ...]


class UnitDriven(Event, tag="unit_driven"):
    """A forced move. The figures go one after another."""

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
    """Each is 1in wide, in a fence or shrub."""

    rules = ("W33",)
    gaps: tuple[Point, ...]


class FiguresFled(Event, tag="figures_fled"):
    """They count as dead."""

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
    """Absent in the open, where it cannot miss."""
    hits: int


class ShotLost(Event, tag="shot_lost"):
    """By its time, the shooter or the target was locked or not standing."""

    rules = ("W10", "W43")
    shooter: int
    target: int


class HideTested(Event, tag="hide_tested"):
    """A bear's thick skin: a die for each hit, which gets through on 4 or more."""

    rules = ("W37",)
    reveals = True
    figure: int
    roll: Roll
    saved: bool


class FigureFell(Event, tag="figure_fell"):
    """It is down."""

    rules = ("W6",)
    figure: int


class CanisterFired(Event, tag="canister_fired"):
    rules = ("W27", "W28")
    reveals = True
    unit: int
    target: int
    """A unit."""
    range: Length
    cover: Cover
    roll: Roll
    rerolls: Roll | None
    """One die for each natural 1."""
    hits: int
    """0 if the gun blows up."""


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
    """In inches. Absent for a dud, like the next two."""
    spinner: Roll | None = None
    """Its face plus its modifier is the bearing, in degrees anticlockwise from east."""
    landed: Point | None = None
    """It may be off the table."""


class BlastStruck(Event, tag="blast_struck"):
    """It is 3in across. The saves and the deaths follow."""

    rules = ("W30",)
    unit: int
    """Whose gun caused it."""
    at: Point
    caught: tuple[int, ...]
    shell: bool
    """False for a soup explosion."""


class ShelterTested(Event, tag="shelter_tested"):
    rules = ("W30",)
    reveals = True
    figure: int
    roll: Roll
    saved: bool


class FiguresDied(Event, tag="figures_died"):
    """In a blast, or untreated at the end of the turn."""

    rules = ("W6", "W30")
    figures: tuple[int, ...]


class MeleesChanged(Event, tag="melees_changed"):
    rules = ("W16", "W17")
    melees: tuple[Melee, ...]
    """All that there now are. Their figures are locked, and no others."""


class BoutFought(Event, tag="bout_fought"):
    rules = ("W18", "W19", "W20", "W21", "W22")
    reveals = True
    blow: Blow
    against: tuple[Blow, ...]
    loser: int | None
    """Absent after a tie. A bear still has its thick skin."""


class Brawled(Event, tag="brawled"):
    """A bear on its way to honey fights a friend."""

    rules = ("W21", "W36")
    reveals = True
    bear: Blow
    friend: Blow
    loser: int | None
    """Absent after a tie."""


class IntentDeclared(Event, tag="intent_declared"):
    rules = ("W32", "W34")
    unit: int
    intent: Intent
    target: int | None
    """The unit to charge."""


class TemperTested(Event, tag="temper_tested"):
    rules = ("W34",)
    reveals = True
    unit: int
    roll: Roll
    """Its purpose is "honey", "shot_at" or "grumpy"."""
    temper: Temper
    quarry: int | None = None
    """In a rage, the unit that provoked it."""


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
    """They are no longer bound."""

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
    """If not, it is dead."""


class BattleEnded(Event, tag="battle_ended"):
    rules = ("W39", "W40")
    reason: str
    """One of "turn limit", "wiped out" and "conceded"."""
    losers: tuple[Seat, ...]
    """The sides that lost whatever the scores."""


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
ShownEvent = TurnEvent | FireEvent | GunEvent | BearEvent
WarsEvent = ShownEvent | Awaited
