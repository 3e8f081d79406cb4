"""Rematches and private matches, on both stores."""

import json

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.replay_service_pb2 import ReplayMatchRequest
from gnome_server.hosting.matches.creation import NewMatch
from tests.server.raw_requests import at_once, failure, new_id
from tests.servers import ManualTime, ServerThread, Table

DAY_MS = 86_400_000


def rematch(table, seat):
    return table.client.call(pb.RematchRequest(match_id=table.id), table.seats[seat].ticket.token)


def listed(client):
    return [each.match_id for each in client.call(pb.ListMatchesRequest()).matches]


def test_every_seat_gets_the_same_table_again_one_seat_on(server):
    client, terms = server.client, {"clock": {"grace_ms": 3 * DAY_MS}, "options": {"sweet": {"deals": 2}}}
    table = Table(client, seats=4, bots=["", "", "random", ""], seed="known", rules=1, **terms)
    assert failure(rematch, table, 0).code == "MATCH_NOT_OVER"
    table.finish()
    last = table.seats[3].ticket.token
    assert not client.get_match(table.id, last).rematch_offered

    racing = at_once(client, [pb.RematchRequest(match_id=table.id)] * 3, table.seats[0].ticket.token)
    offers = [rematch(table, seat) for seat in (0, 1, 3)]
    assert racing == [offers[0]] * 3
    (again,) = {offer.match_id for offer in offers}
    assert listed(client) == [again, table.id]
    assert [client.get_match(table.id, token).rematch_offered for token in (last, "")] == [True, False]

    assert [client.join(again, offer.invite, "Ada").ticket.seat for offer in offers] == [1, 2, 0]
    assert client.get_match(again).snapshot.players[3].name == "random-3"
    old, new = (json.loads(client.get_match(id).header) for id in (table.id, again))
    assert {key for key in old if old[key] != new[key]} == {"match_id", "seed_commitment", "seed_source"}


def test_any_seat_can_call_a_rematch_off(client):
    table = Table(client)
    table.finish()
    offer = rematch(table, 2)
    client.call(pb.AbortMatchRequest(match_id=offer.match_id), offer.owner_token)
    assert failure(client.join, offer.match_id, rematch(table, 0).invite).code == "MATCH_OVER"


def test_a_tournaments_match_has_no_rematch(server):
    host, match = server.host, gnomes.new_match("sweet")
    new = NewMatch(match.game, 3, match.header.options)
    id = server.run(host.create(host.tokens.request_key("test", new_id(), b""), new)).match_id
    request = pb.RematchRequest(match_id=id)
    assert failure(server.client.call, request, host.tokens.for_seat(id, 0)).code == "IN_TOURNAMENT"


def test_a_match_stays_private_after_its_end_after_a_restart_and_in_its_rematch(db):
    with ServerThread(db, ManualTime()) as server:
        table = Table(server.client, private=True)
        log, first = table.finish(), rematch(table, 0)
    with ServerThread(db, ManualTime()) as server:
        table.client = client = server.client
        assert failure(client.export_log, table.id).code == "NO_TOKEN"
        assert failure(client.stream, ReplayMatchRequest(match_id=table.id)).code == "NO_TOKEN"
        assert client.export_log(table.id, table.created.spectator_token) == log
        assert rematch(table, 1).match_id == first.match_id
        assert failure(client.get_match, first.match_id).code == "NO_TOKEN"
        assert failure(client.get_match, first.match_id, table.created.spectator_token).code == "WRONG_TOKEN"
        assert listed(client) == []


def test_a_seat_can_pass_on_the_spectators_token_and_an_invite_cannot(client):
    created = client.create_match("sweet", private=True)
    invited = client.get_match(created.match_id, created.invites[0])
    assert (invited.private, invited.spectator_token) == (True, "")
    seat = client.join(created.match_id, f" {created.invites[0]}\n")
    assert client.get_match(created.match_id, seat.ticket.token).spectator_token == created.spectator_token
    assert client.create_match("sweet").spectator_token == ""
