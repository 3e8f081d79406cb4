"""What a path costs, and whether it is legal (W2 to W5, W11, W16, W32, W33, W55, W56)."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise

from msgspec.structs import replace

from gnome_core.games.wars.events import Move
from gnome_core.games.wars.refusals import Code, refused
from gnome_core.games.wars.rules.leadership import restrained
from gnome_core.games.wars.rules.melee import in_contact
from gnome_core.games.wars.state import State
from gnome_core.games.wars.table.areas import length_inside
from gnome_core.games.wars.table.armies import BEAR_RADIUS
from gnome_core.games.wars.table.board import CONTACT
from gnome_core.games.wars.table.figures import Figure, alongside, around, nearest
from gnome_core.games.wars.table.geometry import (
    Length,
    Path,
    Point,
    clearance,
    closest,
    distance,
    first_touch,
    inches,
    squared,
)
from gnome_core.games.wars.table.terrain import (
    CROSSING_COSTS,
    Barrier,
    Gait,
    Gaps,
    crossing,
)
from gnome_core.refusal import Refusal
from gnome_core.values import Value

MAX_LEGS = 8
MAX_CROSSINGS = 40


class MoveLimits(Value):
    """What the rules ask of one move, besides keeping to the terrain."""

    allowance: Length
    rule: str
    """This is the id of the rule that sets the allowance."""
    no_contact_rule: str = ""
    """This is the id of the rule that forbids contact, or is empty if contact is allowed."""
    held_back: bool = False
    """If this is true, the figure may not advance (W11, W60)."""
    quarry: Figure | None = None
    """A charge must end nearer to this figure."""


def _touched(state: State, base: Figure, path: Path) -> list[tuple[int, Point, Point, Barrier]]:
    """Lists each barrier that the path touches, after the index and the ends of its leg.

    The search stops once the path has more legs or crossings than are legal.
    """
    found, a, terrain = [], base.at, state.board.terrain
    for leg, b in enumerate(path[:MAX_LEGS]):
        for each in terrain.touched(a, b):
            found.append((leg, a, b, each))
            if len(found) > MAX_CROSSINGS:
                return found
        a = b
    return found


def _length(base: Figure, path: Path) -> Length:
    return sum(map(distance, (base.at, *path), path))


def measure(state: State, base: Figure, path: Path, gaps: Gaps) -> tuple[Length, Barrier | None, int]:
    """Returns the path's cost, the first barrier that the base cannot cross, and how many it touches."""
    terrain, length = state.board.terrain, _length(base, path)
    if terrain.woods:
        length += sum(length_inside(terrain.woods, a, b) for a, b in pairwise((base.at, *path[:MAX_LEGS])))
    if not (touched := _touched(state, base, path)):
        return length, None, 0
    costs, blocker = CROSSING_COSTS[state.gait(base)], None
    highest: dict[tuple[int, Fraction | None], Length] = {}
    for leg, a, b, barrier in touched:
        cost = costs.get(barrier.kind)
        if cost == 0 or terrain.breached(barrier, a, b, gaps):
            continue
        if cost is None:
            blocker = blocker or barrier
        else:
            place = leg, first_touch(a, b, barrier.start, barrier.end) if len(touched) > 1 else None
            highest[place] = max(highest.get(place, 0), cost)
    return length + sum(highest.values()), blocker, len(touched)


def move_of(state: State, figure: Figure, path: Path, gaps: Gaps) -> Move:
    return Move(figure.id, figure.at, path, measure(state, figure, path, gaps)[0])


def trampled(state: State, figure: Figure, path: Path, gaps: Gaps) -> list[Point]:
    """Lists the gaps that the move opens in fences, shrubs and ditches (W33)."""
    terrain = state.board.terrain
    if state.gait(figure) is not Gait.BEAR:
        return []
    return [
        crossing(barrier, a, b)
        for _, a, b, barrier in _touched(state, figure, path)
        if barrier.kind in terrain.trampled and not terrain.breached(barrier, a, b, gaps)
    ]


class PathChecker:
    """Checks paths for one base, given where the other bases will stand when it has moved."""

    def __init__(
        self,
        state: State,
        base: Figure,
        limits: MoveLimits,
        bases: Iterable[Figure],
        gaps: Gaps | None = None,
    ) -> None:
        """`gaps` replaces the state's gaps, for a move that follows others that are not recorded yet."""
        self._gaps = state.gaps if gaps is None else gaps
        self.state, self.base, self.limits = state, base, limits
        reach = limits.allowance + CONTACT + base.radius + BEAR_RADIUS
        self.others = [each for each in around(base.at, reach, bases) if each.id != base.id]
        self._hostile = [each for each in self.others if each.side != base.side]
        self._enemy_figures = state.enemies(base.side) if limits.held_back else []

    def fault(self, path: Path) -> Refusal | None:
        """Returns the first refusal that the path deserves, or None. The path must not be empty."""
        return (
            self._shape_fault(path)
            or self._terrain_fault(path)
            or self._overlap_fault(path)
            or self._contact_fault(path)
            or self._direction_fault(path)
        )

    def allows(self, path: Path) -> bool:
        """Returns whether the path is legal. It tests the terrain last, so it is quicker than `fault`."""
        return self.may_end(path) and self.affords(path)

    def may_end(self, path: Path) -> bool:
        """Returns whether a path is legal, given that the base can afford it."""
        return not (
            self._in_the_way(path[-1])
            or self._direction_fault(path)
            or self._contact_fault(path)
            or self._shape_fault(path)
        )

    def affords(self, path: Path) -> bool:
        """Returns whether the terrain and the allowance let the base go so far."""
        cost, blocker, crossings = measure(self.state, self.base, path, self._gaps)
        if blocker or crossings > MAX_CROSSINGS or cost > self.limits.allowance:
            return False
        return not self._flooded(path)

    def _flooded(self, path: Path) -> bool:
        terrain = self.state.board.terrain
        return bool(terrain.ponds) and any(terrain.flooded(a, b) for a, b in pairwise((self.base.at, *path)))

    def _shape_fault(self, path: Path) -> Refusal | None:
        base, board = self.base, self.state.board
        if len(path) > MAX_LEGS:
            return refused(
                Code.BAD_PATH, "W2", base, f"has a path of {len(path)} legs, and may have {MAX_LEGS}"
            )
        for a, b in pairwise((base.at, *path)):
            if a == b:
                return refused(Code.BAD_PATH, "W44", base, f"has a leg that starts and ends at {b}")
            if not board.holds(b, base.radius):
                return refused(Code.OFF_TABLE, "W5", base, f"would not be wholly on the table at {b}")
            if under := next(board.terrain.touched(b, b), None):
                return refused(Code.BAD_PATH, "W5", base, f"would end a leg on a {under.kind.noun} at {b}")
        return None

    def _terrain_fault(self, path: Path) -> Refusal | None:
        cost, blocker, crossings = measure(self.state, self.base, path, self._gaps)
        if blocker:
            problem = f"cannot cross the {blocker.kind.noun} from {blocker.start} to {blocker.end}"
            return refused(Code.BLOCKED, "W3", self.base, problem)
        if self._flooded(path):
            return refused(Code.BLOCKED, "W56", self.base, "cannot enter a pond")
        if crossings > MAX_CROSSINGS:
            return refused(Code.BAD_PATH, "W44", self.base, f"would cross more than {MAX_CROSSINGS} barriers")
        if cost > (allowance := self.limits.allowance):
            extra = cost - _length(self.base, path)
            share = f", {inches(extra)} of it for terrain," if extra else ""
            problem = f"would move {inches(cost)}{share} and has {inches(allowance)}"
            return refused(
                Code.TOO_FAR, self.limits.rule, self.base, problem, measured=cost, allowed=allowance
            )
        return None

    def _in_the_way(self, end: Point) -> Figure | None:
        x, y, radius = end.x, end.y, self.base.radius
        for other in self.others:
            dx, reach = other.at.x - x, radius + other.radius
            if -reach < dx < reach and dx * dx + (other.at.y - y) ** 2 < reach * reach:
                return other
        return None

    def _overlap_fault(self, path: Path) -> Refusal | None:
        if other := self._in_the_way(end := path[-1]):
            return refused(Code.OVERLAP, "W5", self.base, f"would end at {end}, overlapping {other.name}")
        return None

    def _contact_fault(self, path: Path) -> Refusal | None:
        base, state = self.base, self.state
        for a, b in pairwise((base.at, *path)) if self._hostile else ():
            for enemy in alongside(a, b, base.radius + BEAR_RADIUS + CONTACT, self._hostile):
                bases = base.radius + enemy.radius
                if clearance(enemy.at, a, b, bases + CONTACT) > 0:
                    continue
                if clearance(enemy.at, a, b, bases) < 0:
                    return refused(Code.BLOCKED, "W5", base, f"would pass through {enemy.name}")
                if min(base.id, enemy.id) < 0:
                    continue  # Guns make no contact.
                there = replace(base, at=path[-1])
                if in_contact(state, there, enemy):
                    if self.limits.no_contact_rule:
                        gap = inches(there.gap(enemy))
                        problem = f"would end {gap} from {enemy.name}, and may not make contact"
                        return refused(Code.CONTACT, self.limits.no_contact_rule, base, problem)
                elif not state.board.terrain.walled(closest(enemy.at, a, b), enemy.at):
                    problem = f"would pass within 2in of {enemy.name}, and so must end in contact with it"
                    return refused(Code.CONTACT, "W16", base, problem)
        return None

    def _direction_fault(self, path: Path) -> Refusal | None:
        start, end, quarry = self.base.at, path[-1], self.limits.quarry
        if quarry and squared(end, quarry.at) >= squared(start, quarry.at):
            problem = f"must end its charge nearer to {quarry.name}: {_change(start, quarry, end, quarry)}"
            return refused(Code.BAD_CHARGE, "W32", self.base, problem)
        if self._enemy_figures:
            after = nearest(end, self._enemy_figures)
            # Revision 1 measures the start from whichever enemy was nearest to it.
            before = nearest(start, self._enemy_figures) if self.state.board.revision == 1 else after
            if squared(end, after.at) < squared(start, before.at):
                return restrained(
                    self.state, self.base, f"near the enemy: {_change(start, before, end, after)}"
                )
        return None


def _change(start: Point, before: Figure, end: Point, after: Figure) -> str:
    was, would = distance(start, before.at), distance(end, after.at)
    return f"{inches(was)} between centres would become {inches(would)}"
