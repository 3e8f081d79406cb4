"""Runs each of the harness's checks on every revision of every built-in game.

A game's tests folder has a `harness.py` with `TABLES` (arguments for `new_match`, by name) and
`check_pieces(state)`, which asserts that nothing was lost or doubled.
"""

from functools import cache
from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core.games import revisions
from gnome_core.testing.checks import CHECKS
from gnome_core.testing.samples import play_sample
from tests.play import play_on

KITS = {id: import_module(f"tests.core.games.{id}.harness") for id in gnomes.GAME_IDS}
TABLES = [(id, name) for id, kit in KITS.items() for name in kit.TABLES]
TABLES_BY_REVISION = [
    (id, rules, name)
    for id, name in TABLES
    for rules in revisions(id)
    if KITS[id].TABLES[name].get("rules", rules) == rules
]

every_game = pytest.mark.parametrize("id", gnomes.GAME_IDS)


@cache
def sample_of(id, rules, table, seed):
    setup = {key: value for key, value in KITS[id].TABLES[table].items() if key != "rules"}
    return play_sample(gnomes.find_game(id, rules), setup, seed, KITS[id].check_pieces)


def moments_of(id, table, seed):
    """One match of the newest revision, after each of its moves."""
    return sample_of(id, revisions(id)[-1], table, seed).moments


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("seed", "ab")
@pytest.mark.parametrize(("id", "rules", "table"), TABLES_BY_REVISION)
def test_each_check_passes_and_finds_cases_to_examine(id, rules, table, seed, check):
    assert check(sample_of(id, rules, table, seed)) > 0


@every_game
@pytest.mark.parametrize("bot", ["passive", "random", "greedy"])
def test_each_bot_plays_a_whole_match(id, bot):
    assert gnomes.verify(play_on(gnomes.new_match(id, seed=bot), bot).export()).valid


@every_game
@given(data=st.data())
def test_any_text_is_parsed_or_refused(id, data):
    match = data.draw(st.sampled_from(moments_of(id, next(iter(KITS[id].TABLES)), "a")[:-1]))
    tokens = match.game.notation(data.draw(st.sampled_from(match.choices))).split()
    noise = st.sampled_from([*tokens, "-1", "0", "9" * 5000, "1e9", "²", "٣", "nan", "-", ";"]) | st.text(
        max_size=4
    )
    for _ in range(data.draw(st.integers(1, 3))):
        place = data.draw(st.integers(0, len(tokens)))
        tokens[place : place + data.draw(st.integers(0, 1))] = data.draw(st.lists(noise, max_size=1))
    refusal = match.validate(match.prompt.seat, " ".join(tokens))
    if refusal is None:
        assert match.submit(match.prompt.seat, " ".join(tokens)).seq > match.seq
    else:
        assert refusal.message.isprintable()
        assert len(refusal.message) < 500
        with pytest.raises(gnomes.Refusal) as raised:
            match.submit(match.prompt.seat, " ".join(tokens))
        assert raised.value.message == refusal.message
