"""Ways round what a base cannot cross, for unit orders (W48). The work is bounded, whatever the table."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from heapq import heappop, heappush, nsmallest
from itertools import pairwise
from math import isqrt

from gnome_core.games.wars.rules.paths import MAX_LEGS, Walker
from gnome_core.games.wars.table.board import Board
from gnome_core.games.wars.table.geometry import INCH, Length, Path, Point, distance, toward
from gnome_core.games.wars.table.terrain import TOLLS, Gait

_MAX_WAYPOINTS = 32
_STEP = INCH // 2
_BERTH = {Gait.FOOT: 60, Gait.BEAR: 110, Gait.GUN: 110}
_ORIGIN = Point(0, 0)


class Router:
    """Finds ways for one order. Its figures try much the same legs, so it remembers them."""

    def __init__(self, board: Board, gait: Gait) -> None:
        self._board, self._gait = board, gait
        self._stops = cache(partial(board.terrain.stops, gait))
        self._ways: dict[tuple[Point, Point], Path] = {}

    def route(self, start: Point, goal: Point) -> Path:
        """A short way to the goal, or a straight line if none is found."""
        if (start, goal) not in self._ways:
            self._ways[start, goal] = self._search(start, goal) if self._stops(start, goal) else (goal,)
        return self._ways[start, goal]

    def _search(self, start: Point, goal: Point) -> Path:
        """A*, testing a leg only when it is taken from the queue, as most never are."""
        sx, sy, gx, gy = start.x, start.y, goal.x, goal.y
        by_detour = [
            (isqrt((x - sx) ** 2 + (y - sy) ** 2) + isqrt((x - gx) ** 2 + (y - gy) ** 2), x, y)
            for x, y in _waypoints(self._board, self._gait)
        ]
        nodes = [goal, *(Point(x, y) for _, x, y in nsmallest(_MAX_WAYPOINTS, by_detour))]
        to_go = {index: distance(at, goal) for index, at in enumerate(nodes)}
        queue: list[tuple[Length, Length, int, tuple[int, ...]]] = []
        for index, rest in to_go.items():
            gone = distance(start, nodes[index])
            heappush(queue, (gone + rest, gone, index, ()))
        while queue:
            _, gone, index, before = heappop(queue)
            if index not in to_go or self._stops(nodes[before[-1]] if before else start, nodes[index]):
                continue
            if index == 0:
                return tuple(nodes[each] for each in (*before, 0))
            del to_go[index]
            for onward, rest in to_go.items():
                farther = gone + distance(nodes[index], nodes[onward])
                heappush(queue, (farther + rest, farther, onward, (*before, index)))
        return (goal,)


def go(walker: Walker, goal: Point, short_by: Length = 0, router: Router | None = None) -> Path:
    """As much of the way to the goal as is legal, which may be none of it."""
    state, start = walker.state, walker.base.at
    way = (router or Router(state.board, state.gait(walker.base))).route(start, goal)
    whole = sum(distance(a, b) for a, b in pairwise((start, *way))) - short_by
    lengths = range(min(whole, walker.limits.allowance), 0, -_STEP)

    def part(length: Length) -> Path:
        return tuple(_cut(start, way[:MAX_LEGS], length))

    if lengths and not walker.affords(part(lengths[0])):
        lengths = lengths[bisect_left(lengths, True, key=lambda each: walker.affords(part(each))) :]
    return next((path for path in map(part, lengths) if path and walker.allows(path)), ())


def _cut(start: Point, way: Path, length: Length) -> Iterator[Point]:
    for a, b in pairwise((start, *way)):
        if distance(a, b) > length:
            # Rounding the point can lengthen the leg.
            ends = (toward(a, b, each) for each in range(length, 0, -1))
            if end := next((each for each in ends if distance(a, each) <= length), None):
                yield end
            return
        length -= distance(a, b)
        if a != b:
            yield b


@lru_cache(maxsize=64)
def _waypoints(board: Board, gait: Gait) -> tuple[tuple[int, int], ...]:
    """One outside each corner, and one on either side of each free end."""
    berth = _BERTH[gait]
    arms: dict[Point, list[Point]] = defaultdict(list)
    for barrier in board.options.barriers:
        if barrier.kind not in TOLLS[gait]:
            for end, other in ((barrier.start, barrier.end), (barrier.end, barrier.start)):
                arms[end].append(toward(_ORIGIN, Point(end.x - other.x, end.y - other.y), berth))
    found = []
    for end, outward in arms.items():
        x, y = sum(each.x for each in outward), sum(each.y for each in outward)
        if len(outward) == 1:
            found += [Point(end.x + x - y, end.y + y + x), Point(end.x + x + y, end.y + y - x)]
        elif x or y:
            found.append(toward(end, Point(end.x + x, end.y + y), berth * 3 // 2))
    return tuple((at.x, at.y) for at in found if board.holds(at, berth - 10))
