"""Flat Monte Carlo search: a race between a few candidates, over guesses at what is hidden.

Every candidate is played out in the same guessed state and with the same dice, so luck cancels out of their
differences. All the arithmetic is in whole numbers, so every platform picks the same move.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from gnome_core.chance import Dice, QuickChance, SeededChance
from gnome_core.game import AnyGame, Lookahead
from gnome_core.values import Command, Value

_SEEDS = 2**32
_MIN_TO_DROP = 6
"""No candidate is dropped before it has this many samples, since fewer say little about the variance."""
_ERRORS_TO_DROP = 2
"""A candidate that trails the leader by this many standard errors gets no more playouts."""
_ERRORS_TO_SWITCH = 1
"""The first candidate is played unless another beats it by this many standard errors."""
_MAX_ALIKE = 12
"""A candidate that has matched the leader in this many samples is taken to be its equal, and dropped."""


def best_candidate(game: AnyGame, view: Value, lookahead: Lookahead, budget: int, rng: Dice) -> Command:
    """Simulates at most `budget` commands, and fewer if the race is decided early."""
    first = lookahead.candidates[0]
    simulator, guesses = _Simulator(game, lookahead, budget), QuickChance(rng.below(_SEEDS))
    results: dict[Command, list[int]] = {candidate: [] for candidate in lookahead.candidates}
    racing = list(results)
    with suppress(_BudgetSpent):
        while len(racing) > 1:
            state, key = game.resample(view, guesses), guesses.below(_SEEDS).to_bytes(4)
            # A sample counts only if the budget lasts for every candidate.
            for candidate, worth in [(each, simulator.playout(state, each, key)) for each in racing]:
                results[candidate].append(worth)
            leader = _leader(racing, results)
            racing = [each for each in racing if each == leader or _may_catch(results[each], results[leader])]
    leader = _leader(racing, results)
    return leader if _ahead(results[leader], results[first], _ERRORS_TO_SWITCH) else first


def _leader(racing: Iterable[Command], results: dict[Command, list[int]]) -> Command:
    return max(racing, key=lambda candidate: sum(results[candidate]))


def _may_catch(results: Sequence[int], leaders: Sequence[int]) -> bool:
    if len(results) >= _MAX_ALIKE and results == leaders:
        return False
    return len(results) < _MIN_TO_DROP or not _ahead(leaders, results, _ERRORS_TO_DROP)


def _ahead(ours: Sequence[int], theirs: Sequence[int], errors: int) -> bool:
    """Whether the mean lead, over the samples that both have, is above 0 by that many standard errors."""
    leads = [our - their for our, their in zip(ours, theirs, strict=False)]
    count, total, squares = len(leads), sum(leads), sum(lead * lead for lead in leads)
    return total > 0 and total**2 * (count - 1) >= errors**2 * (count * squares - total**2)


class _BudgetSpent(Exception):
    pass


class _Simulator:
    """Plays commands through the game's functions, and counts them."""

    def __init__(self, game: AnyGame, lookahead: Lookahead, budget: int) -> None:
        self._game = game
        self._lookahead = lookahead
        self._left = budget

    def playout(self, state: Any, candidate: Command, key: bytes) -> int:
        # Labelled streams give each roll the same faces, whatever was played before it.
        game, chance, before = self._game, SeededChance(key), self._left

        def play(state: Any, command: Command) -> Any:
            self._spend()
            question = game.prompt(state)
            assert question, "a playout stops at the end of the game"
            for event in game.decide(state, question.seat, command, chance):
                state = game.evolve(state, event)
            return state

        worth = self._lookahead.playout(state, candidate, play)
        if self._left == before:  # A playout that plays nothing must still cost, or the race never ends.
            self._spend()
        return worth

    def _spend(self) -> None:
        if not self._left:
            raise _BudgetSpent
        self._left -= 1
