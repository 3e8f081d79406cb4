"""The table, and what it is waiting for. None of it is secret (W42)."""

from gnome_core.games.wars.options import Options
from gnome_core.games.wars.table.armies import GUN_RADIUS, Profile, Role, Weapon
from gnome_core.games.wars.table.board import Board, board_for
from gnome_core.games.wars.table.figures import STANDING, Figure, Status
from gnome_core.games.wars.table.geometry import Length, Point
from gnome_core.games.wars.table.terrain import Gait, Gaps
from gnome_core.games.wars.validation import check_places, checked
from gnome_core.values import Seat, Value, Word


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
    """Its place in the list of units."""
    name: str
    side: Seat
    figures: tuple[int, ...]
    """All that it started with."""
    bears: bool
    gun: Gun | None = None
    moved: bool = False
    """On its latest card (W23)."""
    provoked_by: int | None = None
    """For bears, the latest unit to shoot at them since their last card (W34)."""
    bound: Urge | None = None
    quarry: int | None = None
    """The unit that enraged bears are after."""


class Contact(Value):
    """W16."""

    mover: int
    """The figure whose move made it."""
    met: int
    number: int
    """Lower is older."""


class Melee(Value):
    """W17."""

    starter: Seat
    figures: tuple[int, ...]
    """Those in contact and those drawn in, in rising order."""
    contacts: tuple[Contact, ...]
    """Oldest first."""


class Deploying(Value, tag="deploying"):
    """Before the first card."""


class Declaring(Value, tag="declaring"):
    """A bear unit's owner must say what it means to do (W34)."""

    unit: int
    provoked_by: int | None = None


class Ordering(Value, tag="ordering"):
    """The unit's owner must give its paths and targets (W10)."""

    unit: int
    intent: Intent
    """Always move for a unit on foot."""
    bonus: Length = 0
    """What the charge roll adds to the allowance."""
    target: int | None = None
    """The unit that is being charged."""


class Pairing(Value, tag="pairing"):
    """A melee's starter must pair those who have not fought this turn (W19)."""

    unit: int
    """Whose card it is."""
    starter: Seat
    own: tuple[int, ...]
    """The starter's figures, in rising order."""
    foes: tuple[int, ...]


class Treating(Value, tag="treating"):
    """A priest or medic is on his rounds (W24)."""

    medic: int
    left: Length
    waiting: tuple[int, ...]
    """The medics who come after him."""


class Finished(Value, tag="finished"):
    reason: str
    """One of "turn limit", "wiped out" and "conceded"."""
    losers: tuple[Seat, ...]
    """The sides that lost whatever the scores."""


Phase = Deploying | Declaring | Ordering | Pairing | Treating | Finished


class State(Value):
    board: Board
    figures: tuple[Figure, ...]
    units: tuple[Unit, ...]
    honey: tuple[Point, ...]
    phase: Phase = Deploying()
    turn: int = 0
    drawn: tuple[int, ...] = ()
    """This turn's cards so far, in order."""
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
        """Standing and unlocked."""
        return [each for each in self.standing(unit) if not each.locked]

    def enemies(self, side: Seat) -> list[Figure]:
        return [each for each in self.figures if each.side != side and each.status is STANDING]

    def has_officer(self, unit: int) -> bool:
        return any(self.profile(each).role is Role.OFFICER for each in self.standing(unit))

    def gun(self, unit: int) -> Figure | None:
        """A gun is no figure, but is measured like one. Its id is negative."""
        owner = self.units[unit]
        if owner.gun is None or owner.gun.destroyed:
            return None
        return Figure(~unit, unit, owner.side, "gun", GUN_RADIUS, owner.gun.at, STANDING)

    def bases(self) -> dict[int, Figure]:
        """All that takes up room, by id: standing figures and guns."""
        found = {each.id: each for each in self.figures if each.status is STANDING}
        return found | {gun.id: gun for unit in self.units if unit.gun and (gun := self.gun(unit.id))}

    def deck(self) -> tuple[int, ...]:
        """The cards that can still be drawn this turn, in rising order."""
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
        units.append(Unit(id, unit.name, unit.side, tuple(range(first, len(figures))), bears, gun))
    state = State(board, tuple(figures), tuple(units), board.options.honey)
    check_places(board, state.bases().values())
    return state
