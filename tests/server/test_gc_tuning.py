"""A collection pauses the server for as long as it traverses objects, so these tests count those objects."""

import gc
import json
import subprocess
import sys
import weakref

import pytest

from gnome_server.gc_tuning import Collector

CACHED = 100_000

# The program keeps CACHED objects and steadily replaces them, as play replaces cached positions. It runs in
# a process of its own, because the collector changes the whole interpreter.
STEADY_PLAY = f"""
import asyncio, gc, json, sys
from gnome_server import gc_tuning

def count_traversed(phase, info):
    if phase == "start":
        pauses.append(sum(len(gc.get_objects(each)) for each in range(info["generation"] + 1)))

async def main(tuned, cyclic):
    gc_tuning._YOUNG_SECONDS = 0
    gc.freeze()
    if tuned:
        collecting = asyncio.create_task(gc_tuning.Collector().run())
    cache, peak = [None] * {CACHED}, 0
    for n in range(12 * {CACHED}):
        cache[n % {CACHED}] = position = [n]
        if cyclic:
            position.append(position)
        if n == 2 * {CACHED}:
            warm = sys.getallocatedblocks()
            gc.callbacks.append(count_traversed)
        if n % 2000 == 0:
            await asyncio.sleep(0)
            peak = max(peak, sys.getallocatedblocks())
    print(json.dumps({{"longest_pause": max(pauses, default=0), "growth": peak / warm}}))

pauses = []
asyncio.run(main("tuned" in sys.argv, "cyclic" in sys.argv))
"""


def steady_play(*flags):
    return json.loads(subprocess.check_output([sys.executable, "-c", STEADY_PLAY, *flags]))


def test_no_pause_in_steady_play_traverses_more_than_a_small_part_of_the_cache():
    assert 0 < steady_play("tuned")["longest_pause"] < CACHED / 10


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="Python's own policy changed in 3.14")
def test_pythons_own_policy_traverses_the_whole_cache_so_the_tuning_is_needed():
    assert steady_play("cyclic")["longest_pause"] >= CACHED


def test_cycles_that_become_garbage_when_old_are_still_collected():
    assert steady_play("tuned", "cyclic")["growth"] < 2.5


def test_old_cycles_are_collected_when_the_server_becomes_idle():
    class Cycle:
        pass

    is_idle, cycle = False, Cycle()
    cycle.itself, gone = cycle, weakref.ref(cycle)
    gc.collect()
    collector = Collector(lambda: is_idle)
    del cycle
    collector.step()
    assert gone()
    is_idle = True
    collector.step()
    assert not gone()
