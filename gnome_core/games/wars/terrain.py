"""Barriers: what each kind does (W3), and an index that finds those on a line."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import or_

from gnome_core.games.wars.geometry import INCH, Length, Point, between, first_touch, touches, within
from gnome_core.values import Value, Word

GAP_RADIUS = INCH // 2


class BarrierKind(Word):
    """W3. A wall is a building's."""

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
    """Light cover is -1 on the roll, and hard cover -2 (W13)."""

    OPEN = "open"
    LIGHT = "light"
    HARD = "hard"


class Gait(Word):
    FOOT = "foot"
    BEAR = "bear"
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
# What a crossing costs. A kind that is not listed cannot be crossed.
TOLLS: dict[Gait, dict[BarrierKind, Length]] = {
    Gait.FOOT: {_K.FENCE: 200, _K.SHRUB: 200, _K.DITCH: 200, _K.STONE_WALL: 400, _K.DOOR: 0},
    Gait.BEAR: {_K.FENCE: 0, _K.SHRUB: 0, _K.DITCH: 0},
    Gait.GUN: {},
}
TRAMPLED = (_K.FENCE, _K.SHRUB)
BLAST_PROOF = (_K.STONE_WALL, _K.WALL, _K.DOOR, _K.WINDOW)


class Terrain:
    """Sets of barriers are bit masks, so those whose box meets a line's box are found with four ANDs."""

    def __init__(self, barriers: Sequence[Barrier], width: Length, depth: Length) -> None:
        self.barriers = barriers
        self._columns = _Axis([(each.start.x, each.end.x) for each in barriers], width)
        self._rows = _Axis([(each.start.y, each.end.y) for each in barriers], depth)
        self._walls = self._mask((BarrierKind.WALL,))
        self._stops = {gait: self._mask([k for k in BarrierKind if k not in TOLLS[gait]]) for gait in Gait}

    def crossed(self, a: Point, b: Point, gaps: Sequence[Point] = ()) -> list[Barrier]:
        """Those that the segment touches, other than in a gap (W33)."""
        found = [each for each in self._boxed(a, b, -1) if touches(a, b, each.start, each.end)]
        return [each for each in found if not _in_gap(each, a, b, gaps)] if gaps else found

    def walled(self, a: Point, b: Point) -> bool:
        """Whether a building wall is between the points."""
        return self._meets(a, b, self._walls)

    def stops(self, gait: Gait, a: Point, b: Point) -> bool:
        """Whether something that the gait cannot cross is between the points, gaps aside."""
        return self._meets(a, b, self._stops[gait])

    def around(self, centre: Point, reach: Length) -> list[Barrier]:
        """All that come within reach, and perhaps a few more."""
        low, high = Point(centre.x - reach, centre.y - reach), Point(centre.x + reach, centre.y + reach)
        return self._boxed(low, high, -1)

    def _meets(self, a: Point, b: Point, among: int) -> bool:
        return any(touches(a, b, each.start, each.end) for each in self._boxed(a, b, among))

    def _boxed(self, a: Point, b: Point, among: int) -> list[Barrier]:
        mask = among and among & self._columns.meeting(a.x, b.x) & self._rows.meeting(a.y, b.y)
        found = []
        while mask:
            lowest = mask & -mask
            found.append(self.barriers[lowest.bit_length() - 1])
            mask ^= lowest
        return found

    def _mask(self, kinds: Sequence[BarrierKind]) -> int:
        return sum(1 << index for index, each in enumerate(self.barriers) if each.kind in kinds)


class _Axis:
    def __init__(self, spans: Iterable[tuple[int, int]], size: Length) -> None:
        self._last = size // INCH
        begin, finish = [0] * (self._last + 1), [0] * (self._last + 1)
        for index, span in enumerate(spans):
            begin[min(span) // INCH] |= 1 << index
            finish[max(span) // INCH] |= 1 << index
        self._begun: list[int] = list(accumulate(begin, or_))
        self._unfinished: list[int] = list(accumulate(reversed(finish), or_))[::-1]

    def meeting(self, a: int, b: int) -> int:
        low, high = (a // INCH, b // INCH) if a < b else (b // INCH, a // INCH)
        last = self._last
        if high < 0 or low > last:
            return 0
        return self._begun[high if high < last else last] & self._unfinished[low if low > 0 else 0]


def crossing(barrier: Barrier, a: Point, b: Point) -> Point:
    part = first_touch(a, b, barrier.start, barrier.end)
    return between(a, b, part.numerator, part.denominator)


def _in_gap(barrier: Barrier, a: Point, b: Point, gaps: Sequence[Point]) -> bool:
    if barrier.kind not in TRAMPLED:
        return False
    place = crossing(barrier, a, b)
    return any(within(place, gap, GAP_RADIUS) for gap in gaps)
