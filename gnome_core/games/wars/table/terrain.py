"""What each kind of barrier does (W3), and an index that finds the barriers on a line."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate, pairwise
from operator import or_

from gnome_core.games.wars.table.areas import Area, AreaKind, Polygon, polygon
from gnome_core.games.wars.table.geometry import INCH, Length, Point, between, first_touch, touches, within
from gnome_core.values import Value, Word

GAP_RADIUS = INCH // 2

Gaps = tuple[Point, ...]
"""Gaps are the middle points of the holes that bears have made (W33), in the order of `with_gaps`."""


class BarrierKind(Word):
    """The kinds of barrier (W3). `WALL` is the wall of a building."""

    FENCE = "fence"
    SHRUB = "shrub"
    DITCH = "ditch"
    STONE_WALL = "stone_wall"
    WALL = "wall"
    WINDOW = "window"
    DOOR = "door"

    @property
    def noun(self) -> str:
        return self.value.replace("_", " ")


class Cover(Word):
    """A shot loses one from its die for light cover, and two for hard (W13)."""

    OPEN = "open"
    LIGHT = "light"
    HARD = "hard"


class Gait(Word):
    """How a base moves, which decides the barriers that it can cross."""

    FOOT = "foot"
    BEAR = "bear"
    CAVALRY = "cavalry"
    GUN = "gun"


class Barrier(Value):
    """A straight piece of terrain with no thickness."""

    kind: BarrierKind
    start: Point
    end: Point


_K = BarrierKind
COVER = {
    _K.FENCE: Cover.LIGHT,
    _K.SHRUB: Cover.LIGHT,
    _K.DITCH: Cover.LIGHT,
    _K.STONE_WALL: Cover.HARD,
    _K.WINDOW: Cover.HARD,
    _K.DOOR: Cover.HARD,
}
PENALTY = {Cover.OPEN: 0, Cover.LIGHT: 1, Cover.HARD: 2}
# Crossing a barrier costs this much of a move. A kind that is not listed cannot be crossed.
CROSSING_COSTS: dict[Gait, dict[BarrierKind, Length]] = {
    Gait.FOOT: {_K.FENCE: 200, _K.SHRUB: 200, _K.DITCH: 200, _K.STONE_WALL: 400, _K.DOOR: 0},
    Gait.BEAR: {_K.FENCE: 0, _K.SHRUB: 0, _K.DITCH: 0},
    Gait.CAVALRY: {_K.FENCE: 200, _K.SHRUB: 200, _K.DITCH: 200, _K.STONE_WALL: 400},
    Gait.GUN: {},
}
# Bears leave gaps in these kinds of barrier, by the revision of the rules (W33).
_TRAMPLED = {1: (_K.FENCE, _K.SHRUB), 2: (_K.FENCE, _K.SHRUB, _K.DITCH)}
BLAST_PROOF = (_K.STONE_WALL, _K.WALL, _K.DOOR, _K.WINDOW)
# Barriers are found strongest first, so that the first one that counts settles a line of fire.
_STRENGTH = {_K.WALL: 3, _K.WINDOW: 2, _K.DOOR: 2, _K.STONE_WALL: 1}
_GAITS = tuple(Gait)
_FEW, _PIECE, _MAX_PIECES = 16, 3 * INCH, 32


class _Axis(Value):
    """Which barriers overlap each inch of one axis of the table, as bit masks."""

    last: int
    """This is the index of the last inch."""
    started: tuple[int, ...]
    """Each inch has a mask of the barriers that start in it or before it."""
    unfinished: tuple[int, ...]
    """Each inch has a mask of the barriers that end in it or after it."""

    def overlapping(self, a: Length, b: Length) -> int:
        """Returns the barriers that share an inch with the interval, whose ends may be in either order."""
        low, high = (a // INCH, b // INCH) if a < b else (b // INCH, a // INCH)
        last = self.last
        if high < 0 or low > last:
            return 0
        return self.started[high if high < last else last] & self.unfinished[low if low > 0 else 0]


class Terrain(Value):
    """A spatial index of the barriers, made by `index_terrain`.

    A set of barriers is a bit mask over `barriers`, so a few ANDs find those whose bounding box meets a
    line's. Only those need an exact test.
    """

    barriers: tuple[Barrier, ...]
    """The strongest barriers come first."""
    columns: _Axis
    rows: _Axis
    walls: int
    """This is the mask of the buildings' walls."""
    impassable: tuple[int, ...]
    """Each gait, in order, has a mask of the barriers that it cannot cross."""
    trampled: tuple[BarrierKind, ...]
    """Bears leave gaps in these kinds of barrier (W33)."""
    woods: tuple[Polygon, ...]
    ponds: tuple[Polygon, ...]

    def touched(self, a: Point, b: Point, among: int = -1) -> Iterator[Barrier]:
        """Yields the barriers that the segment touches, strongest first. It takes no account of gaps."""
        if mask := among & self.rows.overlapping(a.y, b.y):
            mask &= self.columns.overlapping(a.x, b.x)
        if mask.bit_count() > _FEW:
            mask &= self._along(a, b)
        while mask:
            lowest = mask & -mask
            barrier = self.barriers[lowest.bit_length() - 1]
            if touches(a, b, barrier.start, barrier.end):
                yield barrier
            mask ^= lowest

    def crossed(self, a: Point, b: Point) -> list[Barrier]:
        return list(self.touched(a, b))

    def walled(self, a: Point, b: Point) -> bool:
        """Returns whether a building wall is between the points."""
        return any(self.touched(a, b, self.walls))

    def stops(self, gait: Gait, a: Point, b: Point) -> bool:
        """Returns whether something that the gait cannot cross is between the points, ignoring gaps."""
        return any(self.touched(a, b, self.impassable[_GAITS.index(gait)])) or self.flooded(a, b)

    def flooded(self, a: Point, b: Point) -> bool:
        """Returns whether the segment, which may be a single point, touches a pond (W56)."""
        return bool(self.ponds) and any(each.touches(a, b) for each in self.ponds)

    def breached(self, barrier: Barrier, a: Point, b: Point, gaps: Gaps) -> bool:
        """Returns whether the segment, which must touch the barrier, goes through a gap in it (W33)."""
        return bool(gaps) and barrier.kind in self.trampled and in_gap(barrier, a, b, gaps)

    def around(self, centre: Point, reach: Length) -> list[Barrier]:
        """Lists every barrier that comes within reach, and perhaps a few more."""
        x, y = centre.x, centre.y
        mask = self.columns.overlapping(x - reach, x + reach) & self.rows.overlapping(y - reach, y + reach)
        return [each for index, each in enumerate(self.barriers) if mask >> index & 1]

    def _along(self, a: Point, b: Point) -> int:
        """Narrows the search by cutting a slanting line into pieces, whose bounding boxes are small."""
        dx, dy, mask = b.x - a.x, b.y - a.y, 0
        count = min(min(abs(dx), abs(dy)) // _PIECE + 1, _MAX_PIECES)
        ends = [(a.x + dx * i // count, a.y + dy * i // count) for i in range(count + 1)]
        for (x, y), (next_x, next_y) in pairwise(ends):
            mask |= self.columns.overlapping(x, next_x) & self.rows.overlapping(y, next_y)
        return mask


def index_terrain(
    barriers: Iterable[Barrier], width: Length, depth: Length, areas: Collection[Area] = (), revision: int = 1
) -> Terrain:
    ordered = tuple(sorted(barriers, key=lambda each: -_STRENGTH.get(each.kind, 0)))

    def mask(kinds: Collection[BarrierKind]) -> int:
        return sum(1 << index for index, each in enumerate(ordered) if each.kind in kinds)

    return Terrain(
        ordered,
        columns=_index_axis([(each.start.x, each.end.x) for each in ordered], width),
        rows=_index_axis([(each.start.y, each.end.y) for each in ordered], depth),
        walls=mask([BarrierKind.WALL]),
        impassable=tuple(
            mask([kind for kind in BarrierKind if kind not in CROSSING_COSTS[gait]]) for gait in _GAITS
        ),
        trampled=_TRAMPLED[revision],
        woods=tuple(polygon(each.points) for each in areas if each.kind is AreaKind.WOODS),
        ponds=tuple(polygon(each.points) for each in areas if each.kind is AreaKind.POND),
    )


def _index_axis(spans: Iterable[tuple[Length, Length]], size: Length) -> _Axis:
    last = size // INCH
    starts, ends = [0] * (last + 1), [0] * (last + 1)
    for index, span in enumerate(spans):
        starts[min(span) // INCH] |= 1 << index
        ends[max(span) // INCH] |= 1 << index
    return _Axis(last, tuple(accumulate(starts, or_)), tuple(accumulate(reversed(ends), or_))[::-1])


def crossing(barrier: Barrier, a: Point, b: Point) -> Point:
    part = first_touch(a, b, barrier.start, barrier.end)
    return between(a, b, part.numerator, part.denominator)


def with_gaps(gaps: Gaps, more: Iterable[Point]) -> Gaps:
    """Adds gaps. They are sorted by inch-wide strip and then northwards, so that `in_gap` can bisect them."""
    return tuple(sorted((*gaps, *more), key=_strip))


def in_gap(barrier: Barrier, a: Point, b: Point, gaps: Gaps) -> bool:
    """Returns whether the segment, which must touch the barrier, does so near the middle of a gap."""
    place = crossing(barrier, a, b)
    for strip in ((place.x - GAP_RADIUS) // INCH, (place.x + GAP_RADIUS) // INCH):
        first = bisect_left(gaps, (strip, place.y - GAP_RADIUS), key=_strip)
        last = bisect_right(gaps, (strip, place.y + GAP_RADIUS), first, key=_strip)
        if any(within(place, gaps[index], GAP_RADIUS) for index in range(first, last)):
            return True
    return False


def _strip(gap: Point) -> tuple[int, int]:
    return gap.x // INCH, gap.y
