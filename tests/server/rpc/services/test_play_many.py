"""Many seats on one stream, where each behaves as it would on a Play stream of its own."""

import asyncio
import json
from itertools import islice, pairwise

import grpc
import pytest
from google.protobuf.json_format import MessageToDict
from google.rpc import code_pb2

import gnome_core as gnomes
from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.tournament_service_pb2 import CreateTournamentRequest, WatchAssignmentsRequest
from gnome_server.rpc.guards import rate_limit
from gnome_server.store.interface import StoreUnavailable
from tests.server.raw_requests import ManySeats, command, opening
from tests.servers import ManualTime, ServerThread, Table, eventually


@pytest.fixture(scope="module")
def still(tmp_path_factory):
    """A server whose clock stands still, so that two updates of one entry are equal."""
    with ServerThread(tmp_path_factory.mktemp("many") / "db", ManualTime()) as server:
        yield server


def ending(response):
    assert response.HasField("end"), response
    return code_pb2.Code.Name(response.status_code), response.end.refusal.code


def open_streams(server):
    return server.host.metrics.registry.get_sample_value("gnomes_open_streams")


def test_seats_of_two_matches_share_a_stream_and_each_is_sent_what_it_alone_would_be(server):
    tables = [Table(server.client), Table(server.client, "awakens")]
    seats = [seat for table in tables for seat in table.seats]
    with ManySeats(server.client) as many:
        many.send(*(opening(n, seat) for n, seat in enumerate(seats)))
        for n, seat in enumerate(seats):
            alone = list(islice(seat.watch(), seat.snapshot().seq))
            assert [many.next(n).update for _ in alone] == alone
        assert len(many.batches) < sum(len(batch.responses) for batch in many.batches)
        asked = [(table, *table.prompted()) for table in tables]
        many.send(*({"handle": seats.index(s), "command": command(t, prompt)} for t, s, prompt in asked))
        for table, seat, _ in asked:
            assert many.until(seats.index(seat), "receipt").receipt.hash == table.snapshot().hash
            table.finish()
        assert {ending(many.until(n, "end")) for n in range(len(seats))} == {("OK", "")}
        many.finish_sending()
        assert list(many.call) == []


def test_a_retry_gets_the_first_receipt_on_any_stream_or_call_and_a_seat_resumes_where_it_was(server):
    table = Table(server.client)
    seat, prompt = table.prompted()
    sent = command(table, prompt)
    with ManySeats(server.client) as many:
        many.send(opening(7, seat, after_seq=3), {"handle": 7, "command": sent})
        receipt = many.until(7, "receipt").receipt
    table.move()
    with ManySeats(server.client) as many:
        many.send(opening(1, seat, after_seq=3))
        assert [many.next(1).update.seq for _ in range(2)] == [4, 5]
        reused = command(table, prompt, request_id=sent.request_id, text="pick sea")
        many.send({"handle": 1, "command": sent}, {"handle": 1, "command": reused})
        assert many.next(1).receipt == receipt == server.client.call(sent, seat.ticket.token).receipt
        assert many.next(1).status_code == code_pb2.ALREADY_EXISTS
    assert table.snapshot().seq == 5


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_with_prompts_only_a_seat_is_told_less_often_and_misses_no_event(still, game):
    table = Table(still.client, game, clock={"bank_ms": 60_000}, seed="told")
    seat = table.seats[1]
    with ManySeats(still.client) as many:
        many.send(opening(0, seat), opening(1, seat, prompts_only=True))
        many.send(opening(2, seat, prompts_only=True, json=True))
        told, lines = [many.next(1).update], [many.next(2).update_json]
        while len(told) < 3:
            table.move()
            if table.snapshot().prompt.seat == 1:
                told.append(many.next(1).update)
                lines.append(many.next(2).update_json)
        every = [many.next(0).update for _ in range(table.snapshot().seq)]
        still.client.call(pb.AbortMatchRequest(match_id=table.id, reason="é"), still.host.tokens.operator)
        told.append(many.next(1).update)
        lines.append(many.next(2).update_json)
        every.append(many.next(0).update)
    assert {bool(each.snapshot.prompt.choices) for each in told[1:-1]} == {True}
    assert (told[-1].snapshot, told[-1].snapshot.HasField("ending")) == (every[-1].snapshot, True)
    assert [event for each in told for event in each.events] == [e for each in every for e in each.events]
    assert list(map(json.loads, lines)) == [
        MessageToDict(each, always_print_fields_with_no_presence=True) for each in told
    ]


def test_with_prompts_only_a_seat_hears_of_its_concession_and_of_a_long_wait_in_parts(still):
    table = Table(still.client, bots=["", "random", "random"], options={"sweet": {"deals": 2}}, seed="wait")
    with ManySeats(still.client) as many:
        many.send(opening(0, table.seats[0], prompts_only=True))
        many.next(0)
        table.seats[0].resign()
        told = [many.next(0).update]
        while not told[-1].snapshot.HasField("ending"):
            told.append(many.next(0).update)
    assert told[0].snapshot.players[0].conceded
    seqs = [each.seq for each in told]
    assert max(later - earlier for earlier, later in pairwise(seqs)) == 64


def test_a_refusal_or_a_bad_opening_touches_only_its_own_seat(still):
    table, other = Table(still.client), Table(still.client)
    seat, prompt = table.prompted()
    with ManySeats(still.client) as many:
        many.send(
            opening(0, seat, token=other.seats[0].ticket.token),
            {"handle": 0, "command": command(table, prompt)},
            opening(1, seat, after_seq=99),
            opening(2, seat, match_id=""),
            opening(3, seat),
            {"handle": 3, "command": command(table, prompt, text="draw")},
            {"handle": 3, "command": command(other, prompt)},
            {"handle": 3},
            {"handle": 9, "command": command(table, prompt)},
            opening(4, table.seats[1]),
            {"handle": 4, "command": command(table, prompt)},
        )
        assert [ending(many.next(n)) for n in range(3)] == [
            ("PERMISSION_DENIED", "WRONG_TOKEN"),
            *[("INVALID_ARGUMENT", "MALFORMED")] * 2,
        ]
        codes = [many.until(n, "refusal").refusal.code for n in (3, 3, 3, 4)]
        assert codes == ["WRONG_PHASE", "MALFORMED", "MALFORMED", "NOT_YOUR_TURN"]
        many.send({"handle": 3, "command": command(table, prompt)}, {"handle": 4, "close": {}})
        assert (many.until(3, "receipt").receipt.seq, ending(many.until(4, "end"))) == (4, ("OK", ""))
        many.send(opening(4, table.seats[1], after_seq=3))
        assert many.next(4).update.seq == 4


def test_a_seat_with_a_long_backlog_takes_turns_with_the_others(still):
    long = Table(still.client, bots=["", "random", "random"], options={"sweet": {"deals": 6}}, seed="long")
    long.finish()
    table, last = Table(still.client), long.snapshot().seq
    seat, prompt = table.prompted()
    with ManySeats(still.client) as many:
        many.send(opening(0, long.seats[0]), opening(1, seat, after_seq=3))
        assert many.next(1).update.snapshot.prompt == prompt
        sent_before = sum(each.handle == 0 for batch in many.batches for each in batch.responses)
        assert sent_before < 20 < 200 < last
        assert [many.next(0).update.seq for _ in range(last)] == list(range(1, last + 1))


def test_a_commit_that_hangs_or_fails_holds_up_only_its_own_seat(server, monkeypatch):
    stuck, table = Table(server.client), Table(server.client)
    append, go = server.host.store.append, asyncio.Event()

    async def failing_for_one(match_id, *arguments):
        if match_id == stuck.id:
            await go.wait()
            raise StoreUnavailable("a test")
        await append(match_id, *arguments)

    monkeypatch.setattr(server.host.store, "append", failing_for_one)
    (one, first), (two, second) = stuck.prompted(), table.prompted()
    with ManySeats(server.client) as many:
        many.send(opening(0, one), opening(1, one), opening(2, two))
        many.until(1, "update")
        try:
            many.send(*({"handle": n, "command": command(stuck, first)} for n in [0, *[1] * 10]))
            many.send({"handle": 2, "command": command(table, second)})
            assert many.until(2, "receipt").receipt.seq == 4
            assert ending(many.until(1, "end")) == ("RESOURCE_EXHAUSTED", "TOO_MANY")
        finally:
            server.loop.call_soon_threadsafe(go.set)
        assert ending(many.until(0, "end")) == ("UNAVAILABLE", "UNAVAILABLE")
        table.move()
        assert many.until(2, "update").update.seq in (4, 5)


def test_each_seat_has_its_own_allowance_of_requests(tmp_path, monkeypatch):
    monkeypatch.setattr(rate_limit, "monotonic", lambda: 1000.0)
    with ServerThread(tmp_path / "db", rate=8) as server, ManySeats(server.client) as many:
        table = Table(server.client)
        seat, prompt = table.prompted()
        many.send(opening(0, table.seats[1], after_seq=3), opening(1, seat))
        many.next(0)
        answers = []
        while not (answers and answers[-1].HasField("end")):
            many.send({"handle": 0, "command": command(table, prompt)})
            answers.append(many.next(0))
        assert (len(answers), ending(answers[-1])) == (15, ("RESOURCE_EXHAUSTED", "TOO_MANY"))
        many.send({"handle": 1, "command": command(table, prompt)})
        assert many.until(1, "receipt").receipt.seq == 4


def test_each_seat_counts_as_an_open_stream_unless_it_is_a_tournaments(tmp_path):
    entrants = "".join(f'[[entrants]]\nname = "{name}"\nremote = true\n' for name in "abc")
    creation = CreateTournamentRequest(definition=f'game = "sweet"\nformat = "round-robin"\n{entrants}')
    with ServerThread(tmp_path / "db", streams=3) as server:
        table, event = Table(server.client), server.client.call(creation, server.host.tokens.operator)
        responses = server.client.stream(WatchAssignmentsRequest(), event.tokens[0].token)
        given = next(each.assignment for each in responses if each.HasField("assignment"))
        entrant = {"handle": 3, "open": {"match_id": given.match_id, "token": given.seat_token}}
        responses.close()
        eventually(lambda: open_streams(server) == 0)
        with ManySeats(server.client) as many:
            many.send(*(opening(n, seat) for n, seat in enumerate(table.seats)), entrant)
            assert [many.next(n).WhichOneof("kind") for n in (0, 1, 3)] == ["update"] * 3
            assert ending(many.next(2)) == ("RESOURCE_EXHAUSTED", "TOO_MANY")
            with ManySeats(server.client) as late, pytest.raises(grpc.RpcError, match="3 open streams"):
                late.send(opening(0, table.seats[2])), late.next(0)
            with ManySeats(server.client) as late:
                late.send(opening(0, table.seats[2]), entrant)
                assert [late.next(n).WhichOneof("kind") for n in (0, 3)] == ["end", "update"]
        eventually(lambda: open_streams(server) == 0)


@pytest.mark.parametrize(("handles", "message"), [([1, 1], "already open"), (range(257), "limit is 256")])
def test_a_batch_that_breaks_the_protocol_ends_the_stream(still, handles, message):
    seat = Table(still.client).seats[0]
    with ManySeats(still.client) as many:
        many.send(*(opening(n, seat) for n in handles))
        with pytest.raises(grpc.RpcError, match=message):
            list(many.call)


def test_a_quiet_stream_gets_one_heartbeat_for_all_its_seats_and_ends_when_the_server_stops(tmp_path):
    with (
        ServerThread(tmp_path / "db", time := ManualTime(), sweep_ms=10, heartbeat_ms=20) as server,
        ManySeats(server.client) as many,
    ):
        many.send(*(opening(n, seat, prompts_only=True) for n, seat in enumerate(Table(server.client).seats)))
        assert [many.next(n).update.seq for n in range(3)] == [3, 3, 3]
        beat = pb.PlayManyResponse(heartbeat=match_pb2.Heartbeat(server_time=time.now()))
        assert list(islice(many.call, 3)) == [beat] * 3
        server.loop.call_soon_threadsafe(server.host.drain)
        assert {ending(many.next(n)) for n in range(3)} == {("UNAVAILABLE", "UNAVAILABLE")}
        with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
            list(many.call)
