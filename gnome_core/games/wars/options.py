"""A whole scenario as a log stores it, in hundredths of an inch (W39), and its bounds."""

from typing import Annotated

from msgspec import Meta

from gnome_core.games.wars.table.armies import Name, Profile, Weapon
from gnome_core.games.wars.table.geometry import Point
from gnome_core.games.wars.table.terrain import Barrier
from gnome_core.refusal import bad_option
from gnome_core.values import Value, Word

MAX_FIGURES = 1000
MAX_BARRIERS = 2000
MAX_IN_A_UNIT = 100
Few = Meta(max_length=100)
Side = Annotated[int, Meta(ge=0, le=1)]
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
    """This is the seat that commands the unit."""
    figures: tuple[Placement, ...]
    """A unit has 1 to 100 figures, which are all bears or all on foot. A gun's crew has 1 to 3."""
    gun: Point | None = None
    """If the unit is a gun's crew, its howitzer stands here."""


class Objective(Value):
    name: Name
    at: Point


class Options(Value):
    """A scenario. If it has no units, whatever is absent or empty is taken from `skirmish`."""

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


def check_counts(figures: int, barriers: int) -> None:
    if figures > MAX_FIGURES:
        raise bad_option("units", f"there are {figures:,} figures, and the limit is {MAX_FIGURES:,}.", "W39")
    if barriers > MAX_BARRIERS:
        raise bad_option("barriers", f"there are {barriers:,}, and the limit is {MAX_BARRIERS:,}.", "W39")
