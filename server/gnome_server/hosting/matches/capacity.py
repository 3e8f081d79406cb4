"""The limit on the number of unfinished matches."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from gnome_server.errors import too_many
from gnome_server.hosting.time import Time
from gnome_server.settings import Settings
from gnome_server.store.interface import Store


class Capacity:
    """Counts the store's matches once a sweep and before refusing, and adds this server's own in between.

    Several servers may therefore exceed the limit by what the others create in one sweep.
    """

    def __init__(self, store: Store, time: Time, settings: Settings) -> None:
        self._store = store
        self._time = time
        self._settings = settings
        self._begun = self._ended = 0
        self._baseline = 0
        """The unfinished matches at the last count, minus the creations that had ended by then."""
        self._recount_at = 0

    @asynccontextmanager
    async def reserve(self) -> AsyncIterator[None]:
        """Reserves room for the match that the block creates, or refuses with TOO_MANY."""
        limit, now = self._settings.unfinished_matches, self._time.now()
        if now >= self._recount_at or self._baseline + self._begun >= limit:
            ended = self._ended
            self._baseline = await self._store.count_unfinished() - ended
            self._recount_at = now + self._settings.sweep_ms
        if self._baseline + self._begun >= limit:
            raise too_many(f"The host has reached its limit of {limit:,} unfinished matches.")
        self._begun += 1
        try:
            yield
        finally:
            self._ended += 1
