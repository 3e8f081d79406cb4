"""A whole match's dice against what fair dice give. No rule depends on this, so it may use floats."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from gnome_core.audit.descriptions import rolls_in
from gnome_core.audit.explanation import Draw, Shuffle, Use, traced
from gnome_core.engine.position import Position
from gnome_core.log.records import AnyEntry
from gnome_core.values import Roll, Seat, Value

_MIN_EXPECTED = 5
"""The usual floor for a chi-squared test."""


class Spread(Value):
    """How often each face came up, or each quarter of a draw's range."""

    found: tuple[int, ...]
    expected: tuple[float, ...]
    p: float | None
    """How often fair draws are at least this uneven, by chi-squared. None if there are too few to say."""


class Tests(Value):
    """The dice that had a number to reach, for one purpose, in the entries that answer one seat's prompts."""

    seat: Seat | None
    purpose: str
    rolled: int
    reached: int
    expected: float


class Luck(Value):
    dice: dict[int, Spread]
    """By number of sides."""
    tests: tuple[Tests, ...]
    shuffles: int
    picks: int
    draws: Spread | None
    """Those of the shuffles and the picks."""


class Tally:
    """Takes a log's sound entries in turn."""

    def __init__(self) -> None:
        self._dice: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._others: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._tests: dict[tuple[Seat | None, str], Tests] = {}
        self._shuffles = self._picks = 0

    def add(self, before: Position, entry: AnyEntry) -> None:
        for each in traced(before, entry)[1]:
            self._shuffles += isinstance(each, Shuffle)
            for draw in each.draws if isinstance(each, Shuffle) else (each,):
                self._add_draw(draw)
        for roll in rolls_in(entry.events):
            self.add_roll(before.question.seat if before.question else None, roll)

    def luck(self) -> Luck:
        dice = {
            sides: _spread([seen[value] for value in range(sides)], [seen.total() / sides] * sides)
            for sides, seen in sorted(self._dice.items())
        }
        tests = sorted(self._tests.values(), key=lambda each: (each.purpose, each.seat or 0))
        return Luck(dice, tuple(tests), self._shuffles, self._picks, self._quarters())

    def _add_draw(self, draw: Draw) -> None:
        self._picks += draw.use is Use.PICK
        (self._dice if draw.use is Use.DIE else self._others)[draw.n][draw.value] += 1

    def add_roll(self, seat: Seat | None, roll: Roll) -> None:
        if roll.needed is None:
            return
        least = roll.needed - roll.modifier
        good_faces = min(roll.sides, max(0, roll.sides - least + 1))
        past = self._tests.get((seat, roll.purpose), Tests(seat, roll.purpose, 0, 0, 0.0))
        self._tests[seat, roll.purpose] = Tests(
            seat,
            roll.purpose,
            past.rolled + len(roll.faces),
            past.reached + sum(face >= least for face in roll.faces),
            past.expected + len(roll.faces) * good_faces / roll.sides,
        )

    def _quarters(self) -> Spread | None:
        found, expected = [0] * 4, [0.0] * 4
        for n, seen in self._others.items():
            for value in range(n):
                found[4 * value // n] += seen[value]
                expected[4 * value // n] += seen.total() / n
        return _spread(found, expected) if self._others else None


def _spread(found: Sequence[int], expected: Sequence[float]) -> Spread:
    p = None
    if len(found) > 1 and min(expected) >= _MIN_EXPECTED:
        statistic = sum((seen - due) ** 2 / due for seen, due in zip(found, expected, strict=True))
        p = chi_squared_tail(statistic, len(found) - 1)
    return Spread(tuple(found), tuple(expected), p)


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least this large. For whole degrees of freedom the series is finite."""
    half, odd = statistic / 2, freedom % 2
    if half == 0:
        return 1.0
    powers = (k + odd / 2 for k in range(freedom // 2))
    series = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, series + odd * math.erfc(math.sqrt(half)))
