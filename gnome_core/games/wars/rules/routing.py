"""Finds routes round walls and ponds, for unit orders (W48). The work is bounded on any table."""

from bisect import bisect_left
from collections import defaultdict
from functools import cache, partial
from heapq import heappop, heappush, nsmallest
from itertools import pairwise
from math import isqrt

from gnome_core.caching import CacheBudget
from gnome_core.games.wars.rules.paths import MAX_LEGS, PathChecker
from gnome_core.games.wars.table.board import Board
from gnome_core.games.wars.table.geometry import INCH, Length, Path, Point, distance, toward, within
from gnome_core.games.wars.table.terrain import CROSSING_COSTS, Gait

_MAX_WAYPOINTS = 32
_STEP = INCH // 2
_CLEARANCE = {Gait.FOOT: 60, Gait.BEAR: 110, Gait.CAVALRY: 110, Gait.GUN: 110}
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
    legs = [(a, b, distance(a, b)) for a, b in pairwise((start, *way))]
    whole = sum([length for _, _, length in legs]) - short_by
    lengths, part = range(min(whole, checker.limits.allowance), 0, -_STEP), partial(_cut, legs[:MAX_LEGS])
    if not lengths:
        return ()
    if not checker.affords(path := part(lengths[0])):
        lengths = lengths[bisect_left(lengths, True, key=lambda each: checker.affords(part(each))) :]
    elif path and checker.may_end(path):
        return path
    else:
        lengths = lengths[1:]
    for length in lengths:
        if (path := part(length)) and checker.allows(path):
            return path
    return ()


def _cut(legs: list[tuple[Point, Point, Length]], length: Length) -> Path:
    """Returns the ends of the legs, up to `length` along them. Each leg is its two ends and its length."""
    ends: list[Point] = []
    for a, b, whole in legs:
        if whole > length:
            for shorter in range(length, 0, -1):  # Rounding the point can lengthen the leg.
                if within(a, end := toward(a, b, shorter), length):
                    return (*ends, end)
            break
        length -= whole
        if whole:
            ends.append(b)
    return tuple(ends)


@CacheBudget(megabytes=24).cache
def _waypoints(board: Board, gait: Gait) -> tuple[tuple[int, int], ...]:
    """Returns a waypoint outside each corner of a barrier or pond, and one on either side of a free end."""
    margin = _CLEARANCE[gait]
    arms: dict[Point, list[Point]] = defaultdict(list)
    walls = [
        (each.start, each.end) for each in board.options.barriers if each.kind not in CROSSING_COSTS[gait]
    ]
    banks = [side for pond in board.terrain.ponds for side in pairwise((*pond.corners, pond.corners[0]))]
    for a, b in walls + banks:
        for end, other in ((a, b), (b, a)):
            arms[end].append(toward(_ORIGIN, Point(end.x - other.x, end.y - other.y), margin))
    found = []
    for end, outward in arms.items():
        x, y = sum(each.x for each in outward), sum(each.y for each in outward)
        if len(outward) == 1:
            found += [Point(end.x + x - y, end.y + y + x), Point(end.x + x + y, end.y + y - x)]
        elif x or y:
            found.append(toward(end, Point(end.x + x, end.y + y), margin * 3 // 2))
    return tuple((at.x, at.y) for at in found if board.holds(at, margin - 10))
