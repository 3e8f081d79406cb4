import gc
import sys
import weakref

from gnome_server.gc_tuning import Collector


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
