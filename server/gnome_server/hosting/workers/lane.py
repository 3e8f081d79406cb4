"""Chooses between the event loop and the pool, without knowing any game.

Work is cheap if its input is small, and work of its kind has not proved slow for the same owner. A trip to a
worker costs more than a cheap move does.
"""

from collections import defaultdict
from collections.abc import Callable
from time import perf_counter, thread_time
from typing import TypeVar

from gnome_server.hosting.workers.pool import Owner, WorkerPool

T = TypeVar("T")

MAX_SMALL_REQUEST_BYTES = 2048
_ALLOWANCE_SECONDS = 0.003
"""This is more than a slice, so that quick bots which fill one after another stay on the loop."""
_MAX_EXCESS_SECONDS = 0.05
_MAX_EXCESS_PER_CALL_SECONDS = 0.03
"""One slow call is forgiven, since its time may have gone on an import or on collecting garbage."""


class Lane:
    """One kind of work for one owner, such as the previews of one seat in one match."""

    def __init__(self, pool: WorkerPool) -> None:
        self._pool = pool
        self._owner = Owner()
        self._excess_seconds = 0.0

    def is_cheap(self, request_bytes: int = 0) -> bool:
        return request_bytes <= MAX_SMALL_REQUEST_BYTES and self._excess_seconds <= _MAX_EXCESS_SECONDS

    def on_loop(self, function: Callable[..., T], *arguments: object) -> T:
        """Calls the function now, and counts the CPU time by which calls exceed their allowance.

        Reading the CPU time is a system call, so the elapsed time stands in for it until a call is slow.
        """
        clock = thread_time if self._excess_seconds else perf_counter
        began = clock()
        try:
            return function(*arguments)
        finally:
            excess = min(clock() - began - _ALLOWANCE_SECONDS, _MAX_EXCESS_PER_CALL_SECONDS)
            self._excess_seconds = max(0, self._excess_seconds + excess)

    async def in_pool(self, job: Callable[[], T], request_bytes: int = 0) -> T:
        with self._pool.holding(request_bytes if request_bytes > MAX_SMALL_REQUEST_BYTES else 0):
            return await self._pool.run(self._owner, job)


class LanesBySize:
    """Lanes for work that belongs to no match. An input waits only behind others of about its own size."""

    def __init__(self, pool: WorkerPool) -> None:
        self._lanes = defaultdict[int, Lane](lambda: Lane(pool))

    def __getitem__(self, size: int) -> Lane:
        return self._lanes[size.bit_length()]
