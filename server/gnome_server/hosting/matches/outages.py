"""Detects outages, and whether the store is available.

Every server writes a heartbeat to the store once a sweep. A long gap between heartbeats means that no server
could accept a move, and the store records it as an outage. `timeouts.py` refunds that time to the clocks.

A server's time never stays behind the last heartbeat. So the servers of one store agree on the time,
and a restart with the wall clock set back goes on from where the time stopped.
"""

import asyncio
from contextlib import suppress

from gnome_server.errors import log
from gnome_server.hosting.matches.stalls import StallMonitor
from gnome_server.hosting.time import Time
from gnome_server.settings import Settings
from gnome_server.store.interface import Outage, Store, StoreUnavailable

_HEARTBEAT_TIMEOUT_SECONDS = 3
_HEARTBEAT_WAITS = 6
_MISSES_UNTIL_ISOLATED = 2
_PRUNE_MS = 3600 * 1000
_MAX_SILENT_JUMP_MS = 1000


class OutageMonitor:
    def __init__(self, store: Store, time: Time, settings: Settings) -> None:
        self.outages: list[Outage] = []
        self.stalls = StallMonitor(time, settings.stall_ms)
        self._store = store
        self._time = time
        self._outage_ms = settings.outage_ms
        self._last_heartbeat = 0
        self._pruned_at = 0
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
        await self._catch_up_with_last_heartbeat()
        # With no other server, any gap since the last heartbeat was an outage.
        await self._write(self._outage_ms if self._store.shared else 0)
        self.stalls.start()

    async def stop(self) -> None:
        self.stalls.stop()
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
        writing = self._writing
        # A stall of our own uses up only one of these waits, so it is not blamed on the store.
        for _ in range(_HEARTBEAT_WAITS):
            await asyncio.wait([writing], timeout=_HEARTBEAT_TIMEOUT_SECONDS / _HEARTBEAT_WAITS)
            if writing.done():
                return writing.result()
        raise StoreUnavailable(f"no answer in {_HEARTBEAT_TIMEOUT_SECONDS} s")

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

    async def prune(self) -> None:
        """Once an hour, deletes the outages that no clock can still be owed."""
        if (now := self._time.now()) - self._pruned_at >= _PRUNE_MS:
            await self._store.prune_outages(now - _PRUNE_MS)
            self._pruned_at = now

    async def _catch_up_with_last_heartbeat(self) -> None:
        last = await self._store.last_heartbeat()
        if (behind := last - self._time.now()) > _MAX_SILENT_JUMP_MS:
            log.warning("clock behind the database", ms=behind)
        self._time.advance_to(last)

    async def _write(self, max_gap: int) -> None:
        now = self._time.now()
        outages = await self._store.heartbeat(now, max_gap)
        if self._store.shared:
            await self._catch_up_with_last_heartbeat()
        self.outages, self._last_heartbeat = outages, now
