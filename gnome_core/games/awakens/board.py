"""The forest's spots and roads (A1), and the pieces that stand on them."""

from functools import cache
from string import ascii_lowercase

from gnome_core.values import Value, Word

SPOKES = 10
RING_LETTERS = ascii_lowercase


class Direction(Word):
    IN = "in"
    OUT = "out"
    CLOCKWISE = "clockwise"
    ANTICLOCKWISE = "anticlockwise"


class Spot(Value, order=True, cache_hash=True):
    """A place on the board. It is written as its ring's letter and its spoke: "a0" is spoke 0 of ring 1."""

    ring: int
    """Rings count from 1, which is the innermost. Gnomoha is spoke 0 of ring 0."""
    spoke: int

    def __str__(self) -> str:
        if 1 <= self.ring <= len(RING_LETTERS) and 0 <= self.spoke < SPOKES:
            return f"{RING_LETTERS[self.ring - 1]}{self.spoke}"
        return "gnomoha" if self == GNOMOHA else f"ring {self.ring}, spoke {self.spoke}"


GNOMOHA = Spot(0, 0)


class Road(Value, cache_hash=True):
    """A road joins two neighbouring spots.

    In states and events the lesser end comes first, by ring and then spoke. A command may give the ends in
    either order.
    """

    first: Spot
    second: Spot

    def __str__(self) -> str:
        return f"{self.first}-{self.second}"


class Monster(Value):
    number: int
    """Monsters count from 1, in order of appearance."""
    spot: Spot
    trapped: bool = False


class Picnic(Value):
    spot: Spot
    counter: int | None = None
    """This is None for the four permanent picnics."""


class Trap(Value):
    spot: Spot
    counter: int
    holds: int | None = None
    """This is the number of the monster that sprang the trap, or None while it is armed."""


class Wall(Value):
    road: Road
    counter: int


class Board(Value):
    """Pieces are listed in the order that they were placed."""

    rings: int
    lots: tuple[Spot, ...] = ()
    picnics: tuple[Picnic, ...] = ()
    traps: tuple[Trap, ...] = ()
    walls: tuple[Wall, ...] = ()
    monsters: tuple[Monster, ...] = ()

    def monster(self, number: int) -> Monster | None:
        return next((each for each in self.monsters if each.number == number), None)

    def occupied(self) -> list[Spot]:
        """Lists the spots that are not empty in the sense of A14. A spot may appear more than once."""
        return [*self.lots, *[piece.spot for piece in self.monsters + self.picnics + self.traps]]


def road_between(one: Spot, other: Spot) -> Road:
    return Road(one, other) if one < other else Road(other, one)


def neighbour(rings: int, spot: Spot, direction: Direction) -> Spot | None:
    """Returns the next spot in that direction, or None beyond the outer edge."""
    if direction is Direction.IN:
        return Spot(spot.ring - 1, spot.spoke) if spot.ring > 1 else GNOMOHA
    if direction is Direction.OUT:
        return Spot(spot.ring + 1, spot.spoke) if spot.ring < rings else None
    return Spot(spot.ring, (spot.spoke + (1 if direction is Direction.CLOCKWISE else -1)) % SPOKES)


@cache
def spots(rings: int) -> tuple[Spot, ...]:
    """Lists every spot but Gnomoha, by ring and then spoke."""
    return tuple(Spot(ring, spoke) for ring in range(1, rings + 1) for spoke in range(SPOKES))


@cache
def roads(rings: int) -> tuple[Road, ...]:
    """Lists every road: for each spot, the road inwards and then the road clockwise."""
    return tuple(
        road_between(spot, other)
        for spot in spots(rings)
        for direction in (Direction.IN, Direction.CLOCKWISE)
        if (other := neighbour(rings, spot, direction))
    )
