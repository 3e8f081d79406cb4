"""A whole scenario as a log stores it, in hundredths of an inch (W39), and its bounds."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from gnome_core.games.wars.table.areas import Area
from gnome_core.games.wars.table.armies import Cost, Name, Profile, Weapon
from gnome_core.games.wars.table.geometry import INCH, Point
from gnome_core.games.wars.table.terrain import Barrier
from gnome_core.kit import since
from gnome_core.refusal import bad_option
from gnome_core.values import Value, Word

MAX_FIGURES = 1000
MAX_BARRIERS = 2000
MAX_IN_A_UNIT = 100
MAX_IN_AN_ARMY = 50
MAX_AREAS = 50
MAX_COMMAND_RANGE = 200 * INCH
Few = Meta(max_length=100)
Side = Annotated[int, Meta(ge=0, le=1)]
Commander = Annotated[int, Meta(ge=0, le=1)]
Budget = Annotated[int, Meta(ge=1, le=1_000_000)]
Turns = Annotated[int, Meta(ge=1, le=100)]
Title = Annotated[str, Meta(max_length=60)]


class Edge(Word):
    """South is where y is 0, and west is where x is 0."""

    SOUTH = "south"
    NORTH = "north"
    WEST = "west"
    EAST = "east"


class Placement(Value):
    profile: Name
    at: Point


class Deployment(Value):
    """A unit as it starts. Units are numbered from 0 in order, and so are figures, across all units."""

    name: Name
    side: Side
    """With two seats, this is also the seat that commands the unit."""
    figures: tuple[Placement, ...]
    """A unit has 1 to 100 figures, which are all bears or all on foot. A gun's crew has 1 to 3."""
    gun: Point | None = None
    """If the unit is a gun's crew, its howitzer stands here."""
    commander: Annotated[Commander, since(2)] | UnsetType = UNSET
    """The side's first seat is 0, and its second is 1. By default, its units are dealt out in turn (W54)."""
    reserve: Annotated[bool, since(2)] | UnsetType = UNSET
    """If this is true, the unit is placed during deployment, and the points given here mean nothing (W53)."""
    gun_cost: Annotated[Cost, since(2)] | UnsetType = UNSET
    """The gun counts this much against a budget, on top of its crew (W52)."""


class ArmyUnit(Value):
    name: Name
    figures: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MAX_IN_A_UNIT)]
    """Each of the 1 to 100 figures is given by the name of its profile."""
    gun: bool = False
    """If this is true, the figures are a howitzer's crew."""
    commander: Commander | UnsetType = UNSET
    """The side's first seat is 0, and its second is 1. By default, its units are dealt out in turn (W54)."""
    gun_cost: Cost | UnsetType = UNSET
    """The gun counts this much against a budget, on top of its crew (W52)."""


class Army(Value):
    """Units with no positions, for either side of any scenario (W51).

    An army that has nothing but a name stands for the built-in army of that name.
    """

    name: Name
    units: Annotated[tuple[ArmyUnit, ...], Meta(max_length=MAX_IN_AN_ARMY)] = ()
    """There may be at most 50 units."""
    profiles: Annotated[tuple[Profile, ...], Few] = ()
    """A built-in profile is added if a unit names it."""
    weapons: Annotated[tuple[Weapon, ...], Few] = ()
    """A built-in weapon is added if a profile names it."""


class Zone(Value):
    """The rectangle in which a side deploys (W53)."""

    south_west: Point
    north_east: Point


class Objective(Value):
    name: Name
    at: Point


class Options(Value):
    """A scenario. If it has neither units nor zones, whatever is absent or empty is taken from `skirmish`."""

    title: Title = ""
    width: int | None = None
    """The table is 2,400 to 14,400 from west to east. The default is 4,800."""
    depth: int | None = None
    """The table is 2,400 to 7,200 from south to north. The default is 3,600."""
    turns: Turns | None = None
    """A battle has 1 to 100 turns. The default is 6."""
    edges: tuple[Edge, ...] = ()
    """Each side has its own table edge. The default is south for side 0 and north for side 1."""
    howitzer_dead_zone: bool = False
    """If this is true, no shell may be fired at a range over 24in and under 36in (W29)."""
    weapons: Annotated[tuple[Weapon, ...], Few] = ()
    """A built-in weapon is added if a profile names it."""
    profiles: Annotated[tuple[Profile, ...], Few] = ()
    """A built-in profile is added if a unit names it."""
    units: tuple[Deployment, ...] = ()
    """Each side needs at least one unit, and there may be at most 1,000 figures in all."""
    barriers: tuple[Barrier, ...] = ()
    """There may be at most 2,000 barriers."""
    honey: Annotated[tuple[Point, ...], Few] = ()
    objectives: Annotated[tuple[Objective, ...], Few] = ()
    command_range: Annotated[int, Meta(ge=0, le=MAX_COMMAND_RANGE), since(2)] | UnsetType = UNSET
    """An officer leads the figures of his unit within this distance (W11). The default is 1,200."""
    armies: Annotated[tuple[Army, ...], Meta(max_length=2), since(2)] | UnsetType = UNSET
    """Each side's army replaces `units`, `profiles` and `weapons`. A single army serves both sides (W51)."""
    budget: Annotated[Budget, since(2)] | UnsetType = UNSET
    """Neither side may cost more than this (W52)."""
    zones: Annotated[tuple[Zone, ...], Meta(max_length=2), since(2)] | UnsetType = UNSET
    """Each side deploys in its zone. The default is a strip 8in deep along its own edge (W53)."""
    areas: Annotated[tuple[Area, ...], Meta(max_length=MAX_AREAS), since(2)] | UnsetType = UNSET
    """There may be at most 50 woods and ponds."""


def check_counts(figures: int, barriers: int) -> None:
    if figures > MAX_FIGURES:
        raise bad_option("units", f"there are {figures:,} figures, and the limit is {MAX_FIGURES:,}.", "W39")
    if barriers > MAX_BARRIERS:
        raise bad_option("barriers", f"there are {barriers:,}, and the limit is {MAX_BARRIERS:,}.", "W39")
