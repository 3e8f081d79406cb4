"""Plays whole battles: a few for the tests, and thousands for the benchmarks."""

from collections import Counter

import gnome_core as gnomes
from gnome_core.games.wars import GAME
from tests.core.games.wars.harness import check_pieces
from tests.play import evolved, play_on, playout

EVENT_KINDS = frozenset(GAME.schema.events.__args__)


def random_battles(numbers):
    """A number picks the scenario and the seed. Yields each battle's opening state and events."""
    openings = [gnomes.new_match("wars", scenario=name).at(0).state for name in GAME.scenarios]
    for number in numbers:
        chance, opening = gnomes.QuickChance(number), openings[number % len(openings)]
        events = list(GAME.start(opening, chance))
        for state, _, _, happened in playout(GAME, evolved(GAME, opening, events), chance):
            events += happened
            assert len(events) < 100_000, f"battle {number} does not end"
            last = state, happened
        final = evolved(GAME, *last)
        check_pieces(final)
        assert GAME.outcome(final), f"battle {number} is stuck"
        yield opening, events


def greedy_wins(seat, matches):
    bots = ("greedy", "random") if seat == 0 else ("random", "greedy")
    played = (play_on(gnomes.new_match("wars", seed=f"duel/{seat}/{n}"), bots) for n in range(matches))
    return Counter(match.outcome.winners for match in played)[(seat,)]
