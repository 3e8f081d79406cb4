import pytest

import gnome_core as gnomes
from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from tests.server.raw_requests import failure, new_id, status
from tests.servers import Table

CALLS = [pb.AbortMatchRequest, pb.PauseMatchRequest, pb.ResumeMatchRequest, pb.InspectMatchRequest]


@pytest.mark.parametrize("request_type", CALLS)
def test_once_play_has_started_only_the_operator_may_intervene(client, request_type):
    table = Table(client)
    request = request_type(match_id=table.id)
    assert status(client.call, request) == "UNAUTHENTICATED"
    for token in (table.created.owner_token, table.seats[0].ticket.token, "operator-" + "0" * 40):
        assert status(client.call, request, token) == "PERMISSION_DENIED"
    assert table.snapshot().seq == 3


def test_the_owner_may_abort_until_play_starts(client):
    created = client.create_match("sweet", bots=["greedy"])
    request = pb.AbortMatchRequest(request_id=new_id(), match_id=created.match_id, reason="nobody came")
    assert client.call(request, created.owner_token) == client.call(request, created.owner_token)
    assert failure(client.join, created.match_id, created.invites[1]).code == "MATCH_OVER"
    assert list(client.watch(created.match_id))[-1].events[0].text == "The match is aborted: nobody came."
    assert gnomes.verify(client.export_log(created.match_id)).valid


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_an_aborted_match_reveals_its_seed_and_verifies(server, game):
    table, operator = Table(server.client, game), server.host.tokens.operator
    table.move()
    seat, prompt = table.prompted()
    server.client.call(pb.PauseMatchRequest(match_id=table.id), operator)
    assert failure(server.client.call, pb.PauseMatchRequest(match_id=table.id), operator).code == "PAUSED"
    server.client.call(pb.AbortMatchRequest(match_id=table.id, reason="fire drill"), operator)
    assert failure(seat.submit, prompt, prompt.default).details["why"] == "match_over"
    report = gnomes.verify(server.client.export_log(table.id))
    assert (table.snapshot().status, report.valid, report.outcome) == (match_pb2.STATUS_ABORTED, True, None)


def test_inspecting_shows_commands_times_and_signatures(server):
    table = Table(server.client, sign=True)
    receipt = table.move(lambda _: "Pick Sea")
    found = server.client.call(
        pb.InspectMatchRequest(match_id=table.id, after_seq=2), server.host.tokens.operator
    )
    assert [(each.seq, each.seat, each.at, each.command, each.signed_text) for each in found.entries] == [
        (3, 2, server.time.now(), "join", ""),
        (4, 0, server.time.now(), "pick sea", "Pick Sea"),
    ]
    assert (found.entries[1].hash, len(found.entries[1].signature)) == (receipt.hash, 128)
