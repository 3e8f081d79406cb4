import asyncio
import os
import time
from functools import partial
from itertools import count

import pytest

from gnome_core import Refusal, find_game
from gnome_server.hosting.workers import lane, pool
from gnome_server.hosting.workers.pool import OutOfTime, Owner, WorkerPool
from gnome_server.hosting.workers.slices import SLICE_SECONDS, Slices
from gnome_server.settings import Settings

ENDLESS = partial(exec, "while True: pass")


def with_pool(test, **settings):
    async def main():
        workers = WorkerPool(Settings(**{"workers": 2} | settings))
        try:
            async with asyncio.timeout(120):
                await test(workers)
        finally:
            workers.stop()

    asyncio.run(main())


def test_endless_jobs_cannot_take_the_last_worker_and_owners_take_turns():
    async def test(workers):
        endless = [asyncio.create_task(workers.run(Owner(), ENDLESS)) for _ in range(2)]
        await asyncio.sleep(0)
        finished, greedy, modest = [], Owner(), Owner()

        async def ask(owner):
            await workers.run(owner, os.getpid)
            finished.append(owner)

        await asyncio.gather(*map(ask, [greedy] * 5 + [modest]))
        assert finished.index(modest) == 1
        assert (len(workers), [each.done() for each in endless]) == (2, [False] * 2)
        workers.stop()
        assert [each.code for each in await asyncio.gather(*endless, return_exceptions=True)] == [
            "UNAVAILABLE"
        ] * 2

    with_pool(test, work_ms=3_600_000)


def test_a_job_is_stopped_at_the_time_limit():
    async def test(workers):
        with pytest.raises(OutOfTime, match=r"limit of 0\.05 s"):
            await workers.run(Owner(), ENDLESS)
        assert len(workers) == 0

    with_pool(test, work_ms=50)


def test_a_worker_survives_a_refusal_is_replaced_when_it_dies_and_ends_when_it_is_idle(monkeypatch):
    async def test(workers):
        run = partial(workers.run, Owner())
        first = await run(os.getpid)
        with pytest.raises(Refusal, match='There is no game "chess"'):
            await run(partial(find_game, "chess"))
        assert await run(os.getpid) == first
        with pytest.raises(Refusal, match="has stopped"):
            await run(partial(os._exit, 1))
        monkeypatch.setattr(pool, "_IDLE_SECONDS", 0)
        assert await run(os.getpid) != first
        await asyncio.sleep(0.01)
        assert len(workers) == 0

    with_pool(test)


def test_large_requests_that_wait_are_bounded_in_bytes_and_small_ones_are_still_served():
    async def test(workers):
        with workers.holding(pool._MAX_WAITING_BYTES):
            with pytest.raises(Refusal, match="too many large requests"):
                await lane.Lane(workers).in_pool(os.getpid, 100_000)
            assert await lane.Lane(workers).in_pool(int, 100) == 0
        with workers.holding(100_000):
            pass

    with_pool(test)


@pytest.mark.parametrize(
    ("milliseconds", "cheap"),
    [([2] * 500, True), ([900, *[1] * 20] * 5, True), ([900, 900], False), ([5] * 30, False)],
    ids=["always quick", "a rare pause", "twice very slow", "always a little slow"],
)
def test_work_leaves_the_loop_once_it_has_proved_slow(monkeypatch, milliseconds, cheap):
    readings = iter([reading for each in milliseconds for reading in (0, each / 1000)])
    for clock in ("thread_time", "perf_counter"):
        monkeypatch.setattr(lane, clock, readings.__next__)
    measured = lane.Lane(WorkerPool(Settings()))
    for _ in milliseconds:
        measured.on_loop(int)
    assert measured.is_cheap() == cheap


def test_work_that_only_waits_for_a_busy_machine_stays_on_the_loop(monkeypatch):
    monkeypatch.setattr(lane, "perf_counter", count().__next__)
    monkeypatch.setattr(lane, "thread_time", lambda: 0)
    measured = lane.Lane(WorkerPool(Settings()))
    for _ in range(100):
        measured.on_loop(int)
        assert measured.is_cheap()


def test_the_loop_turns_between_slices_and_a_failure_reaches_only_its_caller():
    async def main():
        slices, order = Slices(), []

        def work(n):
            time.sleep(SLICE_SECONDS)
            order.append(n)
            asyncio.get_running_loop().call_soon(order.append, "turn")
            return 1 // n

        results = await asyncio.gather(
            *(slices.run(partial(work, n)) for n in range(3)), return_exceptions=True
        )
        assert order == [0, "turn", 1, "turn", 2, "turn"]
        assert (type(results[0]), results[1:]) == (ZeroDivisionError, [1, 0])

    asyncio.run(main())
