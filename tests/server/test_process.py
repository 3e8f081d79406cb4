import asyncio
import gc
import sys
import weakref
from contextlib import suppress

from gnome_server.process import Collector
from gnome_server.tasks import end_tasks


class Cycle:
    def __init__(self):
        self.itself = self


def test_young_cycles_go_at_each_step_and_old_ones_once_the_heap_has_doubled():
    old = Cycle()
    gc.collect()
    collector = Collector()
    old, young = weakref.ref(old), weakref.ref(Cycle())
    collector.step()
    assert young() is None
    assert old() is not None
    growth = [object() for _ in range(sys.getallocatedblocks() + 1000)]
    collector.step()
    assert old() is None
    del growth


def test_a_task_that_swallows_a_cancellation_is_still_ended():
    async def stubborn():
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(60)
        await asyncio.sleep(60)

    async def ended():
        task = asyncio.create_task(stubborn())
        await asyncio.sleep(0)
        await asyncio.wait_for(end_tasks([task]), 30)
        return task

    assert asyncio.run(ended()).cancelled()
