"""Woods and ponds, which are convex polygons (W55, W56)."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from math import ceil
from typing import Annotated

from msgspec import Meta

from gnome_core.games.wars.table.geometry import Length, Point, distance
from gnome_core.values import Value, Word

Corners = Meta(min_length=3, max_length=12)


class AreaKind(Word):
    """Woods give light cover and cost double to cross (W55). A pond cannot be entered (W56)."""

    WOODS = "woods"
    POND = "pond"


class Area(Value):
    kind: AreaKind
    points: Annotated[tuple[Point, ...], Corners]
    """These are the 3 to 12 corners of a convex polygon, in order either way round."""


class Polygon(Value):
    """An area that is ready to be measured. Its edge counts as part of it."""

    corners: tuple[Point, ...]
    """The corners run anticlockwise, so the inside is to the left of every side."""
    south_west: Point
    north_east: Point

    def touches(self, a: Point, b: Point) -> bool:
        """Returns whether the segment, which may be a single point, shares any point with the polygon."""
        low, high = self.south_west, self.north_east
        if a.x < low.x > b.x or a.x > high.x < b.x or a.y < low.y > b.y or a.y > high.y < b.y:
            return False
        # Two convex shapes lie apart only if the line along a side of one of them separates them.
        if any(_turn(p, q, a) < 0 and _turn(p, q, b) < 0 for p, q in _sides(self.corners)):
            return False
        turns = [_turn(a, b, each) for each in self.corners]
        return min(turns) <= 0 <= max(turns)

    def span(self, a: Point, b: Point) -> tuple[Fraction, Fraction]:
        """Returns how far along a segment that touches it, from 0 to 1, the polygon begins and ends."""
        first, last = Fraction(0), Fraction(1)
        for p, q in _sides(self.corners):
            start, end = _turn(p, q, a), _turn(p, q, b)
            if start < 0:
                first = max(first, Fraction(start, start - end))
            elif end < 0:
                last = min(last, Fraction(start, start - end))
        return first, last


def polygon(points: Sequence[Point]) -> Polygon:
    """The points must be the corners of a convex polygon."""
    xs, ys = [each.x for each in points], [each.y for each in points]
    corners = points if all(turn >= 0 for turn in _turns(points)) else points[::-1]
    return Polygon(tuple(corners), Point(min(xs), min(ys)), Point(max(xs), max(ys)))


def is_convex(points: Sequence[Point]) -> bool:
    """Returns whether the points go once round a convex polygon that is more than a line."""
    turns = _turns(points)
    return len(set(points)) == len(points) and any(turns) and (min(turns) >= 0 or max(turns) <= 0)


def length_inside(polygons: Iterable[Polygon], a: Point, b: Point) -> Length:
    """Returns how much of the segment lies in any of the polygons, rounded up."""
    inside = done = Fraction(0)
    for first, last in sorted(each.span(a, b) for each in polygons if each.touches(a, b)):
        inside += max(last, done) - max(first, done)
        done = max(done, last)
    return ceil(inside * distance(a, b)) if inside else 0


def _sides(corners: Sequence[Point]) -> Iterable[tuple[Point, Point]]:
    return pairwise((*corners, corners[0]))


def _turn(a: Point, b: Point, p: Point) -> int:
    """The result is positive if p is to the left of the line from a to b, and zero if it is on it."""
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x)


def _turns(corners: Sequence[Point]) -> list[int]:
    return [_turn(p, q, each) for p, q in _sides(corners) for each in corners]
