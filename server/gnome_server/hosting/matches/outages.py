"""Detects outages, and whether the store is available.

Every server writes a heartbeat to the store once a sweep. A long gap between heartbeats means that no server
could accept a move, and the store records it as an outage. `timeouts.py` refunds that time to the clocks.
"""

import asyncio
from contextlib import suppress

from gnome_server.errors import log
from gnome_server.hosting.time import Time
from gnome_server.settings import Settings
from gnome_server.store.interface import Outage, Store, StoreUnavailable

_HEARTBEAT_TIMEOUT_SECONDS = 3
_MISSES_UNTIL_ISOLATED = 2


class OutageMonitor:
    def __init__(self, store: Store, time: Time, settings: Settings) -> None:
        self.outages: list[Outage] = []
        self._store = store
        self._time = time
        self._outage_ms = settings.outage_ms
        self._last_heartbeat = 0
        self._misses = 0
        self._writing: asyncio.Task[None] | None = None

    @property
    def store_up(self) -> bool:
        return not self._misses

    @property
    def isolated(self) -> bool:
        """Whether this server has lost a shared store. Its watchers should then reconnect to another."""
        return self._store.shared and self._misses >= _MISSES_UNTIL_ISOLATED

    @property
    def heartbeat_overdue(self) -> bool:
        """Whether the last heartbeat is so old that there may be an outage which `outages` lacks."""
        return self._time.now() - self._last_heartbeat > self._outage_ms

    async def start(self) -> None:
        # With no other server, any gap since the last heartbeat was an outage.
        await self._write(self._outage_ms if self._store.shared else 0)

    async def stop(self) -> None:
        if self._writing:
            await asyncio.wait([self._writing])
        if self.store_up:
            with suppress(StoreUnavailable):
                await self.heartbeat()

    async def heartbeat(self) -> None:
        """Writes a heartbeat, or raises StoreUnavailable. Concurrent callers share one write."""
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write(self._outage_ms))
            self._writing.add_done_callback(lambda task: task.cancelled() or task.exception())
        if not (await asyncio.wait([writing := self._writing], timeout=_HEARTBEAT_TIMEOUT_SECONDS))[0]:
            raise StoreUnavailable(f"no answer in {_HEARTBEAT_TIMEOUT_SECONDS} s")
        writing.result()

    async def check(self) -> None:
        """Writes a heartbeat, and updates `store_up` according to whether that worked."""
        try:
            await self.heartbeat()
        except StoreUnavailable as error:
            if self.store_up:
                log.warning("store unavailable", error=str(error))
            self._misses += 1
        else:
            if not self.store_up:
                log.info("store available")
            self._misses = 0

    async def _write(self, max_gap: int) -> None:
        now = self._time.now()
        self.outages = await self._store.heartbeat(now, max_gap)
        self._last_heartbeat = now
