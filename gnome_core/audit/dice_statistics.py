"""Compares a match's dice with what fair dice give. No rule depends on this, so it may use floats.

`gnomes explain --json` prints these values, so the names of their fields are public.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from gnome_core.audit.descriptions import rolls_in
from gnome_core.audit.explanation import DrawKind, RandomDraw, Shuffle, trace_entry
from gnome_core.engine.position import Position
from gnome_core.log.records import AnyEntry
from gnome_core.values import Roll, Seat, Value

_MIN_EXPECTED = 5
"""A chi-squared test is usually trusted only if every expected count is at least this."""


class Distribution(Value):
    """Counts how often each face came up, or how often a draw fell in each quarter of its range."""

    found: tuple[int, ...]
    expected: tuple[float, ...]
    p: float | None
    """The chi-squared probability that fair draws are at least this uneven, or None if there are too few."""


class TargetRolls(Value):
    """Counts the dice that had a number to reach, for one purpose, in answers to one seat's prompts."""

    seat: Seat | None
    purpose: str
    rolled: int
    reached: int
    expected: float


class DiceStatistics(Value):
    dice: dict[int, Distribution]
    """The key is the number of sides."""
    tests: tuple[TargetRolls, ...]
    shuffles: int
    picks: int
    draws: Distribution | None
    """The draws of all shuffles and picks. It is None if there were none."""


class DiceCounter:
    """Collects the statistics of a log. Add its verified entries in order."""

    def __init__(self) -> None:
        self._dice: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._other_draws: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._tests: dict[tuple[Seat | None, str], TargetRolls] = {}
        self._shuffles = self._picks = 0

    def add(self, before: Position, entry: AnyEntry) -> None:
        for each in trace_entry(before, entry)[1]:
            if isinstance(each, Shuffle):
                self._shuffles += 1
            for draw in each.draws if isinstance(each, Shuffle) else (each,):
                self._add_draw(draw)
        for roll in rolls_in(entry.events):
            self.add_roll(before.question.seat if before.question else None, roll)

    def statistics(self) -> DiceStatistics:
        dice = {
            sides: _distribution([seen[value] for value in range(sides)], [seen.total() / sides] * sides)
            for sides, seen in sorted(self._dice.items())
        }
        tests = sorted(self._tests.values(), key=lambda each: (each.purpose, each.seat or 0))
        return DiceStatistics(dice, tuple(tests), self._shuffles, self._picks, self._quarters())

    def _add_draw(self, draw: RandomDraw) -> None:
        if draw.use is DrawKind.PICK:
            self._picks += 1
        (self._dice if draw.use is DrawKind.DIE else self._other_draws)[draw.n][draw.value] += 1

    def add_roll(self, seat: Seat | None, roll: Roll) -> None:
        if roll.needed is None:
            return
        lowest_face = roll.needed - roll.modifier
        good_faces = min(roll.sides, max(0, roll.sides - lowest_face + 1))
        earlier = self._tests.get((seat, roll.purpose), TargetRolls(seat, roll.purpose, 0, 0, 0.0))
        self._tests[seat, roll.purpose] = TargetRolls(
            seat,
            roll.purpose,
            earlier.rolled + len(roll.faces),
            earlier.reached + sum(1 for face in roll.faces if face >= lowest_face),
            earlier.expected + len(roll.faces) * good_faces / roll.sides,
        )

    def _quarters(self) -> Distribution | None:
        found, expected = [0] * 4, [0.0] * 4
        for n, seen in self._other_draws.items():
            for value in range(n):
                found[4 * value // n] += seen[value]
                expected[4 * value // n] += seen.total() / n
        return _distribution(found, expected) if self._other_draws else None


def _distribution(found: Sequence[int], expected: Sequence[float]) -> Distribution:
    p = None
    if len(found) > 1 and min(expected) >= _MIN_EXPECTED:
        statistic = sum((seen - mean) ** 2 / mean for seen, mean in zip(found, expected, strict=True))
        p = chi_squared_tail(statistic, len(found) - 1)
    return Distribution(tuple(found), tuple(expected), p)


def chi_squared_tail(statistic: float, degrees: int) -> float:
    """Returns the probability of a statistic at least this large, by the finite series for whole degrees."""
    half, remainder = statistic / 2, degrees % 2
    if half == 0:
        return 1.0
    powers = (k + remainder / 2 for k in range(degrees // 2))
    series = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    if remainder:
        series += math.erfc(math.sqrt(half))
    return min(1.0, series)
