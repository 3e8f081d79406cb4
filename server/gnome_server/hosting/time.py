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
        """Returns the time in Unix milliseconds."""

    def call_at(self, at: int, callback: Callable[[], None]) -> Alarm:
        """Calls back at that time, or soon if it has passed, but never from within this call."""


class SystemTime:
    def now(self) -> int:
        return time.time_ns() // 1_000_000

    def call_at(self, at: int, callback: Callable[[], None]) -> Alarm:
        return asyncio.get_running_loop().call_later(max(0, at - self.now()) / 1000, callback)
