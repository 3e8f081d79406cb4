import asyncio

import pytest

import gnome_core as gnomes
from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_core.log import lifecycle
from gnome_server.store.interface import StoreUnavailable
from tests.server.raw_requests import at_once, command, failure
from tests.servers import ManualTime, ServerThread, Table, eventually

CLOCK = {"bank_ms": 10_000, "increment_ms": 2000, "grace_ms": 500}


def logged(table):
    """Finishes the match, checks that its log verifies, and returns the entries after the joins."""
    log = table.finish()
    assert gnomes.verify(log).valid
    return gnomes.load(log).entries(len(table.seats))


def stored(server, table):
    """Counts the entries in the store, because reading the match would wake it."""
    return len(server.run(server.host.store.entries(table.id, 0, 100)))


@pytest.mark.parametrize(("thinking", "bank"), [(0, 12_000), (500, 12_000), (501, 11_999), (10_500, 2000)])
def test_grace_is_spent_first_then_the_bank_and_the_increment_is_added(server, thinking, bank):
    table, start = Table(server.client, clock=CLOCK), server.time.now()
    assert table.snapshot().prompt.deadline == start + 10_500
    server.time.set(start + thinking)
    assert list(table.snapshot().clocks.banks_ms) == [bank - 2000, 10_000, 10_000]
    table.move()
    snapshot = table.snapshot()
    assert (list(snapshot.clocks.banks_ms), snapshot.prompt.deadline) == (
        [bank, 10_000, 10_000],
        start + thinking + 10_500,
    )


@pytest.mark.parametrize("ring", [True, False], ids=["alarm on time", "alarm late"])
@pytest.mark.parametrize("late_by", [-1, 0, 1])
def test_a_move_just_before_at_and_after_the_deadline(server, late_by, ring):
    table = Table(server.client, clock=CLOCK)
    seat, prompt = table.prompted()
    server.time.set(prompt.deadline + late_by, ring)
    if late_by > 0:
        late = failure(seat.submit, prompt, "pick sea")
        assert (late.status.name, late.details["why"]) == ("ABORTED", "timed_out")
        assert late.details["arrived_at"] == str(prompt.deadline + 1)
    else:
        seat.submit(prompt, "pick sea")
    assert table.snapshot().seq == 4
    entry = logged(table)[0]
    assert (entry.at, entry.command == lifecycle.Timeout(prompt.deadline)) == (
        prompt.deadline + late_by,
        late_by > 0,
    )


def test_a_time_out_and_the_moves_that_race_it_make_one_entry(server):
    table = Table(server.client, clock=CLOCK)
    seat, prompt = table.prompted()
    server.time.set(prompt.deadline + 1)
    assert (
        at_once(server.client, [command(table, prompt) for _ in range(5)], seat.ticket.token)
        == ["ABORTED"] * 5
    )
    assert table.snapshot().seq == 4


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
@pytest.mark.parametrize("on_timeout", [match_pb2.ON_TIMEOUT_DEFAULT, match_pb2.ON_TIMEOUT_FORFEIT])
def test_a_clock_runs_out_once_with_nobody_connected_and_the_match_out_of_memory(db, game, on_timeout):
    with ServerThread(db, ManualTime(), sweep_ms=10, idle_ms=100) as server:
        table = Table(server.client, game, clock=CLOCK | {"on_timeout": on_timeout})
        prompt = table.snapshot().prompt
        server.time.set(server.time.now() + 101)
        eventually(lambda: not list(server.host.cache))
        server.time.set(prompt.deadline + 1)
        eventually(lambda: stored(server, table) > prompt.id)
        assert table.snapshot().players[prompt.seat].conceded == (on_timeout == match_pb2.ON_TIMEOUT_FORFEIT)
        timeouts = [entry for entry in logged(table) if isinstance(entry.command, lifecycle.Timeout)]
        assert [entry.events[0] for entry in timeouts] == [lifecycle.TimedOut(prompt.seat)]


def test_an_alarm_that_a_move_has_made_early_sets_the_next_one(db):
    with ServerThread(db, ManualTime(), sweep_ms=3_600_000) as server:
        table = Table(server.client, clock=CLOCK)
        first = table.snapshot().prompt
        server.time.set(first.deadline - 1000)
        table.move()
        second = table.snapshot().prompt
        server.time.set(first.deadline + 1)
        assert table.snapshot().seq == stored(server, table) == second.id
        server.time.set(second.deadline + 1)
        eventually(lambda: stored(server, table) > second.id)


def test_time_with_no_server_up_is_refunded_and_the_clock_then_runs_on(db):
    time = ManualTime()
    with ServerThread(db, time) as server:
        table, untimed, start = Table(server.client, clock=CLOCK), Table(server.client), time.now()
        time.set(start + 4000)
    time.set(start + 64_000)
    with ServerThread(db, time, sweep_ms=10, outage_ms=30_000) as server:
        for each in (table, untimed):
            each.client, each.seats = (
                server.client,
                [server.client.rejoin(seat.ticket) for seat in each.seats],
            )
        prompt = table.snapshot().prompt
        assert (prompt.id, prompt.deadline, untimed.snapshot().seq) == (3, start + 70_500, 3)
        time.set(prompt.deadline + 1)
        eventually(lambda: stored(server, table) == 6)
        assert [(type(entry.command), entry.at - start) for entry in logged(table)[:3]] == [
            (lifecycle.Pause, 4000),
            (lifecycle.Resume, 64_000),
            (lifecycle.Timeout, 70_501),
        ]


def test_a_server_that_froze_refunds_the_time_before_it_times_a_seat_out(db):
    with ServerThread(db, time := ManualTime(), outage_ms=3000, sweep_ms=60_000) as server:
        table = Table(server.client, clock=CLOCK)
        seat, prompt = table.prompted()
        time.set(prompt.deadline + 60_000)
        assert seat.submit(prompt, prompt.default).seq == 6


def test_a_heartbeat_that_hung_through_an_outage_does_not_hide_it(db, monkeypatch):
    with ServerThread(db, time := ManualTime(), outage_ms=3000, sweep_ms=10) as server:
        table, heartbeat, hanging, go = (
            Table(server.client, clock=CLOCK),
            server.host.store.heartbeat,
            [],
            asyncio.Event(),
        )
        seat, prompt = table.prompted()

        async def slow(*arguments):
            hanging.append(True)
            await go.wait()
            return await heartbeat(*arguments)

        monkeypatch.setattr(server.host.store, "heartbeat", slow)
        eventually(lambda: hanging)
        time.set(prompt.deadline + 60_000)
        eventually(server.host.cache.get(table.id).lock.locked)  # Its alarm has fired, and is waiting.
        server.loop.call_soon_threadsafe(go.set)
        assert seat.submit(prompt, prompt.default).seq == 6


def test_a_pause_stops_the_clock_and_keeps_the_prompt(server):
    table, operator = Table(server.client, clock=CLOCK), server.host.tokens.operator
    seat, prompt = table.prompted()
    server.time.set(server.time.now() + 1500)
    server.client.call(pb.PauseMatchRequest(match_id=table.id, reason="lunch"), operator)
    server.time.set(server.time.now() + 3_600_000)
    paused = seat.snapshot()
    assert (paused.clocks.banks_ms[0], paused.prompt.HasField("deadline"), len(paused.prompt.choices)) == (
        9000,
        False,
        0,
    )
    assert failure(seat.submit, prompt, prompt.default).code == "PAUSED"
    server.client.call(pb.ResumeMatchRequest(match_id=table.id), operator)
    assert seat.snapshot().prompt.deadline == prompt.deadline + 3_600_000
    assert seat.submit(prompt, prompt.default).seq == 6
    assert logged(table)[0].command == lifecycle.Pause("lunch")


def test_the_real_clock_plays_a_whole_match_for_seats_that_never_answer(client):
    table = Table(client, clock={"grace_ms": 1}, options={"sweet": {"deals": 1}})
    assert list(client.watch(table.id))[-1].snapshot.HasField("outcome")
    assert {type(entry.command) for entry in logged(table)} == {lifecycle.Timeout}


def test_built_in_bots_never_run_out_of_time(client):
    created = client.create_match("sweet", bots=["random"] * 3, clock={"grace_ms": 1})
    assert list(client.watch(created.match_id))[-1].snapshot.HasField("outcome")
    log = client.export_log(created.match_id)
    assert (gnomes.verify(log).valid, b'timeout"}' in log) == (True, False)


def test_a_late_built_in_bot_costs_the_next_seat_no_time(server, monkeypatch):
    start, move = server.time.now(), server.host.pool.run

    async def slowly(*arguments):
        server.time.set(start + 60_000)
        return await move(*arguments)

    monkeypatch.setattr(server.host.pool, "run", slowly)
    table = Table(server.client, bots=["search:1"], clock=CLOCK, options={"sweet": {"deals": 1}})
    eventually(lambda: table.snapshot().prompt.seat == 1)
    assert (table.snapshot().prompt.deadline, table.snapshot().clocks.banks_ms[1]) == (start + 70_500, 10_000)
    assert logged(table)[1].command == lifecycle.Pause("the host's bot was late")


@pytest.mark.parametrize("meanwhile", ["outage", "pause", "resignation"])
def test_a_late_built_in_bot_still_moves_after_something_else_was_logged(db, monkeypatch, meanwhile):
    async def fail(*arguments):
        raise StoreUnavailable("the disk is full")

    with ServerThread(db, time := ManualTime(), outage_ms=3000, sweep_ms=10) as server:
        commands, operator = server.host.commands, server.host.tokens.operator
        with monkeypatch.context() as patch:
            patch.setattr(commands, "_play_bots", fail)
            table = Table(server.client, bots=["random"], clock={"grace_ms": 400})
            time.set(time.now() + 1000)
            eventually(lambda: server.host._outages._last_heartbeat == time.now())
            if meanwhile == "outage":
                time.set(time.now() + 60_000)
                eventually(lambda: stored(server, table) > 3)
            elif meanwhile == "pause":
                server.client.call(pb.PauseMatchRequest(match_id=table.id), operator)
                server.client.call(pb.ResumeMatchRequest(match_id=table.id), operator)
            else:
                table.seats[2].resign()
        eventually(lambda: table.snapshot().prompt.seat == 1)
        snapshot = table.snapshot()
        assert (snapshot.status, snapshot.prompt.deadline) == (
            match_pb2.STATUS_PLAYING,
            time.now() + 400,
        )
        assert logged(table)[0].command == lifecycle.Pause("the host's bot was late")
