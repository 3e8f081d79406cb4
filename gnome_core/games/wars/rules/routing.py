"""Finds routes round impassable barriers, for unit orders (W48). The work is bounded on any table."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from heapq import heappop, heappush, nsmallest
from itertools import pairwise
from math import isqrt

from gnome_core.games.wars.rules.paths import MAX_LEGS, PathChecker
from gnome_core.games.wars.table.board import Board
from gnome_core.games.wars.table.geometry import INCH, Length, Path, Point, distance, toward
from gnome_core.games.wars.table.terrain import CROSSING_COSTS, Gait

_MAX_WAYPOINTS = 32
_STEP = INCH // 2
_CLEARANCE = {Gait.FOOT: 60, Gait.BEAR: 110, Gait.GUN: 110}
_ORIGIN = Point(0, 0)


class Router:
    """Finds routes for one order. Its figures try much the same legs, so the results are cached."""

    def __init__(self, board: Board, gait: Gait) -> None:
        self._board, self._gait = board, gait
        self._stops = cache(partial(board.terrain.stops, gait))
        self._ways: dict[tuple[Point, Point], Path] = {}

    def route(self, start: Point, goal: Point) -> Path:
        """Returns a short route to the goal, or a straight line if none is found."""
        if (start, goal) not in self._ways:
            self._ways[start, goal] = self._search(start, goal) if self._stops(start, goal) else (goal,)
        return self._ways[start, goal]

    def _search(self, start: Point, goal: Point) -> Path:
        """This is A* search. A leg is tested only when it leaves the queue, since most never do."""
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


def legal_path_toward(
    checker: PathChecker, goal: Point, short_by: Length = 0, router: Router | None = None
) -> Path:
    """Returns as much of the route to the goal as is legal, which may be none of it."""
    state, start = checker.state, checker.base.at
    way = (router or Router(state.board, state.gait(checker.base))).route(start, goal)
    whole = sum(distance(a, b) for a, b in pairwise((start, *way))) - short_by
    lengths = range(min(whole, checker.limits.allowance), 0, -_STEP)

    def part(length: Length) -> Path:
        return tuple(_cut(start, way[:MAX_LEGS], length))

    if lengths and not checker.affords(part(lengths[0])):
        lengths = lengths[bisect_left(lengths, True, key=lambda each: checker.affords(part(each))) :]
    return next((path for path in map(part, lengths) if path and checker.allows(path)), ())


def _cut(start: Point, way: Path, length: Length) -> Iterator[Point]:
    """Yields the ends of the legs, up to `length` along the route."""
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
    """Returns a waypoint outside each corner of the barriers, and one on either side of each free end."""
    margin = _CLEARANCE[gait]
    arms: dict[Point, list[Point]] = defaultdict(list)
    for barrier in board.options.barriers:
        if barrier.kind not in CROSSING_COSTS[gait]:
            for end, other in ((barrier.start, barrier.end), (barrier.end, barrier.start)):
                arms[end].append(toward(_ORIGIN, Point(end.x - other.x, end.y - other.y), margin))
    found = []
    for end, outward in arms.items():
        x, y = sum(each.x for each in outward), sum(each.y for each in outward)
        if len(outward) == 1:
            found += [Point(end.x + x - y, end.y + y + x), Point(end.x + x + y, end.y + y - x)]
        elif x or y:
            found.append(toward(end, Point(end.x + x, end.y + y), margin * 3 // 2))
    return tuple((at.x, at.y) for at in found if board.holds(at, margin - 10))
