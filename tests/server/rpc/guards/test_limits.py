"""A call past a limit gets RESOURCE_EXHAUSTED on either endpoint. A tournament's matches are exempt."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import grpc
import pytest

import gnome_core as gnomes
from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.replay_service_pb2 import ReplayMatchRequest, VerifyLogRequest
from gnome_api.v1.rules_service_pb2 import ListGamesRequest
from gnome_api.v1.tournament_service_pb2 import CreateTournamentRequest, WatchAssignmentsRequest
from gnome_client import Client
from gnome_core.games import sweet
from gnome_server.hosting.matches.creation import NewMatch
from gnome_server.rpc.guards import rate_limit
from tests.play import play_on
from tests.server.endpoints import endpoint_of
from tests.server.raw_requests import at_once, command, failure, new_id, play_stream, status
from tests.server.rpc.guards.test_tokens import DEFINITION
from tests.servers import ManualTime, ServerThread, Table, eventually

FULL = "RESOURCE_EXHAUSTED"
on_both = pytest.mark.parametrize("name", ["grpc", "web"])


def limited(folder, **settings):
    return ServerThread(folder / "db", serving={"web_port": 0}, **settings)


def hosts_own_match(server):
    """Creates a match as a tournament does."""
    new = NewMatch(sweet.GAME, 3, gnomes.new_match("sweet").header.options)
    return server.run(server.host.create(server.host.tokens.request_key("test", new_id(), b""), new)).match_id


@pytest.fixture
def seconds(monkeypatch):
    """Replaces the rate limit's clock with a list that holds the current time."""
    now = [1000.0]
    monkeypatch.setattr(rate_limit, "monotonic", lambda: now[0])
    return now


@on_both
def test_the_sizes_of_requests_and_logs_are_limited(tmp_path, name):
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
def test_an_ipv4_address_or_an_ipv6_network_counts_as_one_caller(one, other, same):
    assert (rate_limit.network_of(one) == rate_limit.network_of(other)) is same


@on_both
def test_open_streams_are_limited_and_a_closed_one_frees_its_place(tmp_path, name):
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
def test_concurrent_verifications_are_limited(tmp_path, name):
    with limited(tmp_path, verifications=1) as server, ThreadPoolExecutor(4) as threads:
        endpoint = endpoint_of(server, name)
        assert set(threads.map(endpoint.status, [VerifyLogRequest()] * 4)) == {"OK", FULL}
        assert endpoint.status(VerifyLogRequest()) == "OK"


@pytest.fixture(scope="module")
def long_log():
    """A log whose replay is far larger than a connection's buffers."""
    return play_on(gnomes.new_match("sweet", seed="long", options={"deals": 6}), ["random"] * 3).export()


@contextmanager
def stalled_replay(server, log):
    """Opens a replay and stops reading it. Without probing, gRPC's flow-control window stays small."""
    with (
        grpc.insecure_channel(server.address, [("grpc.http2.bdp_probe", 0)]) as channel,
        closing(Client(channel).stream(ReplayMatchRequest(log=log, include_text=True))) as stream,
    ):
        assert next(stream).update.seq == 1
        yield stream


def test_stalled_replays_block_no_verification_and_no_other_replay(tmp_path, long_log):
    with limited(tmp_path, verifications=4) as server, ExitStack() as stack:
        stalled = [stack.enter_context(stalled_replay(server, long_log)) for _ in range(4)]
        report = server.client.call(VerifyLogRequest(log=long_log))
        assert report.valid
        assert len(list(server.client.stream(ReplayMatchRequest(log=long_log)))) == report.entries
        eventually(lambda: server.host.metrics.registry.get_sample_value("gnomes_open_streams") == 4)
        assert [each.update.seq for each in stalled[0]] == list(range(2, report.entries + 1))


@pytest.mark.parametrize("compressed", [False, True])
def test_the_memory_of_stalled_replays_is_limited_and_is_freed_when_they_close(
    tmp_path, long_log, compressed
):
    log = gzip.compress(long_log) if compressed else long_log
    with limited(tmp_path, verifications=1, log_bytes=len(log)) as server:
        endpoint, replay = endpoint_of(server, "grpc"), ReplayMatchRequest(log=log, until_seq=1)
        with stalled_replay(server, log):
            assert (endpoint.status(replay), endpoint.status(VerifyLogRequest(log=log))) == (FULL, "OK")
        eventually(lambda: endpoint.status(replay) == "OK")


def test_the_match_limit_applies_to_concurrent_creations_but_not_to_a_retry(db):
    with ServerThread(db, ManualTime(), unfinished_matches=3) as server:
        client = server.client
        table = Table(client, request_id=(id := new_id()))
        answers = at_once(client, [pb.CreateMatchRequest(game="sweet")] * 12)
        assert answers.count(FULL) == 10
        assert "limit of 3 unfinished matches" in failure(client.create_match, "sweet").message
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
        eventually(lambda: server.run(store.count_unfinished()) == 2)
        assert failure(client.join, empty.match_id, empty.invites[0]).code == "MATCH_OVER"
        assert "not every seat joined in time" in list(client.watch(half.match_id))[-1].events[0].text
        assert gnomes.verify(client.export_log(half.match_id)).valid
        assert (started.move().seq, client.get_match(own).snapshot.status) == (4, match_pb2.STATUS_JOINING)


def test_the_seats_of_the_hosts_own_matches_are_exempt_from_limits(tmp_path, seconds):
    with limited(tmp_path, rate=1, streams=1, unfinished_matches=1) as server, ExitStack() as crowd:
        client, endpoint = server.client, endpoint_of(server, "grpc")
        watch = pb.WatchMatchRequest(match_id=client.create_match("sweet", bots=["random"]).match_id)
        assert crowd.enter_context(endpoint.open(watch)) == "OK"
        assert endpoint.status(ListGamesRequest()) == FULL
        server.run(server.host.read(id := hosts_own_match(server)))  # A match driver loads it too.
        seats = [client.join(id, server.host.tokens.invite(id, seat)) for seat in range(3)]
        streams = [seat.watch(after_seq=3) for seat in seats]
        for _ in range(20):
            prompts = [next(stream).snapshot.prompt for stream in streams]
            receipt = seats[asked := prompts[0].seat].submit(prompts[asked], prompts[asked].default)
        assert (receipt.seq, status(client.get_match, id)) == (23, FULL)


def test_an_entrant_gets_its_assignments_through_a_crowd(tmp_path, seconds):
    with limited(tmp_path, rate=1, streams=1, unfinished_matches=1) as server:
        client, endpoint = server.client, endpoint_of(server, "grpc")
        watch = pb.WatchMatchRequest(match_id=client.create_match("sweet").match_id)
        with endpoint.open(watch) as first:
            assert (first, endpoint.status(ListGamesRequest())) == ("OK", FULL)
            event = client.call(CreateTournamentRequest(definition=DEFINITION), server.host.tokens.operator)
            for entrant in event.tokens:
                stream = client.stream(WatchAssignmentsRequest(), entrant.token)
                seat = next(each.assignment for each in stream if each.HasField("assignment"))
                assert client.join(seat.match_id, seat.invite).ticket.token == seat.seat_token
