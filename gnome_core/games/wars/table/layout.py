"""Lays out ranks, gun crews and buildings as points and barriers."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from gnome_core.games.wars.options import Edge, Zone
from gnome_core.games.wars.table.geometry import INCH, Length, Point, clearance, distance, toward
from gnome_core.games.wars.table.terrain import Barrier, BarrierKind
from gnome_core.refusal import bad_option

SPACING = 40
"""This is the gap between bases.

It keeps diagonal neighbours within 1in too, so that an odd figure is in close order (W22).
"""

_FORWARD = {Edge.SOUTH: (0, 1), Edge.NORTH: (0, -1), Edge.WEST: (1, 0), Edge.EAST: (-1, 0)}
_BEHIND_A_GUN = ((0, -170), (-130, -120), (130, -120))


def block(centre: Point, count: int, ranks: int, pitch: Length, rear: Edge) -> list[Point]:
    """Places figures in ranks with their backs to an edge: the front rank first, each from left to right."""
    files = -(-count // ranks)
    deep = -(-count // files)
    return [
        _offset(
            centre,
            (2 * (i % files) - files + 1) * pitch // 2,
            (deep - 1 - 2 * (i // files)) * pitch // 2,
            rear,
        )
        for i in range(count)
    ]


def crew(gun: Point, count: int, rear: Edge) -> list[Point]:
    return [_offset(gun, *_BEHIND_A_GUN[i % len(_BEHIND_A_GUN)], rear) for i in range(count)]


def strip(edge: Edge, width: Length, depth: Length, deep: Length) -> Zone:
    """Returns the zone that runs along the whole of a table's edge."""
    return {
        Edge.SOUTH: Zone(Point(0, 0), Point(width, deep)),
        Edge.NORTH: Zone(Point(0, depth - deep), Point(width, depth)),
        Edge.WEST: Zone(Point(0, 0), Point(deep, depth)),
        Edge.EAST: Zone(Point(width - deep, 0), Point(width, depth)),
    }[edge]


def frame(zone: Zone, rear: Edge) -> tuple[Length, Length, Callable[[Length, Length], Point]]:
    """Returns a zone's frontage and depth as its side sees them, and a function that gives a point of it.

    The function takes the distances from the zone's left and from its front.
    """
    low, high, (dx, dy) = zone.south_west, zone.north_east, _FORWARD[rear]
    front_left = Point(high.x if dx - dy > 0 else low.x, high.y if dx + dy > 0 else low.y)
    wide, deep = (high.x - low.x, high.y - low.y) if dy else (high.y - low.y, high.x - low.x)
    return wide, deep, lambda right, back: _offset(front_left, right, -back, rear)


def rear_edge(start: Point, facing: Point) -> Edge:
    """Returns the edge that is most nearly behind someone at `start` who looks at `facing`."""
    dx, dy = facing.x - start.x, facing.y - start.y
    return max(_FORWARD, key=lambda edge: _FORWARD[edge][0] * dx + _FORWARD[edge][1] * dy)


def _offset(centre: Point, right: Length, forward: Length, rear: Edge) -> Point:
    dx, dy = _FORWARD[rear]
    return Point(centre.x + forward * dx + right * dy, centre.y + forward * dy - right * dx)


def building(
    corners: Sequence[Point], doors: Sequence[Point], windows: Sequence[Point], key: str
) -> list[Barrier]:
    """Returns the sides of a rectangle with these opposite corners.

    Each door and window is 2in wide, and is centred on a point of a side.
    """
    a, c = corners
    if a.x == c.x or a.y == c.y:
        raise bad_option(f"{key}.corners", f"{a} and {c} are not opposite corners of a rectangle.", "W3")
    openings = [(f"{key}.doors[{i}]", BarrierKind.DOOR, at) for i, at in enumerate(doors)]
    openings += [(f"{key}.windows[{i}]", BarrierKind.WINDOW, at) for i, at in enumerate(windows)]
    sides = list(pairwise((a, Point(c.x, a.y), c, Point(a.x, c.y), a)))
    for place, _, at in openings:
        if all(clearance(at, start, end, 0) for start, end in sides):
            raise bad_option(place, f"{at} is on no side of the building.", "W3")
    return [barrier for start, end in sides for barrier in _side(start, end, openings)]


def _side(start: Point, end: Point, openings: list[tuple[str, BarrierKind, Point]]) -> list[Barrier]:
    here = sorted(
        (distance(start, at), key, kind) for key, kind, at in openings if not clearance(at, start, end, 0)
    )
    pieces, done, length = [], 0, distance(start, end)
    for centre, key, kind in here:
        if centre - INCH < done or centre + INCH > length:
            raise bad_option(key, "an opening is 2in wide, and this one runs into a corner or another.", "W3")
        pieces += [(BarrierKind.WALL, done, centre - INCH), (kind, centre - INCH, centre + INCH)]
        done = centre + INCH
    pieces.append((BarrierKind.WALL, done, length))
    return [Barrier(kind, toward(start, end, a), toward(start, end, b)) for kind, a, b in pieces if a < b]
