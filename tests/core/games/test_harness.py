"""What must hold for every registered game, under seeded random play.

A game's tests folder has a `harness.py` with `TABLES` (arguments for `new_match`, by name) and
`check_pieces(state)`, which asserts that nothing was lost or doubled.
"""

import ast
import re
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core.bots.builtin import BOTS
from gnome_core.chance import SeededChance
from gnome_core.engine.referee import advance
from gnome_core.text.rulebook import rules_in
from tests.play import evolved, play_on

KITS = {id: import_module(f"tests.core.games.{id}.harness") for id in gnomes.GAME_IDS}
TABLES = [(id, name) for id, kit in KITS.items() for name in kit.TABLES]
MAX_ENTRIES = 20_000

every_game = pytest.mark.parametrize("id", gnomes.GAME_IDS)


@cache
def moments_of(id, table, seed):
    moments = [gnomes.new_match(id, seed=seed, **KITS[id].TABLES[table])]
    while (match := moments[-1]).prompt:
        assert match.seq < MAX_ENTRIES, "the match does not end"
        # Some greedy moves lead into corners that random play hardly reaches.
        moments.append(
            match.submit(match.prompt.seat, match.suggest("random" if match.seq % 4 else "greedy"))
        )
    return moments


@pytest.fixture(params=[(*table, seed) for table in TABLES for seed in "ab"], ids="-".join)
def moments(request):
    """One match, after each of its commands."""
    return moments_of(*request.param)


def some(items, count):
    return items if len(items) <= count else Random(len(items)).sample(list(items), count)


def viewers(match):
    return (None, *range(match.header.seats))


def rule_ids(game):
    return {rule.id for rule in rules_in(game.rulebook)}


def test_the_match_ends_with_a_sound_outcome(moments):
    last = moments[-1]
    outcome = last.outcome
    assert all(match.outcome is None for match in moments[:-1])
    assert len(outcome.ranks) == len(outcome.scores) == last.header.seats
    assert outcome.ranks == tuple(1 + sum(other < rank for other in outcome.ranks) for rank in outcome.ranks)
    assert all(outcome.ranks[seat] == 1 for seat in outcome.winners)
    assert not last.game.choices(last.state)


def test_pieces_are_conserved(moments):
    for match in moments:
        KITS[match.game.id].check_pieces(match.state)


def test_listed_choices_are_distinct_and_accepted_from_the_prompted_seat_alone(moments):
    for match in some(moments[:-1], 60):
        assert match.prompt.default in match.choices
        assert len(set(match.choices)) == len(match.choices)
        for command in some(match.choices, 6):
            assert match.submit(match.prompt.seat, command).seq > match.seq
        for seat in set(range(match.header.seats)) - {match.prompt.seat}:
            assert match.validate(seat, match.choices[0]).code == "NOT_YOUR_TURN"
            with pytest.raises(gnomes.Refusal):
                match.game.check(match.state, seat, match.choices[0])


def test_other_commands_are_refused_by_a_rule_and_change_nothing(moments):
    pool = list(dict.fromkeys(command for match in some(moments, 60) for command in some(match.choices, 8)))
    refused = 0
    for match in some(moments[:-1], 30):
        before, rules = match.save(), rule_ids(match.game)
        for command in set(some(pool, 60)) - set(match.choices):
            refusal = match.validate(match.prompt.seat, command)
            if refusal is None and not match.game.choices_complete:
                KITS[match.game.id].check_pieces(match.submit(match.prompt.seat, command).state)
                continue
            assert refusal is not None, f"{command} is legal but not listed"
            assert refusal.rule in rules
            with pytest.raises(gnomes.Refusal, match=re.escape(refusal.message)):
                match.submit(match.prompt.seat, command)
            refused += 1
        assert match.save() == before
    assert refused


def test_notation_round_trips_however_it_is_typed(moments):
    game = moments[0].game
    for command in {command for match in some(moments, 40) for command in some(match.choices, 20)}:
        text = game.notation(command)
        assert text.isprintable()
        assert game.parse(text) == game.parse(f"  {text.upper().replace(' ', '  ')}\r\n") == command
        assert game.group(command)


def test_save_and_load_give_an_equal_match(moments):
    for match in [*some(moments, 2), moments[-1]]:
        loaded = gnomes.load(match.save())
        assert loaded == match
        assert (loaded.state, loaded.prompt, loaded.save()) == (match.state, match.prompt, match.save())
    assert gnomes.verify(moments[-1].export()).valid


def test_replay_equals_live_state(moments):
    for match in [*some(moments, 5), moments[-2]]:
        replayed = moments[-1].at(match.seq)
        assert (replayed, replayed.state, replayed.prompt) == (match, match.state, match.prompt)


def test_twin_states_look_the_same_to_whoever_may_not_know_their_difference(moments):
    game, compared = moments[0].game, 0
    for match, following in some(list(pairwise(moments)), 40):
        seat, command = match.prompt.seat, following.entries(match.seq)[0].command
        for viewer in viewers(match):
            twin = game.resample(match.view(viewer), gnomes.QuickChance(match.seq))
            KITS[game.id].check_pieces(twin)
            assert game.view(twin, viewer) == match.view(viewer)
            assert game.prompt(twin).seat == seat
            if viewer == seat:
                assert list(game.choices(twin)) == list(match.choices)
            elif command in game.choices(twin):
                ours, theirs = (
                    seen_after(game, state, seat, command, viewer) for state in (match.state, twin)
                )
                compared += ours[0] == theirs[0]
                assert ours[0] != theirs[0] or ours == theirs, "the events tell more than the view"
    assert compared


def seen_after(game, state, seat, command, viewer):
    events = game.decide(state, seat, command, SeededChance(b"twin"))
    after = evolved(game, state, events)
    question = game.prompt(after)
    return (
        game.view(after, viewer),
        [game.show(event, viewer) for event in events],
        question and question.seat,
    )


def test_no_chance_label_is_reused_and_chance_counts_as_revealing(moments):
    last, used = moments[-1], []

    class Watched(SeededChance):
        def stream(self, label):
            if label not in self.streams:
                used.append(label)
            return super().stream(label)

    position = last.at(0)._position
    for entry in last.entries():
        before = len(used)
        position = advance(position, entry.by, entry.command, chance=Watched).position
        assert entry.revealed or len(used) == before
    assert used
    assert len(set(used)) == len(used)


def test_everything_can_be_told_and_drawn_in_80_columns(moments):
    last = moments[-1]
    for viewer in viewers(last):
        assert all(line.isprintable() and line.endswith((".", "!")) for line in last.narrate(viewer))
    for match in [last.at(0), *some(moments, 8), last]:
        for viewer in viewers(match):
            plain = match.game.render(match.view(viewer), ["W" * 64] * match.header.seats, False)
            assert "\x1b" not in plain
            assert max(map(len, plain.splitlines())) <= 80
            assert re.sub(r"\x1b\[[0-9;]*m", "", match.render(viewer, colour=True)) == match.render(viewer)


def test_any_seat_can_resign_at_any_time_and_the_match_still_ends(moments):
    for match in some(moments[:-1], 3):
        seat = match.seq % match.header.seats
        resigned = match.resign(seat)
        if resigned.prompt and seat != match.prompt.seat:
            assert resigned.prompt == match.prompt
        assert gnomes.verify(play_on(resigned, "passive").export()).valid


@every_game
@pytest.mark.parametrize("bot", sorted(set(BOTS) & {"passive", "random", "greedy"}))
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


@every_game
def test_complete_options_stay_the_same_when_completed_again(id):
    header = gnomes.new_match(id).header
    assert gnomes.new_match(id, options=header.options).header.options == header.options


@every_game
def test_every_rule_has_a_test_named_for_it(id):
    files = (Path(__file__).parent / id).rglob("test_*.py")
    names = [
        node.name for file in files for node in ast.parse(file.read_text()).body if hasattr(node, "name")
    ]
    tested = {word.upper() for name in names for word in name.split("_")}
    assert rule_ids(gnomes.find_game(id))
    assert rule_ids(gnomes.find_game(id)) - tested == set()


@every_game
def test_every_logged_event_cites_rules_that_exist(id):
    game = gnomes.find_game(id)
    for event in msgspec.inspect.type_info(game.schema.events).types:
        assert event.cls.rules, event.cls
        assert set(event.cls.rules) <= rule_ids(game)
