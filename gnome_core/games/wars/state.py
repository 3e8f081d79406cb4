"""The state of a battle, and the phases in which it waits. None of it is secret (W42)."""

from gnome_core.games.wars.options import Options
from gnome_core.games.wars.table.armies import GUN_RADIUS, Profile, Role, Weapon
from gnome_core.games.wars.table.board import Board, board_for
from gnome_core.games.wars.table.figures import STANDING, Figure, Status
from gnome_core.games.wars.table.geometry import Length, Point
from gnome_core.games.wars.table.terrain import Gait, Gaps
from gnome_core.games.wars.validation import check_places, checked
from gnome_core.values import Seat, Value, Word

SIDES = (0, 1)


def opponent(side: Seat) -> Seat:
    return 1 - side


class Intent(Word):
    """What bears mean to do, or are left free to do (W34)."""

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
    """A bear unit's owner must say what it means to do (W34)."""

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

    def profile(self, figure: Figure) -> Profile:
        return self.board.profiles[figure.profile]

    def weapon(self, figure: Figure) -> Weapon | None:
        return self.board.weapons.get(self.profile(figure).weapon or "")

    def gait(self, base: Figure) -> Gait:
        return Gait.GUN if base.id < 0 else Gait.BEAR if self.units[base.unit].bears else Gait.FOOT

    def standing(self, unit: int) -> list[Figure]:
        figures = self.figures
        return [figures[id] for id in self.units[unit].figures if figures[id].status is STANDING]

    def free(self, unit: int) -> list[Figure]:
        """Lists the unit's figures that are standing and not locked in melee."""
        return [each for each in self.standing(unit) if not each.locked]

    def enemies(self, side: Seat) -> list[Figure]:
        return [each for each in self.figures if each.side != side and each.status is STANDING]

    def has_officer(self, unit: int) -> bool:
        return any(self.profile(each).role is Role.OFFICER for each in self.standing(unit))

    def gun(self, unit: int) -> Figure | None:
        """Returns the unit's gun as a `Figure` with a negative id, so that it can be measured like one."""
        owner = self.units[unit]
        if owner.gun is None or owner.gun.destroyed:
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


def initial(options: Options, seats: int) -> State:
    """Returns the table before the first card (W39). It checks the options, which anyone may send."""
    board = board_for(checked(options))
    figures: list[Figure] = []
    units = []
    for id, unit in enumerate(board.options.units):
        first = len(figures)
        for each in unit.figures:
            radius = board.profiles[each.profile].radius
            figures.append(
                Figure(len(figures), id, unit.side, each.profile, radius, each.at, Status.STANDING)
            )
        bears, gun = board.profiles[figures[first].profile].bear, Gun(unit.gun) if unit.gun else None
        ids = tuple(range(first, len(figures)))
        units.append(Unit(id, unit.name, unit.side, ids, bears, gun, seat=unit.side, mounted=bears))
    state = State(board, tuple(figures), tuple(units), board.options.honey)
    check_places(board, state.bases().values())
    return state
