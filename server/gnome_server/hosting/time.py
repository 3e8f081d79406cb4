"""The only source of time for anything that decides a match or a tournament.

Deadlines, outages, leases, expiry, join time-outs and the times in logs all come from a `Time`, so a test can
drive them with a manual clock.

Real time is used only where it decides nothing. Sweeps, polls, stream heartbeats and I/O time-outs wait on
the event loop's clock, and CPU slices and metrics are measured with `perf_counter`.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol


class Alarm(Protocol):
    def cancel(self) -> None: ...


class Time(Protocol):
    def now(self) -> int:
        """Returns the time in Unix milliseconds. It never goes back."""

    def advance_to(self, at: int) -> None:
        """Jumps forward to that time, unless it has passed."""

    def call_at(self, at: int, callback: Callable[[], None]) -> Alarm:
        """Calls back at that time, or soon if it has passed, but never from within this call."""


class SystemTime:
    """Reads the wall clock once, and then counts monotonic time. A step of the wall clock changes nothing."""

    def __init__(self) -> None:
        self._offset_ns = time.time_ns() - time.monotonic_ns()

    def now(self) -> int:
        return (self._offset_ns + time.monotonic_ns()) // 1_000_000

    def advance_to(self, at: int) -> None:
        self._offset_ns = max(self._offset_ns, at * 1_000_000 - time.monotonic_ns())

    def call_at(self, at: int, callback: Callable[[], None]) -> Alarm:
        return asyncio.get_running_loop().call_later(max(0, at - self.now()) / 1000, callback)
