"""The library's types and the .proto files agree, and values cross between them unchanged."""

import pytest

import gnome_core as gnomes
from gnome_api.common.v1 import common_pb2
from gnome_api.sweet.v1 import sweet_pb2
from gnome_api.v1 import game_pb2
from gnome_core.games import sweet
from gnome_core.log.lifecycle import ShownSharedEvent
from gnome_core.values import Value
from gnome_server.wire.converter import Converter, converter
from gnome_server.wire.games import TypedArm, wire_for
from tests.core.games.test_harness import TABLES, moments_of, some, viewers


def crossed(holder, arm, value):
    return arm.unpack(holder.FromString(holder(**arm.pack(value)).SerializeToString()))


@pytest.mark.parametrize(("id", "table"), TABLES)
def test_options_views_commands_and_events_cross_the_wire_unchanged(id, table):
    moments = moments_of(id, table, "a")
    last = moments[-1]
    wire = wire_for(last.game)
    assert crossed(game_pb2.Options, wire.options, last.header.options) == last.header.options
    for match in [last.at(0), *some(moments, 20), last]:
        for viewer in viewers(match):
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
