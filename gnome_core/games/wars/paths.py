"""What a path costs, and whether it is legal (W2 to W5, W11, W16, W32, W33)."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise

from msgspec.structs import replace

from gnome_core.games.wars.armies import BEAR_RADIUS
from gnome_core.games.wars.events import Move
from gnome_core.games.wars.faults import Fault, fault
from gnome_core.games.wars.geometry import (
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
from gnome_core.games.wars.melee import CONTACT, in_contact
from gnome_core.games.wars.state import Figure, State, around, nearest
from gnome_core.games.wars.terrain import TOLLS, TRAMPLED, Barrier, Gait, crossing
from gnome_core.refusal import Refusal
from gnome_core.values import Value

MOST_LEGS = 8


class Limits(Value):
    """What the rules ask of one move, besides keeping to the terrain."""

    allowance: Length
    rule: str
    """The rule that sets the allowance."""
    shun: str = ""
    """The rule that forbids contact, if any."""
    leaderless: bool = False
    """W11."""
    quarry: Figure | None = None
    """In a charge, whom it must end nearer to."""


def measure(state: State, base: Figure, path: Path) -> tuple[Length, Barrier | None]:
    """The cost, and the first barrier that the base cannot cross."""
    tolls, cost, blocker = TOLLS[state.gait(base)], 0, None
    for a, b in pairwise((base.at, *path)):
        cost += distance(a, b)
        crossed = state.board.terrain.crossed(a, b, state.gaps)
        dearest: dict[Fraction | None, Length] = {}
        for barrier in crossed:
            if barrier.kind not in tolls:
                blocker = blocker or barrier
                continue
            place = first_touch(a, b, barrier.start, barrier.end) if len(crossed) > 1 else None
            dearest[place] = max(dearest.get(place, 0), tolls[barrier.kind])
        cost += sum(dearest.values())
    return cost, blocker


def move_of(state: State, figure: Figure, path: Path) -> Move:
    return Move(figure.id, figure.at, path, measure(state, figure, path)[0])


def trampled(state: State, figure: Figure, path: Path) -> list[Point]:
    """The gaps that the move leaves (W33)."""
    if state.gait(figure) is not Gait.BEAR:
        return []
    return [
        crossing(barrier, a, b)
        for a, b in pairwise((figure.at, *path))
        for barrier in state.board.terrain.crossed(a, b, state.gaps)
        if barrier.kind in TRAMPLED
    ]


class Walker:
    """Judges paths for one base, among the other bases as they will stand when it has moved."""

    def __init__(self, state: State, base: Figure, limits: Limits, bases: Iterable[Figure]) -> None:
        self.state, self.base, self.limits = state, base, limits
        reach = limits.allowance + CONTACT + base.radius + BEAR_RADIUS
        self.others = [each for each in around(base.at, reach, bases) if each.id != base.id]
        self._hostile = [each for each in self.others if each.side != base.side]
        self._feared = state.enemies(base.side) if limits.leaderless else []

    def fault(self, path: Path) -> Refusal | None:
        """The path must not be empty."""
        return (
            self._shape(path)
            or self._ground(path)
            or self._room(path)
            or self._enemies(path)
            or self._heading(path)
        )

    def _shape(self, path: Path) -> Refusal | None:
        base, board = self.base, self.state.board
        if len(path) > MOST_LEGS:
            return fault(
                Fault.BAD_PATH, "W2", base, f"has a path of {len(path)} legs, and may have {MOST_LEGS}"
            )
        for a, b in pairwise((base.at, *path)):
            if a == b:
                return fault(Fault.BAD_PATH, "W44", base, f"has a leg that starts and ends at {b}")
            if not board.holds(b, base.radius):
                return fault(Fault.OFF_TABLE, "W5", base, f"would not be wholly on the table at {b}")
            if under := board.terrain.crossed(b, b):
                return fault(Fault.BAD_PATH, "W5", base, f"would end a leg on a {under[0].kind.noun} at {b}")
        return None

    def _ground(self, path: Path) -> Refusal | None:
        cost, blocker = measure(self.state, self.base, path)
        if blocker:
            problem = f"cannot cross the {blocker.kind.noun} from {blocker.start} to {blocker.end}"
            return fault(Fault.BLOCKED, "W3", self.base, problem)
        if cost > (allowance := self.limits.allowance):
            problem = f"would move {inches(cost)} and has {inches(allowance)}"
            return fault(
                Fault.TOO_FAR, self.limits.rule, self.base, problem, measured=cost, allowed=allowance
            )
        return None

    def _room(self, path: Path) -> Refusal | None:
        end, radius = path[-1], self.base.radius
        for other in around(end, radius + BEAR_RADIUS, self.others):
            if squared(end, other.at) < (radius + other.radius) ** 2:
                return fault(Fault.OVERLAP, "W5", self.base, f"would end at {end}, overlapping {other.name}")
        return None

    def _enemies(self, path: Path) -> Refusal | None:
        base, state = self.base, self.state
        for a, b in pairwise((base.at, *path)):
            for enemy in self._hostile:
                bases = base.radius + enemy.radius
                if clearance(enemy.at, a, b, bases + CONTACT) > 0:
                    continue
                if clearance(enemy.at, a, b, bases) < 0:
                    return fault(Fault.BLOCKED, "W5", base, f"would pass through {enemy.name}")
                if min(base.id, enemy.id) < 0:
                    continue  # Guns make no contact.
                there = replace(base, at=path[-1])
                if in_contact(state, there, enemy):
                    if self.limits.shun:
                        gap = inches(there.gap(enemy))
                        problem = f"would end {gap} from {enemy.name}, and may not make contact"
                        return fault(Fault.CONTACT, self.limits.shun, base, problem)
                elif not state.board.terrain.walled(closest(enemy.at, a, b), enemy.at):
                    problem = f"would pass within 2in of {enemy.name}, and so must end in contact with it"
                    return fault(Fault.CONTACT, "W16", base, problem)
        return None

    def _heading(self, path: Path) -> Refusal | None:
        start, end, quarry = self.base.at, path[-1], self.limits.quarry
        if quarry and squared(end, quarry.at) >= squared(start, quarry.at):
            problem = f"must end its charge nearer to {quarry.name}: {_change(start, quarry, end, quarry)}"
            return fault(Fault.BAD_CHARGE, "W32", self.base, problem)
        if self._feared:
            before, after = nearest(start, self._feared), nearest(end, self._feared)
            if squared(end, after.at) < squared(start, before.at):
                problem = f"has no officer, and may not near the enemy: {_change(start, before, end, after)}"
                return fault(Fault.NO_OFFICER, "W11", self.base, problem)
        return None


def _change(start: Point, before: Figure, end: Point, after: Figure) -> str:
    was, would = distance(start, before.at), distance(end, after.at)
    return f"{inches(was)} between centres would become {inches(would)}"
