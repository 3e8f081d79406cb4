"""Figures, and searches for those near a point."""

from collections.abc import Iterable

from gnome_core.games.wars.table.geometry import Length, Point, distance, squared, within
from gnome_core.values import Seat, Value, Word


class Status(Word):
    """W6. A figure that has fled is dead."""

    STANDING = "standing"
    DOWN = "down"
    DEAD = "dead"


STANDING = Status.STANDING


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
