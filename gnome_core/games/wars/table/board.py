"""The part of the table that a battle never changes."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from types import MappingProxyType

from gnome_core.games.wars.options import Edge, Options
from gnome_core.games.wars.table.armies import Profile, Weapon
from gnome_core.games.wars.table.figures import Figure
from gnome_core.games.wars.table.geometry import INCH, Length, Point
from gnome_core.games.wars.table.terrain import Terrain, index_terrain
from gnome_core.values import Value

CONTACT = 2 * INCH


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
        """Returns whether a base of that radius is wholly on the table."""
        return radius <= centre.x <= self.width - radius and radius <= centre.y <= self.depth - radius

    def home(self, base: Figure) -> Point:
        """Returns where the base would touch its own table edge if it went straight there."""
        at, radius = base.at, base.radius
        return {
            Edge.SOUTH: Point(at.x, radius),
            Edge.NORTH: Point(at.x, self.depth - radius),
            Edge.WEST: Point(radius, at.y),
            Edge.EAST: Point(self.width - radius, at.y),
        }[self.options.edges[base.side]]

    def in_contact(self, a: Figure, b: Figure, reach: Length = CONTACT) -> bool:
        """Returns whether the bases are within reach, with no building wall between them (W16)."""
        return a.near(b, reach) and not self.terrain.walled(a.at, b.at)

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
