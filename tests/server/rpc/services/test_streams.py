from itertools import islice

import pytest

from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from tests.server.raw_requests import status
from tests.servers import ManualTime, ServerProcess, ServerThread, Table, eventually


def updates(client, match_id, token="", after=0):
    """Opens a single stream, which the client does not resume if it breaks."""
    responses = client.stream(pb.WatchMatchRequest(match_id=match_id, after_seq=after), token)
    return (each.update for each in responses if each.HasField("update"))


def without_prompt(update):
    update.snapshot.ClearField("prompt")
    return update


def test_a_stream_cut_and_resumed_after_every_entry_equals_the_uncut_one(server):
    client = server.client
    table = Table(client, options={"sweet": {"deals": 1}})
    token = table.seats[1].ticket.token
    uncut = updates(client, table.id, token)
    received = list(islice(uncut, 3))
    for _ in range(12):
        table.move(lambda prompt: prompt.choices[-1])
        received.append(next(uncut))
    table.finish()
    received += uncut
    assert [update.seq for update in received] == list(range(1, table.snapshot().seq + 1))
    assert [next(updates(client, table.id, token, seq)) for seq in range(len(received))] == list(
        map(without_prompt, received)
    )


def test_a_backlog_has_no_prompt_and_ends_with_the_current_snapshot(server):
    table = Table(server.client)
    for _ in range(20):
        table.move()
    seat, _ = table.prompted()
    now = seat.snapshot()
    now.ClearField("text")
    for after in (0, 21, 23):
        *backlog, last = islice(
            updates(server.client, table.id, seat.ticket.token, after), max(1, 23 - after)
        )
        assert not any(update.snapshot.HasField("prompt") for update in backlog)
        assert (last.snapshot, bool(last.events)) == (now, after < 23)


def test_a_stalled_watcher_delays_nobody_and_misses_nothing(server):
    client = server.client
    created = client.create_match("sweet", bots=["random", "random", ""], options={"sweet": {"deals": 12}})
    stalled = client.stream(pb.WatchMatchRequest(match_id=created.match_id, include_text=True))
    next(stalled)
    client.join(created.match_id, created.invites[2]).resign()
    eventually(lambda: client.get_match(created.match_id).snapshot.HasField("outcome"))
    last = client.get_match(created.match_id).snapshot.seq
    assert [each.update.seq for each in stalled if each.HasField("update")] == list(range(2, last + 1))


def test_a_quiet_stream_gets_heartbeats(db):
    with ServerThread(db, time := ManualTime(), sweep_ms=10, heartbeat_ms=20) as server:
        stream = server.client.stream(pb.WatchMatchRequest(match_id=Table(server.client).id, after_seq=3))
        assert [each.heartbeat.server_time for each in islice(stream, 3)] == [0, time.now(), time.now()]


def test_cancelled_streams_let_an_idle_match_leave_memory(server):
    table = Table(server.client)
    streams = [updates(server.client, table.id) for _ in range(150)]
    assert {next(stream).seq for stream in streams} == {1}
    assert table.move().seq == 4, "idle streams must not starve other calls"
    del streams
    eventually(lambda: server.time.set(server.time.now() + 100_000) or not list(server.host.cache))
    assert table.move().seq == 5


@pytest.mark.parametrize("how", ["stop", "kill"])
def test_a_stream_that_the_server_drops_does_not_look_like_the_end(tmp_path, db, how):
    with ServerProcess(tmp_path, db=db) as server, server.client() as client:
        table = Table(client)
        stream, resuming = updates(client, table.id, after=3), client.watch(table.id)
        assert (next(stream).seq, next(resuming).seq) == (3, 1)
        assert not getattr(server, how)(), "a graceful stop exits with 0"
        assert status(lambda: stream) == "UNAVAILABLE"
        server.start()
        table.finish()
        rest = list(resuming)
        assert [update.seq for update in rest] == list(range(2, table.snapshot().seq + 1))
        assert rest[-1].snapshot.status == match_pb2.STATUS_FINISHED
