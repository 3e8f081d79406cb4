"""The state of a battle, and the phases in which it waits. None of it is secret (W42)."""

from gnome_core.games.wars.table.armies import GUN_RADIUS, Profile, Weapon
from gnome_core.games.wars.table.board import Board
from gnome_core.games.wars.table.figures import STANDING, Figure
from gnome_core.games.wars.table.geometry import Length, Point
from gnome_core.games.wars.table.terrain import Gait, Gaps
from gnome_core.values import Seat, Value, Word

SIDES = (0, 1)


def opponent(side: Seat) -> Seat:
    return 1 - side


def side_of(seat: Seat) -> int:
    """Seats 0 and 2 are side 0, and seats 1 and 3 are side 1 (W54)."""
    return seat % 2


def seats_of(side: int, seats: int) -> range:
    return range(side, seats, 2)


class Intent(Word):
    """What riders mean to do, or are left free to do (W34)."""

    HOLD = "hold"
    MOVE = "move"
    CHARGE = "charge"


class Urge(Word):
    """What binds a bear unit (W35, W36)."""

    HONEY = "honey"
    RAGE = "rage"


class Gun(Value):
    """A howitzer, whose base is 2in across."""

    at: Point
    destroyed: bool = False


class Unit(Value):
    id: int
    """This is the unit's index in the list of units."""
    name: str
    side: Seat
    figures: tuple[int, ...]
    """These are all the figures that the unit started with."""
    bears: bool
    gun: Gun | None = None
    moved: bool = False
    """This is true if the unit moved on its latest card (W23)."""
    provoked_by: int | None = None
    """For bears, this is the latest unit to shoot at them since their last card (W34)."""
    bound: Urge | None = None
    quarry: int | None = None
    """Enraged bears hunt this unit."""
    seat: Seat = 0
    """This seat answers the unit's prompts (W54)."""
    mounted: bool = False
    """This is true of bears and of other cavalry (W61)."""
    reserve: bool = False
    """The unit has yet to be deployed, and the positions of its figures and gun mean nothing (W53)."""


class Contact(Value):
    """Two enemy figures are in contact (W16)."""

    mover: int
    """This figure's move made the contact."""
    met: int
    number: int
    """An older contact has a lower number."""


class Melee(Value):
    """A group of figures that are locked in one fight (W17)."""

    starter: Seat
    figures: tuple[int, ...]
    """These are the figures in contact and those drawn in, in rising order."""
    contacts: tuple[Contact, ...]
    """The oldest contact comes first."""


class Deploying(Value, tag="deploying"):
    """The first card has not been drawn."""

    unit: int | None = None
    """This unit's seat must place it, or another of its units in reserve (W53). It is None before set-up."""


class Declaring(Value, tag="declaring"):
    """A mounted unit's owner must say what it means to do (W34)."""

    unit: int
    provoked_by: int | None = None


class Ordering(Value, tag="ordering"):
    """The unit's owner must give its paths and targets (W10)."""

    unit: int
    intent: Intent
    """A unit on foot always has the intent to move."""
    bonus: Length = 0
    """The charge roll adds this to the allowance."""
    target: int | None = None
    """This is the unit that is being charged."""


class Pairing(Value, tag="pairing"):
    """A melee's starter must pair those who have not fought this turn (W19)."""

    unit: int
    """It is this unit's card."""
    starter: Seat
    own: tuple[int, ...]
    """These are the starter's figures, in rising order."""
    foes: tuple[int, ...]


class Treating(Value, tag="treating"):
    """A priest or medic is on his rounds (W24)."""

    medic: int
    left: Length
    waiting: tuple[int, ...]
    """These medics act after him."""


class Finished(Value, tag="finished"):
    reason: str
    """The reason is "turn limit", "wiped out" or "conceded"."""
    losers: tuple[Seat, ...]
    """These sides lost, whatever the scores are."""


Phase = Deploying | Declaring | Ordering | Pairing | Treating | Finished


class State(Value):
    board: Board
    figures: tuple[Figure, ...]
    units: tuple[Unit, ...]
    honey: tuple[Point, ...]
    phase: Phase = Deploying()
    turn: int = 0
    drawn: tuple[int, ...] = ()
    """These units' cards have been drawn this turn, in order."""
    melees: tuple[Melee, ...] = ()
    gaps: Gaps = ()
    seats: int = 2
    conceded: tuple[Seat, ...] = ()
    """These seats have left the battle to an ally (W54)."""
    leaving: Seat | None = None
    """This seat conceded while it was prompted. The prompt stays its own until its default is played."""

    def profile(self, figure: Figure) -> Profile:
        return self.board.profiles[figure.profile]

    def weapon(self, figure: Figure) -> Weapon | None:
        return self.board.weapons[figure.profile]

    def gait(self, base: Figure) -> Gait:
        if base.id < 0:
            return Gait.GUN
        unit = self.units[base.unit]
        return Gait.BEAR if unit.bears else Gait.CAVALRY if unit.mounted else Gait.FOOT

    def standing(self, unit: int) -> list[Figure]:
        return [each for each in self._members(unit) if each.status is STANDING]

    def free(self, unit: int) -> list[Figure]:
        """Lists the unit's figures that are standing and not locked in melee."""
        return [each for each in self._members(unit) if each.status is STANDING and not each.locked]

    def _members(self, unit: int) -> tuple[Figure, ...]:
        """A unit's figures are numbered one after another."""
        ids = self.units[unit].figures
        return self.figures[ids[0] : ids[-1] + 1]

    def enemies(self, side: Seat) -> list[Figure]:
        return [each for each in self.figures if each.side != side and each.status is STANDING]

    def officers(self, unit: int) -> list[Figure]:
        """Lists the unit's officers that are standing."""
        return [self.figures[id] for id in self.board.officers[unit] if self.figures[id].status is STANDING]

    def asked(self) -> Seat | None:
        """Returns the seat that must answer in this phase, if any must (W54)."""
        if self.leaving is not None:
            return self.leaving
        match self.phase:
            case Ordering(unit) | Declaring(unit) | Deploying(int(unit)):
                return self.units[unit].seat
            case Pairing(own=(figure, *_)) | Treating(figure):
                return self.units[self.figures[figure].unit].seat
        return None

    def gun(self, unit: int) -> Figure | None:
        """Returns the unit's gun as a `Figure` with a negative id, so that it can be measured like one."""
        owner = self.units[unit]
        if owner.gun is None or owner.gun.destroyed or owner.reserve:
            return None
        return Figure(~unit, unit, owner.side, "gun", GUN_RADIUS, owner.gun.at, STANDING)

    def bases(self) -> dict[int, Figure]:
        """Returns everything that takes up room, by id: the standing figures and the guns."""
        found = {each.id: each for each in self.figures if each.status is STANDING}
        return found | {gun.id: gun for unit in self.units if unit.gun and (gun := self.gun(unit.id))}

    def deck(self) -> tuple[int, ...]:
        """Lists the units whose cards can still be drawn this turn, in rising order."""
        drawn = set(self.drawn)
        return tuple(unit.id for unit in self.units if unit.id not in drawn and self.standing(unit.id))
