"""The table, and what it is waiting for. None of it is secret (W42)."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from types import MappingProxyType

from gnome_core.games.wars.options import Edge, Options
from gnome_core.games.wars.table.armies import GUN_RADIUS, Profile, Role, Weapon
from gnome_core.games.wars.table.geometry import Length, Point, distance, squared, within
from gnome_core.games.wars.table.terrain import Gait, Terrain, index_terrain
from gnome_core.values import Seat, Value, Word


class Status(Word):
    """W6. A figure that has fled is dead."""

    STANDING = "standing"
    DOWN = "down"
    DEAD = "dead"


STANDING = Status.STANDING


class Intent(Word):
    """What bears mean to do, or are left free to do (W34)."""

    HOLD = "hold"
    MOVE = "move"
    CHARGE = "charge"


class Urge(Word):
    """What binds a bear unit (W35, W36)."""

    HONEY = "honey"
    RAGE = "rage"


class Figure(Value):
    id: int
    """Its place in the list of figures."""
    unit: int
    side: Seat
    profile: str
    """A name from the options' profiles."""
    radius: Length
    at: Point
    status: Status
    moved: bool = False
    """In this turn."""
    fought: bool = False
    """In this turn."""
    locked: bool = False
    """It is in a melee (W17)."""

    @property
    def name(self) -> str:
        return f"{self.profile} {self.id}" if self.id >= 0 else f"the gun of unit {self.unit}"

    def gap(self, other: "Figure") -> Length:
        """Edge to edge, rounded up."""
        return distance(self.at, other.at) - self.radius - other.radius

    def near(self, other: "Figure", reach: Length) -> bool:
        return within(self.at, other.at, reach + self.radius + other.radius)

    def overlaps(self, other: "Figure") -> bool:
        return squared(self.at, other.at) < (self.radius + other.radius) ** 2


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


class Board(Value):
    """Whatever never changes in a match, indexed for quick look-up.

    `board_for` derives every field from the options, and all matches with equal options share the result.
    """

    options: Options
    width: Length
    depth: Length
    turns: int
    terrain: Terrain
    profiles: Mapping[str, Profile]
    weapons: Mapping[str, Weapon]
    options_hash: int
    """This is stored because hashing the options visits every figure and barrier."""

    def holds(self, centre: Point, radius: Length) -> bool:
        """Whether such a base is wholly on the table."""
        return radius <= centre.x <= self.width - radius and radius <= centre.y <= self.depth - radius

    def home(self, base: Figure) -> Point:
        """Where the base would touch its own table edge, going straight there."""
        at, radius = base.at, base.radius
        return {
            Edge.SOUTH: Point(at.x, radius),
            Edge.NORTH: Point(at.x, self.depth - radius),
            Edge.WEST: Point(radius, at.y),
            Edge.EAST: Point(self.width - radius, at.y),
        }[self.options.edges[base.side]]

    def __hash__(self) -> int:
        return self.options_hash

    def __reduce__(self) -> tuple[Callable[[Options], "Board"], tuple[Options]]:
        """Only the options are pickled: a mapping proxy cannot be, and a hash differs between processes."""
        return board_for, (self.options,)

    def __repr__(self) -> str:
        return f"<Board of {self.options.title!r}>"


@lru_cache(maxsize=32)
def board_for(options: Options) -> Board:
    """The options must be complete."""
    width, depth = options.width or 0, options.depth or 0
    return Board(
        options,
        width,
        depth,
        options.turns or 0,
        index_terrain(options.barriers, width, depth),
        MappingProxyType({each.name: each for each in options.profiles}),
        MappingProxyType({each.name: each for each in options.weapons}),
        hash(options),
    )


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
    gaps: tuple[Point, ...] = ()
    """In the order of `with_gaps`."""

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


def nearest_first(point: Point, figures: Iterable[Figure]) -> list[Figure]:
    return sorted(figures, key=lambda each: (squared(point, each.at), each.id))


def nearest(point: Point, figures: Iterable[Figure]) -> Figure:
    """W1. There must be at least one."""
    x, y = point.x, point.y
    return min([((each.at.x - x) ** 2 + (each.at.y - y) ** 2, each.id, each) for each in figures])[2]


def around(point: Point, reach: Length, figures: Iterable[Figure]) -> list[Figure]:
    """Those whose centre is in the square that holds the circle: a quick first sieve."""
    west, east, south, north = point.x - reach, point.x + reach, point.y - reach, point.y + reach
    return [each for each in figures if west <= each.at.x <= east and south <= each.at.y <= north]
