"""Figures, and searches for those near a point."""

from collections.abc import Iterable

from gnome_core.games.wars.table.geometry import Length, Point, distance, squared
from gnome_core.values import Seat, Value, Word


class Status(Word):
    """Whether a figure is still in the fight (W6). One that has fled counts as dead."""

    STANDING = "standing"
    DOWN = "down"
    DEAD = "dead"
    RESERVE = "reserve"
    """The figure has yet to be deployed, and its position means nothing (W53)."""


STANDING = Status.STANDING


class Figure(Value):
    id: int
    """This is the figure's index in the list of figures."""
    unit: int
    side: Seat
    profile: str
    """This is the name of one of the options' profiles."""
    radius: Length
    at: Point
    status: Status
    moved: bool = False
    """This is true if the figure has moved in this turn."""
    fought: bool = False
    """This is true if the figure has fought in this turn."""
    locked: bool = False
    """This is true while the figure is in a melee (W17)."""

    @property
    def name(self) -> str:
        return f"{self.profile} {self.id}" if self.id >= 0 else f"the gun of unit {self.unit}"

    def gap(self, other: "Figure") -> Length:
        """Returns the distance between the edges of the bases, rounded up."""
        return distance(self.at, other.at) - self.radius - other.radius

    def near(self, other: "Figure", reach: Length) -> bool:
        dx, dy, span = self.at.x - other.at.x, self.at.y - other.at.y, reach + self.radius + other.radius
        return dx * dx + dy * dy <= span * span

    def overlaps(self, other: "Figure") -> bool:
        return squared(self.at, other.at) < (self.radius + other.radius) ** 2


def nearest_first(point: Point, figures: Iterable[Figure]) -> list[Figure]:
    x, y = point.x, point.y
    return sorted(figures, key=lambda each: ((each.at.x - x) ** 2 + (each.at.y - y) ** 2, each.id))


def nearest(point: Point, figures: Iterable[Figure]) -> Figure:
    """Returns the nearest figure, and the lowest id among equals (W1). There must be at least one."""
    x, y = point.x, point.y
    return min([((each.at.x - x) ** 2 + (each.at.y - y) ** 2, each.id, each) for each in figures])[2]


def around(point: Point, reach: Length, figures: Iterable[Figure]) -> list[Figure]:
    """Lists the figures whose centre is in the circle's bounding square. It is a quick first filter."""
    west, east, south, north = point.x - reach, point.x + reach, point.y - reach, point.y + reach
    return [each for each in figures if west <= each.at.x <= east and south <= each.at.y <= north]


def alongside(a: Point, b: Point, reach: Length, figures: Iterable[Figure]) -> list[Figure]:
    """Lists the figures whose centre is within reach of the segment's bounding box. It is a quick filter."""
    west, east = (a.x - reach, b.x + reach) if a.x < b.x else (b.x - reach, a.x + reach)
    south, north = (a.y - reach, b.y + reach) if a.y < b.y else (b.y - reach, a.y + reach)
    return [each for each in figures if west <= each.at.x <= east and south <= each.at.y <= north]
