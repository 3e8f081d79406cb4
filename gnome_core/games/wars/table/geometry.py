"""Exact geometry in whole hundredths of an inch (W1, W2). Distances are compared squared."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import isqrt
from typing import Annotated

from msgspec import Meta

from gnome_core.values import Value

Length = int
"""Every length is in hundredths of an inch."""

INCH = 100
FARTHEST = 10_000 * INCH
Coordinate = Annotated[int, Meta(ge=-FARTHEST, le=FARTHEST)]

# These are the sines of the whole degrees from 0 to 90, in ten-thousandths.
_SINES = (
    0, 175, 349, 523, 698, 872, 1045, 1219, 1392, 1564, 1736, 1908, 2079, 2250, 2419, 2588, 2756, 2924,
    3090, 3256, 3420, 3584, 3746, 3907, 4067, 4226, 4384, 4540, 4695, 4848, 5000, 5150, 5299, 5446, 5592,
    5736, 5878, 6018, 6157, 6293, 6428, 6561, 6691, 6820, 6947, 7071, 7193, 7314, 7431, 7547, 7660, 7771,
    7880, 7986, 8090, 8192, 8290, 8387, 8480, 8572, 8660, 8746, 8829, 8910, 8988, 9063, 9135, 9205, 9272,
    9336, 9397, 9455, 9511, 9563, 9613, 9659, 9703, 9744, 9781, 9816, 9848, 9877, 9903, 9925, 9945, 9962,
    9976, 9986, 9994, 9998, 10000,
)  # fmt: skip

_INCHES = re.compile(r"""([+-]?)(?=\.?[0-9])([0-9]{0,4})(?:\.([0-9]{0,2})0*)?\s*(?:in|inch|inches|"|”|″)?""")


class Point(Value):
    """A point is measured in hundredths of an inch east (x) and north (y) of the south-west corner."""

    x: Coordinate
    y: Coordinate

    def __str__(self) -> str:
        return f"{decimal(self.x)},{decimal(self.y)}"


Path = tuple[Point, ...]
"""A path lists the end of each leg. The starting point is not in it."""


def decimal(length: Length) -> str:
    """Writes a length in inches without the unit, such as "13.2"."""
    whole, rest = divmod(abs(length), INCH)
    sign = "-" if length < 0 else ""
    return f"{sign}{whole}.{rest:02}".rstrip("0").rstrip(".")


def inches(length: Length) -> str:
    return f"{decimal(length)}in"


def hundredths(text: str) -> Length | None:
    """Parses inches such as 12, 12.5 or 12in. Returns None if it is no length, or finer than a hundredth."""
    if not (found := _INCHES.fullmatch(text.strip().lower())):
        return None
    sign, whole, rest = found.groups("")
    return int(sign + whole + rest.ljust(2, "0"))


def rounded(numerator: int, denominator: int) -> int:
    """Divides and rounds to the nearest whole number, with halves up. The denominator must be positive."""
    return (2 * numerator + denominator) // (2 * denominator)


def squared(a: Point, b: Point) -> int:
    """Returns the square of the distance between the points."""
    dx, dy = a.x - b.x, a.y - b.y
    return dx * dx + dy * dy


def within(a: Point, b: Point, reach: Length) -> bool:
    dx, dy = a.x - b.x, a.y - b.y
    return dx * dx + dy * dy <= reach * reach


def distance(a: Point, b: Point) -> Length:
    """The distance is rounded up, so that `distance(a, b) <= reach` is exactly `within(a, b, reach)`."""
    dx, dy = a.x - b.x, a.y - b.y
    square = dx * dx + dy * dy
    return isqrt(square - 1) + 1 if square else 0


def clearance(p: Point, a: Point, b: Point, reach: Length) -> int:
    """Compares the distance from p to the segment ab with `reach`.

    The result is negative if p is nearer, zero if it is exactly that far, and positive if it is farther.
    """
    dx, dy, px, py = b.x - a.x, b.y - a.y, p.x - a.x, p.y - a.y
    along, span = px * dx + py * dy, dx * dx + dy * dy
    if along <= 0:
        return px * px + py * py - reach * reach
    if along >= span:
        return squared(p, b) - reach * reach
    across = px * dy - py * dx
    return across * across - reach * reach * span


def closest(p: Point, a: Point, b: Point) -> Point:
    """Returns the point of the segment ab that is nearest to p."""
    along, span = (p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y), squared(a, b)
    return a if along <= 0 else b if along >= span else between(a, b, along, span)


def between(a: Point, b: Point, part: int, whole: int) -> Point:
    return Point(a.x + rounded((b.x - a.x) * part, whole), a.y + rounded((b.y - a.y) * part, whole))


def touches(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Returns whether the segments ab and cd share any point."""
    ax, ay, bx, by, cx, cy, dx, dy = a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y
    ux, uy, vx, vy = bx - ax, by - ay, dx - cx, dy - cy
    if (ux * (cy - ay) - uy * (cx - ax)) * (ux * (dy - ay) - uy * (dx - ax)) > 0:
        return False
    if (vx * (ay - cy) - vy * (ax - cx)) * (vx * (by - cy) - vy * (bx - cx)) > 0:
        return False
    # Collinear segments pass both tests even if they lie apart, so compare their bounding boxes too.
    return ux * vy != uy * vx or (
        min(ax, bx) <= max(cx, dx)
        and min(cx, dx) <= max(ax, bx)
        and min(ay, by) <= max(cy, dy)
        and min(cy, dy) <= max(ay, by)
    )


def first_touch(a: Point, b: Point, c: Point, d: Point) -> Fraction:
    """Returns how far along ab, from 0 to 1, it first meets cd. The two must touch."""
    ux, uy, vx, vy = b.x - a.x, b.y - a.y, d.x - c.x, d.y - c.y
    if turn := ux * vy - uy * vx:
        return Fraction((c.x - a.x) * vy - (c.y - a.y) * vx, turn)
    nearer = min((c.x - a.x) * ux + (c.y - a.y) * uy, (d.x - a.x) * ux + (d.y - a.y) * uy)
    return Fraction(max(nearer, 0), squared(a, b) or 1)


def toward(a: Point, b: Point, length: Length) -> Point:
    """Returns the point at `length` from a in the direction of b, or a itself if the two are equal."""
    dx, dy = b.x - a.x, b.y - a.y
    if not (span := dx * dx + dy * dy):
        return a
    return Point(a.x + _over_root(dx * length, span), a.y + _over_root(dy * length, span))


def _over_root(numerator: int, square: int) -> int:
    """Returns numerator / √square, rounded with halves up."""
    wanted = 4 * numerator * numerator
    twice = isqrt(wanted // square)
    if numerator < 0:
        twice = -twice if twice * twice * square == wanted else -twice - 1
    return (twice + 1) // 2


def on_bearing(start: Point, degrees: int, length: Length) -> Point:
    """Returns the point at that length and bearing. Degrees run anticlockwise from east."""
    east, north = _sine(degrees + 90), _sine(degrees)
    return Point(start.x + rounded(length * east, 10_000), start.y + rounded(length * north, 10_000))


def _sine(degrees: int) -> int:
    half, rest = divmod(degrees % 360, 180)
    return _SINES[min(rest, 180 - rest)] * (-1 if half else 1)


def middle(points: Sequence[Point]) -> Point:
    count = len(points)
    return Point(rounded(sum([p.x for p in points]), count), rounded(sum([p.y for p in points]), count))
