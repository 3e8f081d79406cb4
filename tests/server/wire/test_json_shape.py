"""The library's JSON is protobuf's JSON for what the server sends, and it reads what protobuf writes."""

import json
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict
from msgspec import UNSET, UnsetType

import gnome_core as gnomes
from gnome_api.common.v1 import common_pb2
from gnome_api.sweet.v1 import sweet_pb2
from gnome_api.v1 import game_pb2, match_pb2, replay_service_pb2
from gnome_core.engine import referee
from gnome_core.engine.position import first_position
from gnome_core.engine.terms import read_terms, write_header
from gnome_core.games import registered, revisions, sweet
from gnome_core.json_shape.reader import reader_for
from gnome_core.json_shape.writer import write
from gnome_core.log import lifecycle
from gnome_core.log.records import HOST, Clock, OnTimeout, SeedSource
from gnome_core.testing.samples import some
from gnome_core.values import Value, Word
from gnome_server.wire import updates
from gnome_server.wire.converter import Converter, converter
from gnome_server.wire.games import wire_for
from gnome_server.wire.json_updates import update_json
from tests.core.games.test_harness import TABLES_BY_REVISION, sample_of
from tests.play import finished, play_on
from tests.plugins import nim_module

DISPUTES = Path(__file__).parents[3] / "examples/disputes"
REVISIONS = [(id, rules) for id in gnomes.GAME_IDS for rules in revisions(id)]


def as_json(message):
    return MessageToDict(message, always_print_fields_with_no_presence=True)


def assert_same(ours, message):
    """The texts are compared, because in Python 1 equals True and an enum equals its word."""
    assert ours == as_json(message)
    assert json.dumps(ours, sort_keys=True) == json.dumps(as_json(message), sort_keys=True)


def check_moment(match):
    position, entry = match._position, match.entries(match.seq - 1)
    for viewer in (None, *range(match.header.seats)):
        builder = updates.UpdateBuilder(viewer, True)
        snapshot = match_pb2.Snapshot(**builder.snapshot(position, position.at))
        assert_same(ours := match.snapshot(viewer), snapshot)
        for update in match.updates(viewer, match.seq - 1, include_text=True):
            assert_same(update, match_pb2.Update(**builder.update(entry, position, position.at, True)))
        assert gnomes.view_from_json(ours["view"]) == match.view(viewer)
        terse = MessageToDict(snapshot.view, preserving_proto_field_name=True)
        assert gnomes.view_from_json(terse) == match.view(viewer)
    for command in some(match.choices, 5):
        message = game_pb2.Command(**wire_for(match.game).command.pack(command))
        assert_same(gnomes.to_json(command), message)
        for form in (as_json(message), MessageToDict(message, preserving_proto_field_name=True)):
            assert match.suggest(lambda view, choices, form=form: form) == command


def check_backlog(match, viewer, after):
    builder = updates.UpdateBuilder(viewer, False)
    for entry, update in zip(match.entries(after), match.updates(viewer, after), strict=True):
        position = match.at(entry.seq)._position
        fields = builder.update([entry], position, position.at, entry.seq == match.seq)
        assert_same(update, match_pb2.Update(**fields))
        line = update_json(builder, [entry], position, position.at, entry.seq == match.seq, None)
        assert json.loads(line) == update


@pytest.mark.parametrize(("id", "rules", "table"), TABLES_BY_REVISION)
def test_a_whole_match_is_the_same_for_every_viewer(id, rules, table):
    last = sample_of(id, rules, table, "a").last
    # The first entry with each kind of event or command is checked, so that no type that occurs is missed.
    firsts = {
        type(each): entry.seq for entry in last.entries()[::-1] for each in (entry.command, *entry.events)
    }
    for seq in {0, *firsts.values(), *some(range(last.seq), 3)}:
        check_moment(last.at(seq))
    check_backlog(last, 0, last.seq - 3)
    options = last.header.options
    assert_same(gnomes.to_json(options), game_pb2.Options(**wire_for(last.game).options.pack(options)))
    assert_same(gnomes.to_json(last.outcome), common_pb2.Outcome(**updates.outcomes.pack(last.outcome)))


def hosted(game, ending):
    """Returns a timed match that is joined, paused, resumed, timed out and then ended by the host."""
    seed, seats = bytes(32), game.seat_counts[-1]
    options = gnomes.new_match(game.id, seats, rules=game.revision).header.options
    clock = Clock(60_000, 0, 500, OnTimeout.DEFAULT)
    header = write_header(game, seats, options, seed, SeedSource.HOST, clock=clock)
    position, history, at = (
        first_position(read_terms(header, seed, gnomes.find_game)),
        None,
        1_700_000_000_000,
    )
    script = [(seat, lifecycle.Join(f"Zoë {seat}", "")) for seat in range(seats)]
    script += [(HOST, each) for each in (lifecycle.Pause("lunch"), lifecycle.Resume(""), None, ending)]
    for by, command in script:
        at = at + 1000 if command else position.deadline + 1
        for step in referee.play(position, by, command or lifecycle.Timeout(position.deadline), at):
            position, history = step.position, (step, history)
    return gnomes.Match(position, history)


@pytest.mark.parametrize(("id", "rules"), REVISIONS)
def test_every_status_is_the_same_with_clocks(id, rules):
    game, statuses = gnomes.find_game(id, rules), set()
    forfeited = hosted(game, lifecycle.Forfeit(0, "absent"))
    moments = [forfeited.at(seq) for seq in range(forfeited.seq + 1)]
    moments += [hosted(game, lifecycle.Abort("rain")), gnomes.new_match(id, rules=rules, seed=1)]
    while moments[-1].prompt:
        moments.append(moments[-1].resign(moments[-1].prompt.seat))
    for match in moments:
        check_moment(match)
        statuses.add(match.status)
    check_backlog(forfeited, 1, 0)
    assert statuses == set(gnomes.Status)


@pytest.mark.parametrize("rules", [1, 2])
def test_a_plugin_game_is_the_same_in_the_generic_arm(rules):
    first, second = nim_module(with_revision_2=True).REVISIONS
    with registered(first), registered(second):
        last = play_on(gnomes.new_match("nim", seed=1, rules=rules))
        for seq in range(last.seq + 1):
            check_moment(last.at(seq))
        options = gnomes.to_json(last.header.options)
        assert_same(options, game_pb2.Options(**wire_for(last.game).options.pack(last.header.options)))
        assert gnomes.new_match("nim", seed=1, rules=rules, options=options) == last.at(2)


@pytest.mark.parametrize("rules", revisions("wars"))
def test_a_preview_is_the_same(rules):
    match = gnomes.new_match("wars", seed=1, rules=rules, scenario="bombardment")
    for _ in range(12):
        seat = match.prompt.seat
        for choice in some(match.snapshot(seat)["prompt"]["choices"], 4):
            preview = match.preview(seat, choice["command"])
            assert preview == match.preview(seat, choice["text"])
            assert_same(
                gnomes.to_json(preview), game_pb2.Preview(**wire_for(match.game).preview.pack(preview))
            )
        match = match.submit(seat, match.suggest())


def test_a_report_is_the_same():
    reports = converter(gnomes.Report, replay_service_pb2.VerifyLogResponse.DESCRIPTOR)
    logs = [b"", finished("sweet").export(), *(path.read_bytes() for path in DISPUTES.glob("*.jsonl"))]
    for report in map(gnomes.verify, logs):
        assert_same(gnomes.to_json(report), replay_service_pb2.VerifyLogResponse(**reports.pack(report)))


def test_a_refusal_is_the_same():
    for refusal in (gnomes.new_match("sweet").validate(1, "draw"), gnomes.Refusal("X", "", "", {"n": 1})):
        assert_same(gnomes.to_json(refusal), updates.refusal(refusal))


def test_a_list_that_a_later_revision_added_is_empty_until_it_is_set():
    class Later(Value):
        declaration: sweet.Declaration
        cards: tuple[sweet.Card, ...] | UnsetType = UNSET

    later = Later(sweet.Declaration.JOKER)
    assert_same(write(later), sweet_pb2.Lay(**Converter(Later, sweet_pb2.Lay.DESCRIPTOR).pack(later)))
    assert reader_for(Later)(write(later), "") == later


def test_the_converter_refuses_a_type_whose_json_would_differ():
    class Suit(Word):
        LIGHT, FIRE, SEA, FOREST = "light", "fire", "sea", "forest"

    class OtherPrefix(Value):
        element: Suit

    class Unbounded(Value):
        server_time: int

    class ClosedWord(Value):
        reason: Suit

    cases = {OtherPrefix: sweet_pb2.Pick, Unbounded: match_pb2.Heartbeat, ClosedWord: common_pb2.Paused}
    for (kind, message), cause in zip(cases.items(), ["SUIT_FIRE", "64 bits", "OpenWord"], strict=True):
        with pytest.raises(TypeError, match=cause):
            Converter(kind, message.DESCRIPTOR)
