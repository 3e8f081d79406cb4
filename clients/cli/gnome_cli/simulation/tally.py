"""Counts wins, endings, lengths and a game's own statistics, seed by seed."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

from gnome_cli.simulation.estimates import Sample
from gnome_cli.simulation.matches import Result
from gnome_cli.simulation.plan import Lineup
from gnome_core.text.phrases import printable

BY_SEAT = "Wins by seat"
BY_TEAM = "Wins"
BY_BOT = "Wins by bot"
BY_SIDE = "Wins by side"
BY_ARMY = "Wins by army"
SCORES = "Mean score"
ENDINGS = "How matches end"
LENGTH = "Length of a match"


class Measure(NamedTuple):
    topic: str
    name: str
    is_share: bool = True


NO_WINNER = Measure(BY_SEAT, "no winner")
TEAM = Measure(BY_TEAM, "the team")


def seat_share(seat: int) -> Measure:
    return Measure(BY_SEAT, f"seat {seat}")


def seat_score(seat: int) -> Measure:
    return Measure(SCORES, f"seat {seat}", is_share=False)


Count = tuple[Measure, float, int | None]
"""A count and what it is out of. None stands for all the matches, even those that do not mention it."""


class Tally:
    """The totals of some matches. It keeps each seed's counts apart, which is what intervals need."""

    def __init__(self, cooperative: bool) -> None:
        self.cooperative = cooperative
        self.lengths = Counter[int]()
        self.endings = Counter[str]()
        self.wins = Counter[int]()
        """A shared win counts in full here, for each seat that shares it."""
        self.from_game: set[Measure] = set()
        self._matches = array("d")
        self._counts: dict[Measure, array[float]] = defaultdict(lambda: array("d"))
        self._out_of: dict[Measure, array[float]] = defaultdict(lambda: array("d"))

    @property
    def matches(self) -> int:
        return self.lengths.total()

    @property
    def entries(self) -> int:
        return sum(self.lengths.elements())

    def add_seed(self, played: Iterable[tuple[Lineup, Result]]) -> None:
        self._matches.append(0)
        for lineup, result in played:
            self._matches[-1] += 1
            self.lengths[result.entries] += 1
            self.endings[result.outcome.reason] += 1
            self.wins.update(result.outcome.winners)
            for count in self._common_counts(lineup, result):
                self._add(*count)
            for each in result.statistics:
                measure = Measure(printable(each.topic), printable(each.name), each.out_of is not None)
                self.from_game.add(measure)
                self._add(measure, each.count, each.out_of)

    def measures(self) -> list[Measure]:
        return list(self._counts)

    def sample(self, measure: Measure) -> Sample | None:
        """Returns None if there was nothing to count, as with the causes of losses when none was lost."""
        if measure not in self._counts and measure.topic != ENDINGS:
            return None
        out_of = self._padded(self._out_of[measure]) if measure in self._out_of else self._matches
        return Sample(self._padded(self._counts[measure]), out_of) if any(out_of) else None

    def _add(self, measure: Measure, count: float, out_of: int | None) -> None:
        self._padded(self._counts[measure])[-1] += count
        if out_of is not None:
            self._padded(self._out_of[measure])[-1] += out_of

    def _padded(self, column: "array[float]") -> "array[float]":
        column.extend(repeat(0, len(self._matches) - len(column)))
        return column

    def _common_counts(self, lineup: Lineup, result: Result) -> Iterator[Count]:
        outcome = result.outcome
        if self.cooperative:
            yield TEAM, 1 if outcome.winners else 0, None
        else:
            yield from _wins(lineup, outcome.winners)
        for seat, score in enumerate(outcome.scores):
            yield seat_score(seat), score, None
        yield Measure(ENDINGS, printable(outcome.reason)), 1, None
        yield Measure(LENGTH, "entries", is_share=False), result.entries, None


def _wins(lineup: Lineup, winners: tuple[int, ...]) -> Iterator[Count]:
    """A shared win is split among its winners."""
    shares = [1 / len(winners) if seat in winners else 0 for seat in range(len(lineup.bots))]
    for seat, share in enumerate(shares):
        yield seat_share(seat), share, None
    yield NO_WINNER, 0 if winners else 1, None
    for bot, share in zip(lineup.bots, shares, strict=True):
        yield Measure(BY_BOT, bot), share, 1
    for side, army in enumerate(lineup.armies):
        share = sum(shares[side :: len(lineup.armies)])
        yield Measure(BY_SIDE, f"side {side}"), share, None
        yield Measure(BY_ARMY, army), share, 1
