"""Plays whole battles: a few for the tests, and thousands for the benchmarks."""

from collections import Counter

import gnome_core as gnomes
from gnome_core.games.wars import GAME
from tests.core.games.wars.harness import ODDITIES, check_pieces
from tests.play import evolved, play_on

EVENT_KINDS = frozenset(GAME.schema.events.__args__)


SETUPS = [
    *({"scenario": name} for name in GAME.scenarios),
    {"scenario": "pitched", "seats": 4, "options": {"armies": ["swiss", "german"]}},
    {"scenario": ODDITIES, "seats": 3},
    {"scenario": "honey-farm", "options": {"armies": ["russian", "swiss"]}},
]


def random_battles(numbers):
    """A number picks the setup and the seed. Yields each battle's opening state and events.

    With more than two seats, seat 0 concedes at the twelfth prompt.
    """
    openings = [gnomes.new_match("wars", **setup).at(0).state for setup in SETUPS]
    for number in numbers:
        chance, opening = gnomes.QuickChance(number), openings[number % len(openings)]
        events = list(GAME.start(opening, chance))
        state = evolved(GAME, opening, events)
        for move in range(100_000):
            if not (question := GAME.prompt(state)):
                break
            if move == 11 and opening.seats > 2:
                happened = GAME.concede(state, 0)
            else:
                choices = GAME.choices(state)
                assert question.default in choices, f"battle {number} has no legal default"
                happened = GAME.decide(state, question.seat, choices[chance.below(len(choices))], chance)
            events += happened
            state = evolved(GAME, state, happened)
        check_pieces(state)
        assert GAME.outcome(state), f"battle {number} is stuck"
        yield opening, events


def greedy_wins(seat, matches):
    bots = ("greedy", "random") if seat == 0 else ("random", "greedy")
    played = (play_on(gnomes.new_match("wars", seed=f"duel/{seat}/{n}"), bots) for n in range(matches))
    return Counter(match.outcome.winners for match in played)[(seat,)]
