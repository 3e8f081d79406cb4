"""Decides when to wake a match, so that clocks run out and bots move even if nobody calls.

A match in memory has an alarm for the time at which it is next due. A periodic sweep covers the rest: matches
that are out of memory, stale, or left behind by another server. The sweep also evicts idle matches and sends
heartbeats. The scheduler logs nothing itself. It asks `commands.py` to.
"""

import asyncio
from itertools import count, islice

from gnome_server.errors import log, log_fault
from gnome_server.hosting.matches.cache import MatchCache
from gnome_server.hosting.matches.cached_match import CachedMatch, bot_to_move
from gnome_server.hosting.matches.commands import Commands
from gnome_server.hosting.matches.outages import OutageMonitor
from gnome_server.hosting.time import Alarm, Time
from gnome_server.settings import Settings
from gnome_server.store.interface import Store, StoreUnavailable

_MAX_DUE_PER_SWEEP = 20_000
_MAX_WOKEN_PER_SWEEP = 1000


class Scheduler:
    def __init__(
        self,
        store: Store,
        time: Time,
        settings: Settings,
        cache: MatchCache,
        outages: OutageMonitor,
        commands: Commands,
    ) -> None:
        self._store = store
        self._time = time
        self._settings = settings
        self._cache = cache
        self._outages = outages
        self._commands = commands
        self._alarms: dict[str, tuple[int, Alarm]] = {}
        self._active_elsewhere: set[str] = set()
        """The matches that other servers have appended to since the last sweep."""

    def start(self) -> None:
        self._store.listen(self._on_remote_append)
        self._sweeper = asyncio.create_task(self._sweep_for_ever())

    async def stop(self) -> None:
        for match_id in list(self._alarms):
            self._cancel_alarm(match_id)
        self._sweeper.cancel()
        await asyncio.wait([self._sweeper])

    def wake(self, match_id: str) -> None:
        """Makes the host do whatever is due in the match now."""
        if not self._cache.closed:
            self._commands.run_due_soon(match_id, reload=True)

    def set_alarm(self, match: CachedMatch) -> None:
        """An alarm that is too early is kept, because most are put off again, and its ring sets the next."""
        at = match.wake_at if match.loaded and not self._cache.closed else None
        # The server that logged the last entry plays the bots. If it has stopped, a sweep takes over.
        if at is None or (match.following and bot_to_move(match.position, match.bots)):
            self._cancel_alarm(match.id)
        elif match.id not in self._alarms or at < self._alarms[match.id][0]:
            self._cancel_alarm(match.id)
            self._alarms[match.id] = at, self._time.call_at(at, lambda: self._on_alarm(match.id))

    def _cancel_alarm(self, match_id: str) -> None:
        if match_id in self._alarms:
            _, alarm = self._alarms.pop(match_id)
            alarm.cancel()

    def _on_alarm(self, match_id: str) -> None:
        self._alarms.pop(match_id, None)
        if not self._cache.closed:
            # There is no need to reload first, because a commit to a stale match conflicts.
            self._commands.run_due_soon(match_id, reload=False)

    def _on_remote_append(self, match_id: str, seq: int) -> None:
        """A match that is in use catches up now. Any other catches up when it is next used."""
        self._active_elsewhere.add(match_id)
        match = self._cache.get(match_id)
        if match and match.invalidate_if_behind(seq) and match.pins and not self._cache.closed:
            self._commands.refresh_soon(match_id)

    async def _sweep_for_ever(self) -> None:
        for sweep in count(1):
            try:
                await self._sweep(sweep)
            except StoreUnavailable as error:
                log.warning("sweep failed", error=str(error))
            except Exception as error:  # The loop must survive, because clocks and health depend on it.
                log_fault(error)
            await asyncio.sleep(self._settings.sweep_ms / 1000)

    async def _sweep(self, sweep: int) -> None:
        for match_id in self._cache.evict(self._time.now() - self._settings.idle_ms):
            self._cancel_alarm(match_id)
        await self._outages.check()
        self._send_stream_heartbeats(sweep)
        active_elsewhere, self._active_elsewhere = self._active_elsewhere, set()
        if self._outages.store_up:
            await self._refresh_watched()
            await self._wake_due(active_elsewhere)
            await self._outages.prune()

    def _send_stream_heartbeats(self, sweep: int) -> None:
        """Notifies a share of the matches, spread over the sweep, so that no move waits for them all."""
        settings, loop = self._settings, asyncio.get_running_loop()
        shares = 1 if self._outages.isolated else max(1, settings.heartbeat_ms // settings.sweep_ms)
        share = [match for match in self._cache if match.pins and (hash(match.id) + sweep) % shares == 0]
        for n, match in enumerate(share):
            loop.call_later(n / len(share) * settings.sweep_ms / 1000, match.notify_watchers)

    async def _refresh_watched(self) -> None:
        """Polls for entries that watchers missed because a notification or a commit's reply was lost."""
        watched = {
            match.id: match.position.seq
            for match in self._cache
            if match.pins and match.loaded and (self._store.shared or match.stale)
        }
        for match_id in await self._store.ahead_of(watched):
            match = self._cache.get(match_id)
            if match and match.loaded and match.position.seq == watched[match_id]:
                match.invalidate()
                self._commands.refresh_soon(match_id)

    async def _wake_due(self, active_elsewhere: set[str]) -> None:
        """Wakes the matches that will soon be due and that nothing else is going to wake."""
        soon, unreadable = self._time.now() + 2 * self._settings.sweep_ms, self._cache.unreadable

        def needs_waking(match_id: str) -> bool:
            if match_id in active_elsewhere or match_id in unreadable:
                return False
            if (match := self._cache.get(match_id)) is None:
                return True
            has_alarm = match_id in self._alarms and (match.wake_at or 0) <= soon
            return not (has_alarm or match.lock.locked() or match.bot_is_thinking)

        # Unreadable matches stay due for ever, and must not crowd out the others.
        due = await self._store.due(soon, _MAX_DUE_PER_SWEEP + len(unreadable))
        for match_id in islice(filter(needs_waking, due), _MAX_WOKEN_PER_SWEEP):
            self.wake(match_id)
