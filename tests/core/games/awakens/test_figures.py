"""Whole matches, against figures that were worked out from the rules by other code.

These are small seeded samples. `make bench ONLY=awakens` measures the same on large ones.
"""

from statistics import fmean

import pytest

import gnome_core as gnomes
from tests.core.games.awakens.figures import greedy, outcomes, passive, percent_won
from tests.play import play_on


@pytest.mark.slow
def test_two_passive_seats_score_what_another_simulation_found():
    """The scores' standard deviation is 18, so 0.8 is three standard errors."""
    assert fmean(outcome.scores[0] for outcome in outcomes(passive, 2, 5000)) == pytest.approx(20.25, abs=0.8)


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "matches"), [(2, 100), (3, 60), (4, 40)])
def test_greedy_wins_more_often_than_not_on_normal(seats, matches):
    assert 50 <= percent_won(outcomes(greedy, seats, matches)) <= 70


def test_greedy_plays_all_four_colours():
    match = play_on(gnomes.new_match("awakens", 3, seed=1, options={"breaches": 9}), "greedy")
    played = [entry.command for entry in match.entries() if hasattr(entry.command, "card")]
    assert {command.card.colour for command in played if match.game.group(command) != "discard"} == (
        {"yellow", "blue", "green", "pink"}
    )
