"""Ways round what a base cannot cross, for unit orders (W48). The work is bounded, whatever the table."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from heapq import heappop, heappush, nsmallest
from itertools import pairwise

from gnome_core.games.wars.geometry import INCH, Length, Path, Point, distance, toward
from gnome_core.games.wars.paths import MOST_LEGS, Walker
from gnome_core.games.wars.state import Board
from gnome_core.games.wars.terrain import TOLLS, Gait

_MOST_WAYPOINTS = 32
_STEP = INCH // 2
_BERTH = {Gait.FOOT: 60, Gait.BEAR: 110, Gait.GUN: 110}
_ORIGIN = Point(0, 0)


def route(board: Board, gait: Gait, start: Point, goal: Point) -> Path:
    """A short way to the goal, or a straight line if none is found."""
    stops = board.terrain.stops
    if not stops(gait, start, goal):
        return (goal,)
    by_detour = ((distance(start, at) + distance(at, goal), at.x, at.y) for at in _waypoints(board, gait))
    nodes = [goal, *(Point(x, y) for _, x, y in nsmallest(_MOST_WAYPOINTS, by_detour))]
    to_go = {index: distance(at, goal) for index, at in enumerate(nodes)}
    # A*, testing a leg only when it is taken from the queue, as most never are.
    queue: list[tuple[Length, Length, int, tuple[int, ...]]] = []
    for index, rest in to_go.items():
        gone = distance(start, nodes[index])
        heappush(queue, (gone + rest, gone, index, ()))
    while queue:
        _, gone, index, before = heappop(queue)
        if index not in to_go or stops(gait, nodes[before[-1]] if before else start, nodes[index]):
            continue
        if index == 0:
            return tuple(nodes[each] for each in (*before, 0))
        del to_go[index]
        for onward, rest in to_go.items():
            farther = gone + distance(nodes[index], nodes[onward])
            heappush(queue, (farther + rest, farther, onward, (*before, index)))
    return (goal,)


def go(walker: Walker, goal: Point, short_by: Length = 0) -> Path:
    """As much of the way to the goal as is legal, which may be none of it."""
    state, base = walker.state, walker.base
    way = route(state.board, state.gait(base), base.at, goal)
    whole = sum(distance(a, b) for a, b in pairwise((base.at, *way))) - short_by
    for length in range(min(whole, walker.limits.allowance), 0, -_STEP):
        if (path := tuple(_cut(base.at, way[:MOST_LEGS], length))) and not walker.fault(path):
            return path
    return ()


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
def _waypoints(board: Board, gait: Gait) -> tuple[Point, ...]:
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
    return tuple(at for at in found if board.holds(at, berth - 10))
