"""Tunes the garbage collector and the open-file limit of a process that does nothing but serve."""

import asyncio
import ctypes
import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

_YOUNG_SECONDS = 0.2
_NEVER = 2**31 - 1


def allow_many_connections() -> None:
    """Raises the open-file limit, since each watcher may need a connection and the default is often 1,024."""
    if sys.platform != "win32":
        import resource

        hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))


class Collector:
    """Collects young cycles often, and traverses the whole heap only after the heap has doubled.

    Python's own policy traverses it whenever enough objects have been replaced, which steady play does all
    the time. With thousands of matches in memory, each traversal pauses every move for most of a second.
    """

    def __init__(self, is_idle: Callable[[], bool] = lambda: False) -> None:
        """Each time that the process becomes idle, when a pause harms nobody, it gives memory back."""
        self._is_idle = is_idle
        self._was_idle = True
        self._min_heap_blocks = sys.getallocatedblocks()
        """The smallest that the heap has been since the last full collection."""

    async def run(self) -> NoReturn:
        """Replaces the interpreter's policy until it is cancelled."""
        gc.freeze()  # Imported modules are never freed, so no collection needs to traverse them.
        usual = gc.get_threshold()
        gc.set_threshold(50_000, 10, _NEVER)
        try:
            while True:
                await asyncio.sleep(_YOUNG_SECONDS)
                self.step()
        finally:
            gc.set_threshold(*usual)

    def step(self) -> None:
        gc.collect(1)
        size = sys.getallocatedblocks()
        was_idle, self._was_idle = self._was_idle, self._is_idle()
        if size > 2 * self._min_heap_blocks or (self._was_idle and not was_idle):
            gc.collect()
            _trim()
            self._min_heap_blocks = sys.getallocatedblocks()
        else:
            self._min_heap_blocks = min(self._min_heap_blocks, size)


def _trim() -> None:
    """glibc keeps the free pages in the middle of its heap unless it is asked for them."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # Other C libraries lack the function.
            ctypes.CDLL(None).malloc_trim(0)
