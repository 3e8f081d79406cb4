"""Bounds the memory of large matches. One can take a hundred times as much as an ordinary match does."""

from collections.abc import Callable

from gnome_server.errors import too_many
from gnome_server.hosting.matches.cached_match import CachedMatch
from gnome_server.hosting.time import Time
from gnome_server.store.interface import Outage


class LargeMatches:
    """A large match makes room by evicting others that are not in use. Failing that, it is not loaded."""

    def __init__(self, max_bytes: int, time: Time, evict: Callable[[CachedMatch], None]) -> None:
        """`evict` must call `discard`."""
        self._max_bytes = max_bytes
        self._time = time
        self._evict = evict
        self._admitted: set[CachedMatch] = set()
        self._refused_since: dict[str, int] = {}

    def admit(self, match: CachedMatch) -> None:
        """Raises Refusal if there is no room, unless the match is a tournament's or the only large one."""
        if not match.work.large_bytes or match in self._admitted:
            return
        unused = [each for each in self._admitted if not (each.pins or each.work.jobs)]
        unused.sort(key=lambda each: each.used_at, reverse=True)
        while unused and not self._has_room_for(match):
            self._evict(unused.pop())
        if self._admitted and not self._has_room_for(match) and match.expire_time is not None:
            self._refused_since.setdefault(match.id, self._time.now())
            raise too_many("The server has reached its limit on memory for large matches.")
        self._admitted.add(match)
        if (since := self._refused_since.pop(match.id, None)) is not None:
            match.delay = Outage(since, self._time.now())

    def discard(self, match: CachedMatch) -> None:
        self._admitted.discard(match)

    def _has_room_for(self, match: CachedMatch) -> bool:
        return sum(each.work.large_bytes for each in (match, *self._admitted)) <= self._max_bytes
