"""The part of the table that a battle never changes."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from gnome_core.caching import CacheBudget
from gnome_core.games.wars.options import Edge, Options
from gnome_core.games.wars.table.armies import Profile, Role, Weapon
from gnome_core.games.wars.table.figures import Figure
from gnome_core.games.wars.table.geometry import INCH, Length, Point
from gnome_core.games.wars.table.terrain import Terrain, index_terrain
from gnome_core.values import Value

CONTACT = 2 * INCH


class Board(Value):
    """Whatever never changes in a match, indexed for quick look-up.

    `board_for` derives every field from the options and the revision. Matches share equal boards.
    """

    options: Options
    """Any armies have been mustered into units, profiles and weapons."""
    revision: int
    width: Length
    depth: Length
    turns: int
    terrain: Terrain
    profiles: Mapping[str, Profile]
    weapons: Mapping[str, Weapon | None]
    """This gives each profile's weapon, by the name of the profile."""
    officers: tuple[tuple[int, ...], ...]
    """These are the ids of each unit's officers."""
    needed: Mapping[tuple[int, str], tuple[int, ...]]
    """For each side, and each profile that another needs in play, these are its figures' ids (W60)."""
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

    def __reduce__(self) -> tuple[Callable[[Options, int], "Board"], tuple[Options, int]]:
        """A board is rebuilt, since a mapping proxy cannot be pickled and a hash differs by process."""
        return board_for, (self.options, self.revision)

    def __repr__(self) -> str:
        return f"<Board of {self.options.title!r}>"


@CacheBudget(megabytes=8).cache
def board_for(options: Options, revision: int) -> Board:
    """The options must be complete."""
    width, depth = options.width or 0, options.depth or 0
    weapons = {each.name: each for each in options.weapons}
    profiles = {each.name: each for each in options.profiles}
    wanted = [each.needs_in_play for each in options.profiles if each.needs_in_play]
    needed: dict[tuple[int, str], tuple[int, ...]] = {(side, name): () for side in (0, 1) for name in wanted}
    officers, first = [], 0
    for unit in options.units:
        names = list(enumerate((each.profile for each in unit.figures), first))
        officers.append(tuple(id for id, name in names if profiles[name].role is Role.OFFICER))
        for id, name in names:
            if (unit.side, name) in needed:
                needed[unit.side, name] += (id,)
        first += len(names)
    return Board(
        options,
        revision,
        width,
        depth,
        options.turns or 0,
        index_terrain(options.barriers, width, depth, options.areas or (), revision),
        MappingProxyType(profiles),
        MappingProxyType({name: weapons.get(each.weapon or "") for name, each in profiles.items()}),
        tuple(officers),
        MappingProxyType(needed),
        hash(options),
    )
