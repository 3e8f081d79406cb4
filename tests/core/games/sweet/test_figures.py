"""Compares the statistics of whole matches with those that other code worked out from the rules."""

from collections import Counter

import pytest

import gnome_core as gnomes
from gnome_core.games.sweet import GAME, Options
from gnome_core.games.sweet import events as e
from tests.play import evolved, play_on

pytestmark = pytest.mark.slow


def eager_match(seed, blockers):
    """Four seats draw, lay their best whenever they can, and keep a card; `blockers` also always block."""
    chance, state, seen = gnomes.QuickChance(seed), GAME.initial(Options(), 4), []
    events = GAME.start(state, chance)
    while question := GAME.prompt(state := evolved(GAME, state, events)):
        eager = GAME.choices(state)[1:]
        if (
            question.kind == "open"
            or not eager
            or (question.kind == "block" and question.seat not in blockers)
        ):
            command = question.default
        elif question.kind == "lay":
            command = max(eager, key=lambda lay: state.options.points.of(lay.declaration))
        else:
            command = eager[chance.below(len(eager))]
        seen += (events := GAME.decide(state, question.seat, command, chance))
    return GAME.outcome(state), seen


def test_four_seats_that_always_block_stop_nearly_everything():
    events = [event for seed in range(40) for event in eager_match(seed, range(4))[1]]
    count = Counter(map(type, events))
    assert 0.92 < count[e.CombinationBlocked] / count[e.CombinationLaid] < 0.96
    assert sum(event.closer is not None for event in events if isinstance(event, e.DealEnded)) <= 1


def test_a_lone_blocker_hardly_ever_wins():
    assert sum(0 in eager_match(seed, {0})[0].winners for seed in range(150)) < 15


def test_greedy_beats_random_from_every_seat():
    for seat in range(3):
        bots = ["greedy" if each == seat else "random" for each in range(3)]
        played = [play_on(gnomes.new_match("sweet", seed=seed), bots) for seed in range(10)]
        assert sum(match.outcome.winners == (seat,) for match in played) >= 9
