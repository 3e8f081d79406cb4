"""Stalls, steps of the wall clock, and the table of outages."""

import asyncio
import time as real_time
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core.engine.position import first_position
from gnome_core.engine.referee import advance
from gnome_core.engine.terms import read_terms, write_header
from gnome_core.log import lifecycle
from gnome_core.log.records import Clock, OnTimeout, SeedSource
from gnome_server.hosting import time as time_module
from gnome_server.hosting.matches import outages as outages_module
from gnome_server.hosting.matches import timeouts
from gnome_server.settings import Settings
from gnome_server.store.interface import Outage
from tests.servers import ManualTime, ServerThread, Table, eventually

HOUR = 3_600_000
CLOCK = {"bank_ms": 600_000}


@pytest.fixture
def wall(monkeypatch):
    """Setting `wall.error_ms` steps the wall clock that the server reads."""
    wall = SimpleNamespace(error_ms=0, monotonic_ns=real_time.monotonic_ns)
    wall.time_ns = lambda: real_time.time_ns() + wall.error_ms * 1_000_000
    monkeypatch.setattr(time_module, "time", wall)
    return wall


def pauses(table):
    return [
        each for each in gnomes.load(table.finish()).entries() if isinstance(each.command, lifecycle.Pause)
    ]


def reconnected(table, server):
    table.client, table.seats = server.client, [server.client.rejoin(seat.ticket) for seat in table.seats]
    return table


def time_left(table):
    snapshot = table.snapshot()
    return snapshot.prompt.deadline - snapshot.clocks.server_time


@pytest.mark.parametrize(("stall", "refunded"), [(100, 0), (101, 101), (2500, 2500)])
def test_a_stall_over_100_ms_is_refunded_before_anyone_is_timed_out(db, stall, refunded):
    with ServerThread(db, time := ManualTime(), stall_ms=100) as server:
        table = Table(server.client, clock={"bank_ms": 200})
        time.set(time.now() + stall)
        table.move()
        assert table.snapshot().clocks.banks_ms[0] == 200 - stall + refunded
        assert [each.command.reason for each in pauses(table)] == ["the server stalled"] * bool(refunded)


def test_a_stall_within_the_grace_is_not_logged(db):
    with ServerThread(db, time := ManualTime(), stall_ms=100) as server:
        table = Table(server.client, clock={"grace_ms": 1000})
        time.set(time.now() + 500)
        assert (table.move().seq, pauses(table)) == (4, [])


@pytest.mark.parametrize("store_answers", [True, False])
def test_a_stall_during_a_heartbeat_is_not_blamed_on_the_store(monkeypatch, store_answers):
    monkeypatch.setattr(outages_module, "_HEARTBEAT_TIMEOUT_SECONDS", 0.05)

    async def heartbeat(now, max_gap):
        real_time.sleep(0.1)
        for _ in range(5):  # A store's answer takes a few turns of the loop to arrive.
            await asyncio.sleep(0 if store_answers else 3600)
        return []

    store = SimpleNamespace(heartbeat=heartbeat, shared=False)
    monitor = outages_module.OutageMonitor(store, ManualTime(), Settings())
    asyncio.run(monitor.check())
    assert monitor.store_up is store_answers


def test_a_loop_that_is_really_blocked_is_noticed(db):
    with ServerThread(db, stall_ms=100) as server:
        table = Table(server.client, clock=CLOCK)
        deadline = table.snapshot().prompt.deadline
        server.loop.call_soon_threadsafe(real_time.sleep, 0.15)
        server.loop.call_soon_threadsafe(server.host.scheduler.wake, table.id)
        eventually(lambda: table.snapshot().prompt.deadline >= deadline + 150)


def test_the_next_seat_does_not_pay_for_a_slow_commit(db, monkeypatch):
    with ServerThread(db, time := ManualTime(), stall_ms=100) as server:
        server.loop.call_soon_threadsafe(server.host._outages.stalls.stop)  # The loop itself does not stall.
        table, append = Table(server.client, clock={"bank_ms": 200}), server.host.store.append

        async def slowly(*arguments):
            monkeypatch.undo()
            time.set(time.now() + 2000)
            await append(*arguments)

        monkeypatch.setattr(server.host.store, "append", slowly)
        table.move()
        table.move()
        assert list(table.snapshot().clocks.banks_ms) == [200] * 3


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(1, 60)), min_size=1))
def test_each_millisecond_that_was_lost_since_the_last_entry_is_refunded_once(spans):
    match, clock = gnomes.new_match("sweet"), Clock(1000, 0, 0, OnTimeout.DEFAULT)
    header = write_header(match.game, 3, match.header.options, bytes(32), SeedSource.HOST, clock=clock)
    position = first_position(read_terms(header, bytes(32), gnomes.find_game))
    for seat in range(3):
        position = advance(position, seat, lifecycle.Join("", ""), 100).position
    lost = {ms for start, length in spans for ms in range(start, start + length) if ms >= 100}
    stalls = [Outage(start, start + length) for start, length in spans]
    steps = timeouts.refund_stalls(position, ("",) * 3, stalls, 400)
    assert (steps[-1].position if steps else position).deadline == 1100 + len(lost)


@pytest.mark.parametrize("step", [HOUR, -HOUR])
def test_a_step_of_the_wall_clock_changes_no_deadline_then_or_after_a_restart(db, wall, step):
    with ServerThread(db, sweep_ms=10, outage_ms=HOUR // 2) as server:
        before = Table(server.client, clock=CLOCK)
        deadline = before.snapshot().prompt.deadline
        wall.error_ms = step
        server.run(server.host._outages.heartbeat())
        during = Table(server.client, clock=CLOCK)
        assert (before.snapshot().prompt.deadline, before.move().seq) == (deadline, 4)
        wall.error_ms = 0
        after = Table(server.client, clock=CLOCK)
    with ServerThread(db) as server:
        for table in (
            reconnected(during, server),
            reconnected(after, server),
            Table(server.client, clock=CLOCK),
        ):
            assert table.snapshot().prompt.deadline - real_time.time() * 1000 == pytest.approx(
                600_000, abs=60_000
            )


@pytest.mark.parametrize("step", [HOUR, -HOUR])
def test_a_restart_with_the_wall_clock_wrong_neither_takes_nor_gives_time(db, wall, step):
    with ServerThread(db) as server:
        table = Table(server.client, clock=CLOCK)
    for wall.error_ms in (step, 0):
        with ServerThread(db, outage_ms=HOUR // 2) as server:
            assert time_left(reconnected(table, server)) == pytest.approx(600_000, abs=60_000)
            quick = Table(server.client, clock={"grace_ms": 1, "on_timeout": "ON_TIMEOUT_FORFEIT"})
            assert list(server.client.watch(quick.id))[-1].snapshot.HasField("outcome")


def test_servers_whose_wall_clocks_disagree_come_to_one_time_and_nobody_loses_by_it(url, wall):
    with ServerThread(url, sweep_ms=10) as first:
        table = Table(first.client, clock=CLOCK)
        wall.error_ms = HOUR
        with ServerThread(url, sweep_ms=10) as second:
            eventually(lambda: first.host.time.now() > real_time.time() * 1000 + HOUR / 2)
            table.move()
            assert list(reconnected(table, second).snapshot().clocks.banks_ms) == pytest.approx(
                [600_000] * 3, abs=60_000
            )


def test_outages_are_deleted_once_no_running_clock_is_older(db):
    def outages():
        return server.run(server.host.store.heartbeat(0, 0))

    def pass_time(hours):
        time.set(time.now() + hours * HOUR)
        eventually(lambda: server.host._outages._pruned_at == time.now())
        eventually(lambda: time.now() in [each.end for each in outages()])

    with ServerThread(db, time := ManualTime(), outage_ms=3000, sweep_ms=10) as server:
        table = Table(server.client, clock={"bank_ms": 100 * HOUR})
        for _ in range(3):
            pass_time(2)
        assert (len(outages()), table.move().seq > 4) == (3, True)
        assert table.snapshot().clocks.banks_ms[0] == 100 * HOUR
        table.finish()
        pass_time(2)
        assert len(outages()) == 1
