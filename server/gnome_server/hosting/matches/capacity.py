"""The limit on live matches."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from gnome_server.errors import too_many
from gnome_server.hosting.time import Time
from gnome_server.settings import Settings
from gnome_server.store.interface import Store


class Room:
    """Counts in the store once a sweep and before refusing, and in between adds its own matches.

    Several servers may therefore pass the limit by what the others create in one sweep.
    """

    def __init__(self, store: Store, time: Time, settings: Settings) -> None:
        self._store = store
        self._time = time
        self._settings = settings
        self._begun = self._ended = 0
        self._others = 0
        """The live matches at the last count, less the creations that had ended by then."""
        self._recount_at = 0

    @asynccontextmanager
    async def for_one_more(self) -> AsyncIterator[None]:
        most, now = self._settings.live_matches, self._time.now()
        if now >= self._recount_at or self._others + self._begun >= most:
            ended = self._ended
            self._others = await self._store.count_live() - ended
            self._recount_at = now + self._settings.sweep_ms
        if self._others + self._begun >= most:
            raise too_many(f"The host has its limit of {most:,} live matches.")
        self._begun += 1
        try:
            yield
        finally:
            self._ended += 1
