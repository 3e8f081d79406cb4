"""Notices when this server's event loop has stood still, so that the time can be refunded to the clocks."""

import asyncio
from collections import deque

from gnome_server.errors import log
from gnome_server.hosting.time import Time
from gnome_server.store.interface import Outage

_TICK_SECONDS = 0.02
_MAX_REMEMBERED = 1000


class StallMonitor:
    """Unlike an outage, a stall is known only to the server that had it."""

    def __init__(self, time: Time, stall_ms: int) -> None:
        self.stall_ms = stall_ms
        self._time = time
        self._stalls: deque[Outage] = deque(maxlen=_MAX_REMEMBERED)
        self._ticked_at = 0
        self._timer: asyncio.TimerHandle | None = None

    def start(self) -> None:
        self._ticked_at = self._time.now()
        self._tick()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def between(self, start: int, end: int) -> list[Outage]:
        """Returns the stalls that ended after `start`, and no later than `end`."""
        if not self._stalls or self._stalls[-1].end <= start:
            return []
        return [each for each in self._stalls if start < each.end <= end]

    def now(self) -> int:
        """Returns the time. After a stall, a call may be served before the next tick, so this looks too."""
        now = self._time.now()
        if self._timer and now - self._ticked_at > self.stall_ms:
            self._stalls.append(Outage(self._ticked_at, now))
            log.debug("stalled", ms=now - self._ticked_at)
        self._ticked_at = now
        return now

    def _tick(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)
        self.now()
