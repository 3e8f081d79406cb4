"""A large match plays as any other does, but none of its rules run in the server's own process."""

import asyncio
import gc
import pickle
from contextlib import closing

import pytest

import gnome_core as gnomes
from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.replay_service_pb2 import ReplayMatchRequest
from gnome_core.bots.builtin import bot_move
from gnome_core.engine.terms import Terms
from gnome_core.log import lifecycle
from gnome_server.hosting.workers.pool import OutOfTime
from tests.heavy_inputs import large_battle, refused_file
from tests.server.raw_requests import failure
from tests.servers import ManualTime, ServerThread, Table, eventually

BATTLE = large_battle(in_a_unit=2, walls=300)
CLOCK = {"bank_ms": 10_000}
RULES = ("read_options", "initial", "parse", "check", "decide", "choices", "view", "preview", "greedy")


@pytest.fixture
def no_workers(monkeypatch):
    """Runs a server's jobs on its loop, to save starting processes. `before` is awaited ahead of each job."""

    def patch(server, before=None):
        async def run(owner, job):
            if before:
                await before()
            return pickle.loads(pickle.dumps(job))()

        monkeypatch.setattr(server.host.pool, "run", run)

    return patch


def test_no_rule_of_a_large_match_runs_on_the_loop_from_creation_to_replay(db, monkeypatch):
    local = gnomes.new_match("wars", scenario=gnomes.read_toml(BATTLE), seed="large")
    bot_seat, first = local.prompt.seat, bot_move("greedy", local._position)
    bots = ["greedy" if seat == bot_seat else "" for seat in (0, 1)]
    with ServerThread(db, time := ManualTime(), sweep_ms=20) as server, monkeypatch.context() as patch:
        for name in RULES:
            patch.setattr(local.game, name, None, raising=False)
        client = server.client
        table = Table(client, "wars", scenario_text=BATTLE, seed="large", bots=bots, clock=CLOCK)
        seat = table.seats[1 - bot_seat]
        prompt = eventually(lambda: (prompt := seat.snapshot().prompt).choices and prompt)
        about, token = {"match_id": table.id, "text": prompt.default.text}, seat.ticket.token
        assert client.call(pb.ValidateCommandRequest(**about), token).legal
        assert client.call(pb.PreviewCommandRequest(**about)).preview.HasField("wars")
        assert failure(seat.submit, prompt, "nonsense").code == "MALFORMED"
        seat.submit(prompt, prompt.default.command)
        time.set(eventually(lambda: (prompt := seat.snapshot().prompt).choices and prompt).deadline + 1)
        log = table.finish()
        time.set(time.now() + 1)
        eventually(lambda: not list(server.host.cache))  # What follows must rebuild it, as after a restart.
        watched = [update.hash for update in client.watch(table.id)]
        for request in (ReplayMatchRequest(match_id=table.id), ReplayMatchRequest(log=log)):
            assert [each.update.hash for each in client.stream(request)] == watched
        assert client.verify_log(log).valid
        assert failure(client.create_match, "wars", scenario_text=refused_file()).code == "BAD_OPTION"
    entries = gnomes.load(log).entries()
    assert ([each.hash for each in entries], entries[2].command) == (watched, first)
    assert any(isinstance(each.command, lifecycle.Timeout) for each in entries)


def test_cheap_matches_start_no_worker(server):
    for game in gnomes.GAME_IDS:
        table = Table(server.client, game)
        table.move()
        table.finish()
        assert list(server.client.stream(ReplayMatchRequest(match_id=table.id)))
    assert len(server.host.pool) == 0


def test_the_next_seat_does_not_pay_for_the_time_that_a_worker_took(db, no_workers):
    async def slowly():
        time.set(time.now() + 700)

    with ServerThread(db, time := ManualTime(), stall_ms=100) as server:
        server.loop.call_soon_threadsafe(server.host._outages.stalls.stop)  # The loop itself does not stall.
        no_workers(server)
        table = Table(server.client, "wars", scenario_text=BATTLE, clock=CLOCK)
        seat, prompt = table.prompted()
        no_workers(server, slowly)
        seat.submit(prompt, prompt.default)
        no_workers(server)
        assert list(table.snapshot().clocks.banks_ms) == [10_000, 10_000]


def test_a_thinking_bot_holds_no_lock_and_stops_when_its_match_does(server, no_workers):
    thinking, stopped = [], []

    async def for_ever():
        thinking.append(True)
        try:
            await asyncio.Event().wait()
        finally:
            stopped.append(True)

    no_workers(server, for_ever)
    table = Table(server.client, bots=["search"])
    eventually(lambda: thinking)
    server.client.call(pb.AbortMatchRequest(match_id=table.id), server.host.tokens.operator)
    eventually(lambda: stopped)
    assert (table.snapshot().status, len(thinking)) == (match_pb2.STATUS_ABORTED, 1)


def test_a_stream_is_sent_heartbeats_while_its_update_waits_for_a_worker(tmp_path, no_workers):
    with ServerThread(tmp_path / "db", heartbeat_ms=20) as server:
        no_workers(server)
        table = Table(server.client, "wars", scenario_text=BATTLE)
        no_workers(server, (free := asyncio.Event()).wait)
        with closing(server.client.stream(pb.WatchMatchRequest(match_id=table.id))) as stream:
            assert next(stream).HasField("heartbeat")
            server.loop.call_soon_threadsafe(free.set)
            assert next(each.update for each in stream if each.HasField("update")).seq == 1


def test_a_bot_that_reaches_the_time_limit_plays_the_default(server, no_workers):
    async def too_long():
        raise OutOfTime("TOO_LARGE", "", "")

    no_workers(server, too_long)
    table = Table(server.client, bots=["search"], seed="slow")
    eventually(lambda: table.snapshot().prompt.seat == 1)
    server.client.call(pb.AbortMatchRequest(match_id=table.id), server.host.tokens.operator)
    played = gnomes.load(server.client.export_log(table.id))
    assert played.entries()[3].command == played.at(3).prompt.default


def test_large_matches_share_a_bounded_memory_and_a_wait_for_it_is_refunded(db, no_workers):
    with ServerThread(db, time := ManualTime(), large_match_bytes=1, sweep_ms=60_000) as server:
        no_workers(server)
        first, second = (Table(server.client, "wars", scenario_text=BATTLE, clock=CLOCK) for _ in range(2))
        assert [each.id for each in server.host.cache] == [second.id]
        seat, prompt = first.prompted()
        with closing(server.client.stream(pb.WatchMatchRequest(match_id=second.id))) as watching:
            next(watching)
            assert failure(first.snapshot).status.name == "RESOURCE_EXHAUSTED"
            assert Table(server.client).move().seq == 4
            time.set(time.now() + 3000)
        eventually(lambda: not server.host.cache.get(second.id).pins)
        seat.submit(prompt, prompt.default)
        assert list(first.snapshot().clocks.banks_ms) == [10_000, 10_000]


def test_a_match_that_has_ended_leaves_nothing_of_itself_in_memory(server):
    table = Table(server.client, "wars")
    table.move()
    log = table.finish()
    assert len(list(server.client.watch(table.id))) == len(log.splitlines()) - 2
    eventually(lambda: not list(server.host.cache))

    def is_held():
        # Values are not tracked by the collector, so they are looked for among what its objects refer to.
        found = (each for each in gc.get_referents(*gc.get_objects()) if type(each) is Terms)
        return any(each.header.match_id == table.id for each in found)

    eventually(lambda: gc.collect() is not None and not is_held())
