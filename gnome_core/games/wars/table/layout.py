"""Lays out ranks, gun crews and buildings as points and barriers."""

from collections.abc import Sequence
from itertools import pairwise

from gnome_core.games.wars.options import Edge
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
