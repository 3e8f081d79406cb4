import os
import subprocess
import sys
from collections import Counter

import pytest

import gnome_core as gnomes
from gnome_core.bots.builtin import MAX_TIMES_DEFAULT, BotInput, find_bot, search
from gnome_core.game import Lookahead
from gnome_core.testing.samples import some
from gnome_core.values import Question
from tests.core.games.test_harness import TABLES, moments_of
from tests.play import play_on

pytestmark = pytest.mark.slow

every_game = pytest.mark.parametrize("id", gnomes.GAME_IDS)


class Counted:
    """A game that counts the calls of its functions."""

    def __init__(self, game):
        self.game, self.calls = game, Counter()

    def __getattr__(self, name):
        self.calls[name] += 1
        return getattr(self.game, name)


class Wager:
    """A game of one move. A bet pays what its function makes of a hidden number and a die, both below 100."""

    def __init__(self, budget=400, **bets):
        self.budget, self.bets, self.played = budget, bets, Counter()

    def lookahead(self, view, choices, rng):
        return Lookahead(choices, lambda state, bet, play: play(state, bet), self.budget)

    def resample(self, view, rng):
        return rng.below(100)

    def prompt(self, state):
        return Question(0, "bet", "", None)

    def decide(self, hidden, seat, bet, chance):
        self.played[bet] += 1
        return [self.bets[bet](hidden, chance.stream("die").below(100))]

    def evolve(self, state, payment):
        return payment

    def answer(self, seed=0, budget=None):
        return search(self, BotInput(None, list(self.bets), None), gnomes.QuickChance(seed), budget)


def turn_of(match):
    return BotInput(match.view(match.prompt.seat), match.choices, match.prompt.default)


def test_a_small_edge_is_found_despite_noise_because_candidates_share_their_dice():
    wager = Wager(first=lambda hidden, die: hidden + die, better=lambda hidden, die: hidden + die + 1)
    assert {wager.answer(seed, budget=4) for seed in range(30)} == {"better"}


def test_the_best_mean_wins_and_hopeless_candidates_are_dropped():
    wager = Wager(
        first=lambda hidden, die: 40, hopeless=lambda hidden, die: -500, risky=lambda hidden, die: hidden
    )
    assert [wager.answer(seed) for seed in range(20)].count("risky") >= 18
    assert wager.played["hopeless"] == 20 * 6


def test_the_first_candidate_stays_unless_another_is_clearly_better():
    """Taking the higher mean would switch half the time. One standard error is passed 16% of the time."""
    wager = Wager(first=lambda hidden, die: hidden, equal=lambda hidden, die: die)
    assert 15 <= [wager.answer(seed, budget=20) for seed in range(200)].count("equal") <= 55


def test_candidates_that_never_differ_end_the_search_early():
    wager = Wager(first=lambda hidden, die: die, same=lambda hidden, die: die)
    assert (wager.answer(), wager.played.total()) == ("first", 24)


@pytest.mark.parametrize(("budget", "spent"), [(None, 20), (7, 7), (100_000, MAX_TIMES_DEFAULT * 20)])
def test_a_search_with_no_clear_winner_spends_exactly_its_budget(budget, spent):
    wager = Wager(20, first=lambda hidden, die: 0, other=lambda hidden, die: (-1) ** wager.played["other"])
    wager.answer(budget=budget)
    assert wager.played.total() == spent


@pytest.mark.parametrize(("id", "table"), TABLES)
def test_search_answers_legally_within_its_budget(id, table):
    game = Counted(gnomes.find_game(id))
    for match in [*some(moments_of(id, table, "a")[:-1], 10), *moments_of(id, table, "a")[-5:-1]]:
        for budget in (1, 40):
            before = game.calls["decide"]
            command = find_bot(f"search:{budget}")(game, turn_of(match), gnomes.QuickChance(1))
            assert match.validate(match.prompt.seat, command) is None
            assert game.calls["decide"] - before <= budget
    assert game.calls["resample"]
    assert game.calls["decide"]


@every_game
def test_the_same_match_is_played_in_another_process(id):
    program = f"""
import gnome_core as gnomes
from tests.play import play_on
print(play_on(gnomes.new_match({id!r}, seed=5), "search", until=12).hash)
"""
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=environment)
    assert ran.stdout.strip() == play_on(gnomes.new_match(id, seed=5), "search", until=12).hash, ran.stderr


def test_in_sweet_search_outscores_greedy_in_the_same_seat():
    """This only guards against a broken playout. `make bench ONLY=search` measures the strength."""

    def lead(bot, seed):
        match = gnomes.new_match("sweet", seed=seed, options={"deals": 1})
        ours, *others = play_on(match, [bot, "greedy", "greedy"]).outcome.scores
        return 2 * ours - sum(others)

    assert sum(lead("search:400", seed) - lead("greedy", seed) for seed in range(30)) > 0
