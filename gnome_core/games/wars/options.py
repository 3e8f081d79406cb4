"""A whole scenario as a log holds it, in hundredths of an inch (W39), and its bounds."""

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
    """The seat that commands it."""
    figures: tuple[Placement, ...]
    """1 to 100, all bears or none. A gun has 1 to 3."""
    gun: Point | None = None
    """Where its howitzer stands, if the unit is a gun's crew."""


class Objective(Value):
    name: Name
    at: Point


class Options(Value):
    """A scenario. With no units, whatever is absent or empty is taken from `skirmish`."""

    title: Title = ""
    width: int | None = None
    """West to east, 2,400 to 14,400. Default 4,800."""
    depth: int | None = None
    """South to north, 2,400 to 7,200. Default 3,600."""
    turns: Turns | None = None
    """1 to 100. Default 6."""
    edges: tuple[Edge, ...] = ()
    """Each side's own table edge. Default south, north."""
    howitzer_dead_zone: bool = False
    """Shells cannot be fired at over 24in and under 36in (W29)."""
    weapons: Annotated[tuple[Weapon, ...], Few] = ()
    """Built-in ones are added where a profile names them."""
    profiles: Annotated[tuple[Profile, ...], Few] = ()
    """Built-in ones are added where a unit names them."""
    units: tuple[Deployment, ...] = ()
    """At least one for each side, and at most 1,000 figures in all."""
    barriers: tuple[Barrier, ...] = ()
    """At most 2,000."""
    honey: Annotated[tuple[Point, ...], Few] = ()
    objectives: Annotated[tuple[Objective, ...], Few] = ()


def check_counts(figures: int, barriers: int) -> None:
    if figures > MAX_FIGURES:
        raise bad_option("units", f"there are {figures:,} figures, and the limit is {MAX_FIGURES:,}.", "W39")
    if barriers > MAX_BARRIERS:
        raise bad_option("barriers", f"there are {barriers:,}, and the limit is {MAX_BARRIERS:,}.", "W39")
