"""Whether the store is there, and when no server was."""

import asyncio
from contextlib import suppress

from gnome_server.errors import log
from gnome_server.hosting.time import Time
from gnome_server.settings import Settings
from gnome_server.store.interface import Outage, Store, StoreUnavailable

_BEAT_TIMEOUT_SECONDS = 3
_MISSES_UNTIL_CUT_OFF = 2


class Pulse:
    def __init__(self, store: Store, time: Time, settings: Settings) -> None:
        self.outages: list[Outage] = []
        self._store = store
        self._time = time
        self._outage_ms = settings.outage_ms
        self._last = 0
        self._misses = 0
        self._beating: asyncio.Task[None] | None = None

    @property
    def store_up(self) -> bool:
        return not self._misses

    @property
    def cut_off(self) -> bool:
        """Other servers may be playing on, so this one's watchers had better look for them."""
        return self._store.shared and self._misses >= _MISSES_UNTIL_CUT_OFF

    @property
    def lapsed(self) -> bool:
        """Whether there may be an outage that `outages` lacks. While this server beats, there is none."""
        return self._time.now() - self._last > self._outage_ms

    async def start(self) -> None:
        # With no other server, any gap since the last beat was an outage.
        await self._write(self._outage_ms if self._store.shared else 0)

    async def stop(self) -> None:
        if self._beating:
            await asyncio.wait([self._beating])
        if self.store_up:
            with suppress(StoreUnavailable):
                await self.beat()

    async def beat(self) -> None:
        """Raises StoreUnavailable. All who ask at once share one write."""
        if self._beating is None or self._beating.done():
            self._beating = asyncio.create_task(self._write(self._outage_ms))
            self._beating.add_done_callback(lambda task: task.cancelled() or task.exception())
        if not (await asyncio.wait([beating := self._beating], timeout=_BEAT_TIMEOUT_SECONDS))[0]:
            raise StoreUnavailable(f"no answer in {_BEAT_TIMEOUT_SECONDS} s")
        beating.result()

    async def check(self) -> None:
        """A beat that settles `store_up`."""
        try:
            await self.beat()
        except StoreUnavailable as error:
            if self.store_up:
                log.warning("store away", error=str(error))
            self._misses += 1
        else:
            if not self.store_up:
                log.info("store back")
            self._misses = 0

    async def _write(self, longest_gap: int) -> None:
        now = self._time.now()
        self.outages = await self._store.beat(now, longest_gap)
        self._last = now
