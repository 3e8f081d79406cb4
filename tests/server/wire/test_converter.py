"""The library's types and the .proto files agree, and values cross between them unchanged."""

from typing import get_args

import pytest
from msgspec import UNSET, UnsetType

import gnome_core as gnomes
from gnome_api.common.v1 import common_pb2
from gnome_api.sweet.v1 import sweet_pb2
from gnome_api.v1 import game_pb2
from gnome_core.games import revisions, sweet
from gnome_core.log.lifecycle import ShownSharedEvent
from gnome_core.testing.samples import some
from gnome_core.values import Value
from gnome_server.wire.converter import Converter, converter
from gnome_server.wire.games import TypedArm, wire_for
from tests.core.games.test_harness import TABLES_BY_REVISION, sample_of


def crossed(holder, arm, value):
    return arm.unpack(holder.FromString(holder(**arm.pack(value)).SerializeToString()))


@pytest.mark.parametrize(("id", "rules", "table"), TABLES_BY_REVISION)
def test_options_views_commands_and_events_cross_the_wire_unchanged(id, rules, table):
    sample = sample_of(id, rules, table, "a")
    moments, last = sample.moments, sample.last
    wire = wire_for(last.game)
    assert crossed(game_pb2.Options, wire.options, last.header.options) == last.header.options
    for match in [last.at(0), *some(moments, 20), last]:
        for viewer in sample.viewers:
            assert crossed(game_pb2.View, wire.view, match.view(viewer)) == match.view(viewer)
        for command in some(match.choices, 20):
            assert crossed(game_pb2.Command, wire.command, command) == command
    own, common = (
        TypedArm(game_pb2.Event, id, last.game.schema.shown),
        TypedArm(game_pb2.Event, "common", ShownSharedEvent),
    )
    for event in last.events(0):
        assert crossed(game_pb2.Event, common if isinstance(event, ShownSharedEvent) else own, event) == event


@pytest.mark.parametrize("id", gnomes.GAME_IDS)
@pytest.mark.parametrize(("holder", "union"), [(game_pb2.Command, "commands"), (game_pb2.Event, "shown")])
def test_every_field_of_a_oneof_serves_some_revision(id, holder, union):
    schemas = [gnomes.find_game(id, rules).schema for rules in revisions(id)]
    tags = {each.__struct_config__.tag for schema in schemas for each in get_args(getattr(schema, union))}
    assert tags == set(holder.DESCRIPTOR.fields_by_name[id].message_type.fields_by_name)


@pytest.mark.parametrize("kind", [sweet.Draw, sweet.Draw | sweet.Allow])
def test_a_revision_may_have_fewer_commands_than_the_message_even_just_one(kind):
    commands = Converter(kind, sweet_pb2.Command.DESCRIPTOR)
    assert commands.unpack(sweet_pb2.Command(**commands.pack(sweet.Draw()))) == sweet.Draw()
    with pytest.raises(gnomes.Refusal, match="end_turn is not in this match's rules revision"):
        commands.unpack(sweet_pb2.Command(end_turn={}))


def test_an_option_that_a_later_revision_added_is_absent_until_it_is_set():
    class Later(Value):
        card: sweet.Card | UnsetType = UNSET

    later = Converter(Later, sweet_pb2.Keep.DESCRIPTOR)
    for value in (Later(), Later(sweet.Card.FIRE_BOW_DAGGER)):
        assert later.unpack(sweet_pb2.Keep(**later.pack(value))) == value


@pytest.mark.parametrize("id", gnomes.GAME_IDS)
def test_empty_options_are_the_defaults(id):
    game = gnomes.find_game(id)
    assert wire_for(game).options.unpack(game_pb2.Options(**{id: {}})) == game.schema.options()


def test_a_roll_has_one_shape():
    roll = gnomes.Roll(6, (1, 6), -2, None, "shot")
    rolls = converter(gnomes.Roll, common_pb2.Roll.DESCRIPTOR)
    assert rolls.unpack(common_pb2.Roll(**rolls.pack(roll))) == roll


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "must be for sweet, not empty"),
        ({"sweet": {}}, "Command is empty"),
        ({"sweet": {"pick": {}}}, "ELEMENT_UNSPECIFIED"),
        ({"sweet": {"block": {"card": 99}}}, "unknown: 99"),
    ],
)
def test_a_hollow_command_is_refused(fields, message):
    with pytest.raises(gnomes.Refusal, match=message):
        wire_for(sweet.GAME).command.unpack(game_pb2.Command(**fields))


class Renamed(Value):
    player: int


class Retyped(Value):
    seat: str


class Nullable(Value):
    seat: int | None


@pytest.mark.parametrize("kind", [Renamed, Retyped, Nullable])
def test_schemas_that_disagree_are_caught(kind):
    with pytest.raises(TypeError, match="TurnEnded"):
        Converter(kind, sweet_pb2.TurnEnded.DESCRIPTOR)
