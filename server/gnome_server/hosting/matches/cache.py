"""Keeps matches in memory while they are in use, and evicts them when they are idle or over."""

from collections.abc import Iterator
from contextlib import contextmanager

from gnome_server.errors import shutting_down
from gnome_server.hosting.cached_log import UnreadableLog, UnreadableLogs
from gnome_server.hosting.matches.cached_match import CachedMatch
from gnome_server.hosting.matches.large_matches import LargeMatches
from gnome_server.hosting.time import Time
from gnome_server.hosting.workers.pool import WorkerPool
from gnome_server.metrics import Metrics
from gnome_server.store.interface import Store


class MatchCache:
    def __init__(
        self, store: Store, time: Time, metrics: Metrics, pool: WorkerPool, max_large_bytes: int
    ) -> None:
        self.closed = False
        self.unreadable = UnreadableLogs()
        self._store = store
        self._time = time
        self._metrics = metrics
        self._pool = pool
        self._matches: dict[str, CachedMatch] = {}
        self._large = LargeMatches(max_large_bytes, time, self._drop)
        metrics.cached.set_function(lambda: len(self._matches))

    def __iter__(self) -> Iterator[CachedMatch]:
        return iter(self._matches.values())

    def get(self, match_id: str) -> CachedMatch | None:
        """Returns the match if it is in memory. It may be stale, or not yet loaded."""
        return self._matches.get(match_id)

    @contextmanager
    def pinned(self, match_id: str) -> Iterator[CachedMatch]:
        """Keeps a match in memory during the block, which must load it. Raises Refusal after `close`."""
        if self.closed:
            raise shutting_down()
        if (match := self._matches.get(match_id)) is None:
            match = CachedMatch(
                match_id, self._store, self._time, self._metrics, self._pool, self._large.admit
            )
            self._matches[match_id] = match
        match.pins += 1
        try:
            yield match
            self.unreadable.discard(match_id)
        except UnreadableLog as refusal:
            self.unreadable.report("match", match_id, refusal)
            raise
        finally:
            match.pins -= 1
            match.used_at = self._time.now()
            if not (match.pins or match.loaded):
                self._drop(match)

    def evict(self, idle_since: int) -> list[str]:
        """Drops the unpinned matches that are over or were last used before that time. Returns their ids."""
        evicted = [
            each.id for each in self if not each.pins and (each.used_at < idle_since or each.position.over)
        ]
        for match_id in evicted:
            self._drop(self._matches[match_id])
        return evicted

    def close(self) -> None:
        """Refuses any new use of a match, and wakes every watcher so that its stream ends."""
        self.closed = True
        for match in self:
            match.notify_watchers()

    def _drop(self, match: CachedMatch) -> None:
        del self._matches[match.id]
        self._large.discard(match)
