"""Behind a TCP balancer, both clients leave a server that has lost its database or has frozen."""

import asyncio
import re
import threading
import time
from contextlib import closing, contextmanager

import pytest

import gnome_core as gnomes
from gnome_client import AsyncClient, Client, transport
from gnome_client.streams import Watchdog
from gnome_server.store.interface import StoreUnavailable
from tests.balancer import Balancer
from tests.servers import ServerThread, Table, eventually


def play_blocking(address, ticket, decide):
    with Client(address, receipts=False) as client:
        (seat := client.rejoin(ticket)).play(decide)
    return seat.receipts


def play_async(address, ticket, decide):
    async def play():
        async with AsyncClient(address, receipts=False) as client:
            await (seat := client.rejoin(ticket)).play(decide)
        return seat.receipts

    return asyncio.run(play())


with_both_clients = pytest.mark.parametrize("play", [play_blocking, play_async])


@contextmanager
def two_servers(db, **settings):
    with (
        ServerThread(db, **settings) as first,
        ServerThread(db, **settings) as second,
        Balancer(first.address, second.address) as balancer,
    ):
        yield first, second, balancer


def play_through(fault, play, second, balancer):
    """Plays a match in which `fault` is called at the third prompt, and checks that the move was not lost."""
    table = Table(second.client, sign=True, bots=["", "passive", "passive"], options={"sweet": {"deals": 1}})
    asked = []

    def decide(update):
        asked.append(update.snapshot.prompt.id)
        if len(asked) == 3:
            fault()
        return update.snapshot.prompt.default

    receipts = play(balancer.address, table.seats[0].ticket, decide)
    assert len(asked) == len(set(asked)) > 3
    assert gnomes.verify(second.client.export_log(table.id), receipts).valid
    assert balancer.connected[1:] == [second.address]
    eventually(lambda: not balancer.open_connections)


@with_both_clients
def test_a_server_that_has_lost_its_database_is_left_for_another(url, monkeypatch, play):
    async def unavailable(*arguments):
        raise StoreUnavailable("a test")

    with two_servers(url, sweep_ms=20) as (first, second, balancer):
        play_through(
            lambda: monkeypatch.setattr(first.host.store, "append", unavailable), play, second, balancer
        )


@with_both_clients
def test_a_server_that_answers_no_ping_is_left_for_another(url, monkeypatch, play):
    """The intervals of the pings are shortened, and nothing else is left that could find the fault."""
    options = [
        (key, value // 5 if re.search("keepalive|ping_", key) else value)
        for key, value in transport.CHANNEL_OPTIONS
    ]
    monkeypatch.setattr(transport, "CHANNEL_OPTIONS", options)
    monkeypatch.setattr(transport, "_TIMEOUT_SECONDS", 3600)
    monkeypatch.setattr(Watchdog, "TICK_SECONDS", 3600)
    with two_servers(url, sweep_ms=20) as (first, second, balancer):
        began = time.monotonic()
        play_through(lambda: balancer.frozen.add(first.address), play, second, balancer)
        assert time.monotonic() - began < 55, "gRPC's own time-out for a ping, of a minute, was used"


@contextmanager
def watching_blocking(address, ticket):
    with (
        Client(address, receipts=False) as client,
        closing(client.rejoin(ticket).watch(after_seq=3)) as updates,
    ):
        yield lambda: next(updates)


@contextmanager
def watching_async(address, ticket):
    async def start():
        client = AsyncClient(address, receipts=False)
        return client, client.rejoin(ticket).watch(after_seq=3)

    async def read():
        return await anext(updates)

    async def stop():
        await updates.aclose()
        await client.close()

    with asyncio.Runner() as runner:
        client, updates = runner.run(start())
        yield lambda: runner.run(read())
        runner.run(stop())


@pytest.mark.parametrize("watching", [watching_blocking, watching_async])
def test_a_server_that_answers_pings_but_sends_no_heartbeat_is_left_for_another(url, monkeypatch, watching):
    """gRPC answers pings on threads of its own, so they go on while the server's event loop is stuck."""
    monkeypatch.setattr(Watchdog, "TICK_SECONDS", 0.3)
    frozen, thaw = threading.Event(), threading.Event()
    with two_servers(url, sweep_ms=20, heartbeat_ms=40) as (first, second, balancer):
        table = Table(second.client)
        try:
            with watching(balancer.address, table.seats[1].ticket) as read:
                assert read().seq == 3
                first.loop.call_soon_threadsafe(lambda: (frozen.set(), thaw.wait(60), thaw.set()))
                assert frozen.wait(30)
                table.move()
                assert (read().seq, thaw.is_set(), balancer.connected[1:]) == (4, False, [second.address])
        finally:
            thaw.set()


def test_the_watchdog_counts_only_the_time_spent_waiting_for_a_message():
    cancelled = []
    watchdog = Watchdog(lambda: cancelled.append(True))
    for pause, ticks in ((watchdog.wait, 5), (watchdog.rest, 100), (watchdog.wait, 5)):
        pause()
        for _ in range(ticks):
            watchdog.tick()
    assert not cancelled
    watchdog.tick()
    assert (cancelled, watchdog.failure.may_pass) == ([True], True)
