"""Past a limit comes RESOURCE_EXHAUSTED, on either endpoint, and never at the host's own matches' cost."""

from contextlib import ExitStack

import grpc
import pytest

import gnome_core as gnomes
from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.replay_service_pb2 import VerifyLogRequest
from gnome_api.v1.rules_service_pb2 import ListGamesRequest
from gnome_api.v1.tournament_service_pb2 import CreateTournamentRequest, WatchAssignmentsRequest
from gnome_core.games import sweet
from gnome_server.hosting.matches.service import NewMatch
from gnome_server.rpc.guards import rate_limit
from tests.server.endpoints import endpoint_of
from tests.server.raw_requests import at_once, command, failure, new_id, play_stream, status
from tests.server.rpc.guards.test_tokens import DEFINITION
from tests.servers import ManualTime, ServerThread, Table, eventually

FULL = "RESOURCE_EXHAUSTED"
on_both = pytest.mark.parametrize("name", ["grpc", "web"])


def limited(folder, **settings):
    return ServerThread(folder / "db", serving={"web_port": 0}, **settings)


def hosts_own_match(server):
    """As a tournament makes them."""
    new = NewMatch(sweet.GAME, 3, gnomes.new_match("sweet").header.options)
    return server.run(server.host.create(server.host.tokens.request("test", new_id(), b""), new)).match_id


@pytest.fixture
def seconds(monkeypatch):
    """The rate limit's clock, as a list of one number."""
    now = [1000.0]
    monkeypatch.setattr(rate_limit, "monotonic", lambda: now[0])
    return now


@on_both
def test_the_size_of_a_request_and_of_a_log(tmp_path, name):
    with limited(tmp_path, request_bytes=2000, log_bytes=5000) as server:
        endpoint = endpoint_of(server, name)
        sizes = [pb.GetMatchRequest(match_id="m" * size) for size in (1997, 1998)]
        assert [each.ByteSize() for each in sizes] == [2000, 2001]
        assert [endpoint.status(each) for each in sizes] == ["INVALID_ARGUMENT", FULL]
        assert [endpoint.status(VerifyLogRequest(log=b" " * n)) for n in (5000, 5001, 9000)] == [
            "OK",
            FULL,
            FULL,
        ]


def test_both_endpoints_draw_on_one_allowance_which_comes_back_with_time(tmp_path, seconds):
    with limited(tmp_path, rate=2) as server:
        both = [endpoint_of(server, name) for name in ("grpc", "web")]
        assert [each.status(ListGamesRequest()) for each in both * 3] == ["OK"] * 4 + [FULL] * 2
        assert both[0].status(ListGamesRequest(), "seat0-made-up") == FULL
        assert both[1].status(ListGamesRequest(), server.host.tokens.operator) == "OK"
        seconds[0] += 0.5
        assert [each.status(ListGamesRequest()) for each in both] == ["OK", FULL]


def test_a_seat_has_its_own_allowance_which_commands_on_a_stream_use_too(tmp_path, seconds):
    with limited(tmp_path, rate=4) as server:
        table = Table(server.client)
        prompt = table.seats[0].snapshot().prompt
        eventually(lambda: endpoint_of(server, "grpc").status(ListGamesRequest()) == FULL)
        requests = [pb.PlayRequest(open={"match_id": table.id})]
        requests += [pb.PlayRequest(command=command(table, prompt, text="nonsense")) for _ in range(20)]
        with pytest.raises(grpc.RpcError, match="4 requests a second"):
            list(play_stream(server.client, table.seats[0].ticket.token, iter(requests)))
        assert table.seats[1].snapshot().seq == 3


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("ipv4:192.0.2.1:50", "192.0.2.1:60", True),
        ("ipv4:192.0.2.1:50", "ipv4:192.0.2.2:50", False),
        ("ipv6:%5B2001:db8::1%5D:50", "2001:db8::2:60", True),
        ("ipv6:[2001:db8::1]:50", "2001:db8:0:1::1:60", False),
        ("ipv4:192.0.2.1:50", "::ffff:192.0.2.1:60", True),
    ],
)
def test_who_counts_as_one_caller(one, other, same):
    assert (rate_limit.network_of(one) == rate_limit.network_of(other)) is same


@on_both
def test_open_streams_and_a_closed_one_frees_its_place(tmp_path, name):
    with limited(tmp_path, streams=2) as server:
        table, endpoint = Table(server.client), endpoint_of(server, name)
        watch = pb.WatchMatchRequest(match_id=table.id)
        with endpoint_of(server, "grpc").open(watch) as first:
            with endpoint.open(watch) as second:
                assert [first, second, endpoint.status(watch)] == ["OK", "OK", FULL]
                assert endpoint.status(watch, table.seats[0].ticket.token) == FULL
                assert table.move().seq == 4
            eventually(lambda: endpoint.status(watch) == "OK")


@on_both
def test_verifications_at_once(tmp_path, name):
    with limited(tmp_path, verifications=1) as server:
        with server.host.verifier.slot():
            assert endpoint_of(server, name).status(VerifyLogRequest()) == FULL
        assert endpoint_of(server, name).status(VerifyLogRequest()) == "OK"


def test_live_matches_even_when_created_at_once_and_a_retry_still_gets_its_answer(db):
    with ServerThread(db, ManualTime(), live_matches=3) as server:
        client = server.client
        table = Table(client, request_id=(id := new_id()))
        answers = at_once(client, [pb.CreateMatchRequest(game="sweet")] * 12)
        assert answers.count(FULL) == 10
        assert "limit of 3 live matches" in failure(client.create_match, "sweet").message
        assert client.create_match("sweet", request_id=id) == table.created
        table.finish()
        assert client.create_match("sweet").match_id
        assert status(client.create_match, "sweet") == FULL


def test_a_match_that_does_not_start_expires_even_out_of_memory(db):
    with ServerThread(db, time := ManualTime(), sweep_ms=10, idle_ms=10, expire_ms=5000) as server:
        client, store, start = server.client, server.host.store, time.now()
        empty, half = client.create_match("sweet"), client.create_match("sweet")
        started, own = Table(client), hosts_own_match(server)
        time.set(start + 4999)
        client.join(half.match_id, half.invites[0])
        time.set(start + 5000)
        eventually(lambda: server.run(store.count_live()) == 2)
        assert failure(client.join, empty.match_id, empty.invites[0]).code == "MATCH_OVER"
        assert "not every seat joined in time" in list(client.watch(half.match_id))[-1].events[0].text
        assert gnomes.verify(client.export_log(half.match_id)).valid
        assert (started.move().seq, client.get_match(own).snapshot.status) == (4, match_pb2.STATUS_JOINING)


def test_no_limit_touches_the_seats_of_the_hosts_own_matches(tmp_path, seconds):
    with limited(tmp_path, rate=1, streams=1, live_matches=1) as server, ExitStack() as crowd:
        client, endpoint = server.client, endpoint_of(server, "grpc")
        watch = pb.WatchMatchRequest(match_id=client.create_match("sweet", bots=["random"]).match_id)
        assert crowd.enter_context(endpoint.open(watch)) == "OK"
        assert endpoint.status(ListGamesRequest()) == FULL
        server.run(server.host.matches.read(id := hosts_own_match(server)))  # As its steward does.
        seats = [client.join(id, server.host.tokens.invite(id, seat)) for seat in range(3)]
        streams = [seat.watch(after_seq=3) for seat in seats]
        for _ in range(20):
            prompts = [next(stream).snapshot.prompt for stream in streams]
            receipt = seats[asked := prompts[0].seat].submit(prompts[asked], prompts[asked].default)
        assert (receipt.seq, status(client.get_match, id)) == (23, FULL)


def test_an_entrant_gets_its_assignments_through_a_crowd(tmp_path, seconds):
    with limited(tmp_path, rate=1, streams=1, live_matches=1) as server:
        client, endpoint = server.client, endpoint_of(server, "grpc")
        watch = pb.WatchMatchRequest(match_id=client.create_match("sweet").match_id)
        with endpoint.open(watch) as first:
            assert (first, endpoint.status(ListGamesRequest())) == ("OK", FULL)
            event = client.call(CreateTournamentRequest(definition=DEFINITION), server.host.tokens.operator)
            for entrant in event.tokens:
                stream = client.stream(WatchAssignmentsRequest(), entrant.token)
                seat = next(each.assignment for each in stream if each.HasField("assignment"))
                assert client.join(seat.match_id, seat.invite).ticket.token == seat.seat_token
