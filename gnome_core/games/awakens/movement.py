"""How far a move gets, and why it stops (A18)."""

from gnome_core.caching import CacheBudget
from gnome_core.games.awakens.board import Board, Direction, Road, Spot, neighbour, road_between
from gnome_core.values import Roll, Value, Word


class Stop(Word):
    SPENT = "spent"
    """The move took all its steps."""
    WALL = "wall"
    EDGE = "edge"
    """The move reached the outer edge. For a picnic that is being scattered, the centre is an edge too."""
    PICNIC = "picnic"
    TRAP = "trap"
    GNOMOHA = "gnomoha"


class Move(Value):
    start: Spot
    direction: Direction
    steps: int
    """These are the steps that were rolled or chosen. The path may be shorter."""
    path: tuple[Spot, ...]
    """This lists each spot entered, in order. It is empty if the first step was barred."""
    stop: Stop
    rolls: tuple[Roll, ...] = ()
    """These are the arrow die and the step die. There are none if a seat chose the move."""

    @property
    def end(self) -> Spot:
        return self.path[-1] if self.path else self.start


Track = tuple[tuple[Road, ...], tuple[Spot, ...], Stop]


@CacheBudget(megabytes=8).cache
def track(rings: int, spot: Spot, direction: Direction, steps: int) -> Track:
    """Returns the roads and spots of a move across an empty board, and what stops it."""
    if spot.ring == 0 or steps == 0:
        return (), (), Stop.SPENT if spot.ring else Stop.GNOMOHA
    if (ahead := neighbour(rings, spot, direction)) is None:
        return (), (), Stop.EDGE
    roads, path, stop = track(rings, ahead, direction, steps - 1)
    return (road_between(spot, ahead), *roads), (ahead, *path), stop


class Obstacles:
    """A board's obstacles, indexed once for many moves. The caller removes a sprung trap from `armed`."""

    __slots__ = ("armed", "exact_picnics", "picnics", "rings", "walls")

    def __init__(self, board: Board, exact_picnics: bool) -> None:
        self.rings = board.rings
        self.exact_picnics = exact_picnics
        self.walls = {wall.road for wall in board.walls}
        self.picnics = {picnic.spot for picnic in board.picnics}
        self.armed = {trap.spot for trap in board.traps if trap.holds is None}

    def walk(self, start: Spot, direction: Direction, steps: int, rolls: tuple[Roll, ...] = ()) -> Move:
        roads, path, stop = track(self.rings, start, direction, steps)
        for taken, spot in enumerate(path):
            if roads[taken] in self.walls:
                path, stop = path[:taken], Stop.WALL
                break
            if spot in self.armed:
                path, stop = path[: taken + 1], Stop.TRAP
                break
            if spot in self.picnics and not self.exact_picnics:
                path = path[: taken + 1]
                break
        if path and path[-1] in self.picnics:
            stop = Stop.PICNIC
        return Move(start, direction, steps, path, stop, rolls)
