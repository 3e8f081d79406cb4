from pathlib import Path

import pytest

import gnome_core as gnomes
from gnome_core.games.awakens import GAME, EndTurn, Keep
from gnome_core.games.awakens import events as e
from tests.core.games.awakens.table import IN, OUT, after, events, moves, table
from tests.play import play_on


def test_a21_a22_the_last_breach_loses_at_once_and_picnics_of_that_round_score():
    state = table(monsters="b0 a1 a2", picnics="a0", round=3, content=4)
    assert moves(state, IN, 1, IN, 1) == [(1, "a0", "picnic"), (2, "gnomoha", "gnomoha")]
    assert GAME.outcome(after(state, "end", IN, 1, IN, 1)) == gnomes.Outcome((1, 1), (25, 25), (), "breached")


def test_a21_a22_the_last_round_wins_once_its_monsters_have_moved():
    state = table(monsters="a0", round=8, content=4)
    assert list(map(type, events(state, "end", OUT, 1)[-2:])) == [e.MonsterMoved, e.TownSaved]
    assert GAME.outcome(after(state, "end", OUT, 1)) == gnomes.Outcome((1, 1), (84, 84), (0, 1), "survived")
    assert GAME.outcome(after(state, "end", IN, 1)) == gnomes.Outcome((1, 1), (74, 74), (), "breached")


def test_a21_an_earlier_breach_only_removes_the_monster():
    state = after(table(monsters="a0", options={"difficulty": "easy"}), "end", IN, 1)
    assert (GAME.outcome(state), state.breaches, state.board.monster(1)) == (None, 1, None)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, (1, 10, 2)),
        ({"difficulty": "easy"}, (2, 10, 2)),
        ({"difficulty": "hard"}, (1, 12, 4)),
        ({"difficulty": "easy", "breaches": 1}, (1, 10, 2)),
        ({"difficulty": "hard", "rounds": 3, "arrow_die": ["in", "clockwise"]}, (1, 3, 1)),
    ],
)
def test_a23_difficulty_is_a_preset_that_options_override(options, expected):
    chosen = gnomes.new_match("awakens", 3, options=options).header.options
    assert (chosen.breaches, chosen.rounds, chosen.arrow_die.count("in")) == expected


def test_a24_the_defaults_keep_the_hand_and_end_the_turn():
    match = gnomes.new_match("awakens", seed=1)
    assert (match.prompt.default, match.time_out().prompt.default) == (Keep(), EndTurn())


def test_a24_a25_a_seat_that_resigns_plays_the_defaults_and_shares_the_result():
    start = gnomes.new_match("awakens", seed=1, options={"breaches": 100})
    match = play_on(start.resign(0), "greedy")
    assert match.view().seats[0].hand == start.view().seats[0].hand
    assert (match.outcome.ranks, match.outcome.winners) == ((1, 1), (0, 1))


@pytest.mark.parametrize("name", ["survived", "breached", "breached-after-resigning"])
def test_a_recorded_log_of_each_ending_still_verifies(name):
    log = (Path(__file__).parent / "logs" / f"{name}.jsonl").read_bytes()
    assert gnomes.verify(log).valid
    assert gnomes.load(log).outcome.reason == name.split("-")[0]
