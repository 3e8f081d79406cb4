"""Tests PreviewCommand through a real server."""

import pytest

import gnome_core as gnomes
from gnome_api.v1 import game_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_server.wire.games import wire_for
from tests.server.raw_requests import failure

WIRE = wire_for(gnomes.find_game("wars"))


@pytest.fixture
def battle(client):
    """A hosted match's id and seats, and the same match in the library."""
    created = client.create_match("wars", seed="preview")
    seats = [client.join(created.match_id, invite) for invite in created.invites]
    return created.match_id, seats, gnomes.new_match("wars", seed="preview")


@pytest.mark.parametrize(
    "text",
    [
        "unit 0: advance to objective 1 and fire at unit 3",
        "orders 0 to 14.5,30; 1 fire 2; 2 to -5,3",
        "unit 1: declare charge unit 3",
        "unit 2: shell 18,33",
        "unit 5: orders gun to 31,20",
        "treat 3",
    ],
)
def test_both_seats_and_a_spectator_get_what_the_library_gives(client, battle, text):
    id, seats, twin = battle
    for number, seat in enumerate(seats):
        assert WIRE.preview.unpack(seat.preview(text)) == twin.preview(number, text)
    watched = client.call(pb.PreviewCommandRequest(match_id=id, text=text)).preview
    assert WIRE.preview.unpack(watched) == twin.preview(None, text)
    assert client.get_match(id).snapshot.seq == twin.seq


def test_a_previews_exact_orders_can_be_submitted(client, battle):
    id, seats, twin = battle
    while True:
        prompt, seat = client.get_match(id).snapshot.prompt, seats[twin.prompt.seat]
        found = seat.preview(game_pb2.Command(wars={"advance": {"objective": 1}})).wars
        if found.on_turn and not found.refusals:
            break
        seat.submit(prompt, twin.game.notation(twin.prompt.default))
        twin = twin.submit(twin.prompt.seat, twin.prompt.default)
    seat.submit(prompt, game_pb2.Command(wars={"orders": found.orders}))
    figures = client.get_match(id).snapshot.view.wars.figures
    moved = [each for each in found.figures if each.path]
    assert moved
    assert [figures[each.figure].at for each in moved] == [each.path[-1] for each in moved]


def test_text_that_is_no_command_is_an_invalid_argument(battle):
    assert failure(battle[1][0].preview, "dance").status.name == "INVALID_ARGUMENT"
