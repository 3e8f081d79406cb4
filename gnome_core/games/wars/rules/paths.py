"""What a path costs, and whether it is legal (W2 to W5, W11, W16, W32, W33)."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import islice, pairwise

from msgspec.structs import replace

from gnome_core.games.wars.events import Move
from gnome_core.games.wars.refusals import Code, refused
from gnome_core.games.wars.rules.melee import in_contact
from gnome_core.games.wars.state import State
from gnome_core.games.wars.table.armies import BEAR_RADIUS
from gnome_core.games.wars.table.board import CONTACT
from gnome_core.games.wars.table.figures import Figure, around, nearest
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
    TRAMPLED,
    Barrier,
    Gait,
    Gaps,
    crossing,
    in_gap,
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
    leaderless: bool = False
    """If this is true, the figure has no officer and may not end nearer to the enemy (W11)."""
    quarry: Figure | None = None
    """A charge must end nearer to this figure."""


def _touched(state: State, base: Figure, path: Path) -> list[tuple[int, Point, Point, Barrier]]:
    """Lists each barrier that the path touches, after the index and the ends of its leg.

    The search stops once the path has more legs or crossings than are legal.
    """
    legs = enumerate(pairwise((base.at, *path[:MAX_LEGS])))
    found = ((leg, a, b, each) for leg, (a, b) in legs for each in state.board.terrain.touched(a, b))
    return list(islice(found, MAX_CROSSINGS + 1))


def _length(base: Figure, path: Path) -> Length:
    return sum(distance(a, b) for a, b in pairwise((base.at, *path)))


def measure(state: State, base: Figure, path: Path, gaps: Gaps) -> tuple[Length, Barrier | None, int]:
    """Returns the path's cost, the first barrier that the base cannot cross, and how many it touches."""
    costs, touched, blocker = CROSSING_COSTS[state.gait(base)], _touched(state, base, path), None
    highest: dict[tuple[int, Fraction | None], Length] = {}
    for leg, a, b, barrier in touched:
        cost = costs.get(barrier.kind)
        if cost == 0 or in_gap(barrier, a, b, gaps):
            continue
        if cost is None:
            blocker = blocker or barrier
        else:
            place = leg, first_touch(a, b, barrier.start, barrier.end) if len(touched) > 1 else None
            highest[place] = max(highest.get(place, 0), cost)
    return _length(base, path) + sum(highest.values()), blocker, len(touched)


def move_of(state: State, figure: Figure, path: Path, gaps: Gaps) -> Move:
    return Move(figure.id, figure.at, path, measure(state, figure, path, gaps)[0])


def trampled(state: State, figure: Figure, path: Path, gaps: Gaps) -> list[Point]:
    """Lists the gaps that the move opens in fences and shrubs (W33)."""
    if state.gait(figure) is not Gait.BEAR:
        return []
    return [
        crossing(barrier, a, b)
        for _, a, b, barrier in _touched(state, figure, path)
        if barrier.kind in TRAMPLED and not in_gap(barrier, a, b, gaps)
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
        self._enemy_figures = state.enemies(base.side) if limits.leaderless else []
        self._feared = nearest(base.at, self._enemy_figures) if self._enemy_figures else None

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
        return not (
            self._overlap_fault(path)
            or self._direction_fault(path)
            or self._contact_fault(path)
            or self._shape_fault(path)
            or self._terrain_fault(path)
        )

    def affords(self, path: Path) -> bool:
        """Returns whether the terrain and the allowance let the base go so far."""
        return not self._terrain_fault(path)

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
        if crossings > MAX_CROSSINGS:
            return refused(Code.BAD_PATH, "W44", self.base, f"would cross more than {MAX_CROSSINGS} barriers")
        if cost > (allowance := self.limits.allowance):
            extra = cost - _length(self.base, path)
            share = f", {inches(extra)} of it for barriers," if extra else ""
            problem = f"would move {inches(cost)}{share} and has {inches(allowance)}"
            return refused(
                Code.TOO_FAR, self.limits.rule, self.base, problem, measured=cost, allowed=allowance
            )
        return None

    def _overlap_fault(self, path: Path) -> Refusal | None:
        end, radius = path[-1], self.base.radius
        for other in around(end, radius + BEAR_RADIUS, self.others):
            if squared(end, other.at) < (radius + other.radius) ** 2:
                return refused(Code.OVERLAP, "W5", self.base, f"would end at {end}, overlapping {other.name}")
        return None

    def _contact_fault(self, path: Path) -> Refusal | None:
        base, state = self.base, self.state
        for a, b in pairwise((base.at, *path)):
            for enemy in self._hostile:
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
        if before := self._feared:
            was = squared(start, before.at)
            close = around(end, distance(start, before.at), self._enemy_figures)
            if nearer := [each for each in close if squared(end, each.at) < was]:
                change = _change(start, before, end, nearest(end, nearer))
                return refused(
                    Code.NO_OFFICER,
                    "W11",
                    self.base,
                    f"has no officer, and may not near the enemy: {change}",
                )
        return None


def _change(start: Point, before: Figure, end: Point, after: Figure) -> str:
    was, would = distance(start, before.at), distance(end, after.at)
    return f"{inches(was)} between centres would become {inches(would)}"
