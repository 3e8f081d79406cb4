"""The matches in memory, the one path by which they change, and the alarms that keep them going."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count, filterfalse, islice
from typing import Any, NoReturn, TypeVar

from gnome_core.bots.builtin import is_slow
from gnome_core.engine.position import Position
from gnome_core.engine.referee import Step
from gnome_core.log.records import AnyEntry
from gnome_core.refusal import Refusal
from gnome_server.errors import HostCode, log, log_fault, shutting_down
from gnome_server.hosting.matches import automatic
from gnome_server.hosting.matches.bot_pool import Thinkers
from gnome_server.hosting.matches.cached_match import LiveMatch, bot_to_move
from gnome_server.hosting.matches.outages import Pulse
from gnome_server.hosting.time import Time
from gnome_server.hosting.tokens import check_same
from gnome_server.metrics import Metrics
from gnome_server.settings import Settings
from gnome_server.store.interface import Conflict, Request, Store, StoreUnavailable

T = TypeVar("T")
Decide = Callable[[Position, int], list[Step]]
"""From a position and a time to the steps of one commit. Raises Refusal."""

_MAX_DUE = 20_000
_MAX_WOKEN = 1000


class Matches:
    def __init__(self, store: Store, time: Time, settings: Settings, metrics: Metrics) -> None:
        self.closing = False
        self.pulse = Pulse(store, time, settings)
        self._store = store
        self._time = time
        self._settings = settings
        self._live: dict[str, LiveMatch] = {}
        self._metrics = metrics
        self._thinkers = Thinkers()
        self._busy_elsewhere: set[str] = set()
        """The matches that other servers have added to since the last sweep."""
        self._tasks: set[asyncio.Task[Any]] = set()
        self._sweeper: asyncio.Task[None] | None = None
        metrics.cached.set_function(lambda: len(self._live))
        metrics.store_up.set_function(lambda: self.pulse.store_up)

    async def start(self) -> None:
        await self.pulse.start()
        self._store.listen(self._hear)
        self._sweeper = asyncio.create_task(self._sweep_for_ever())

    def drain(self) -> None:
        """Ends every stream and refuses new commands. Those under way are finished."""
        self.closing = True
        for live in self._live.values():
            live.tell_watchers()
            self._set_alarm(live)

    async def stop(self) -> None:
        self.drain()
        if self._sweeper:
            self._sweeper.cancel()
            await self._thinkers.stop()
            await asyncio.wait([self._sweeper, *self._tasks])
            await self.pulse.stop()

    @contextmanager
    def pinned(self, match_id: str) -> Iterator[LiveMatch]:
        """Keeps a match in memory, perhaps not yet loaded."""
        if self.closing:
            raise shutting_down()
        if (live := self._live.get(match_id)) is None:
            live = self._live[match_id] = LiveMatch(match_id, self._store, self._time, self._metrics)
        live.users += 1
        try:
            yield live
        finally:
            live.users -= 1
            live.used_at = self._time.now()
            if not (live.users or live.loaded):
                del self._live[match_id]

    def cached(self, match_id: str) -> LiveMatch | None:
        """Costs nothing, and may be stale."""
        live = self._live.get(match_id)
        return live if live and live.loaded else None

    async def read(self, match_id: str) -> Position:
        """The match as the store has it now."""
        with self.pinned(match_id) as live:
            if self._store.shared or live.doubtful or not live.loaded:
                await self._to_the_end(self._refresh(match_id, live.looks))
            return live.position

    async def act(self, match_id: str, request: Request, arrived: int, decide: Decide) -> AnyEntry:
        """The entry that the request made, now or when it was first sent."""
        return await self._to_the_end(self._act(match_id, request, arrived, decide))

    def wake(self, match_id: str) -> None:
        """Has the host do whatever is due in the match."""
        if not self.closing:
            self._spawn(self._do_duties(match_id, look_first=self._store.shared))

    def _hear(self, match_id: str, seq: int) -> None:
        """Only a match that is in use catches up now. Any other does so when it is next asked for."""
        self._busy_elsewhere.add(match_id)
        live = self._live.get(match_id)
        if live and not live.hinted and not (live.loaded and seq <= live.position.seq):
            live.hinted = True
            if live.users and not self.closing:
                self._spawn(self._refresh(match_id, live.looks))

    async def _act(self, match_id: str, request: Request, arrived: int, decide: Decide) -> AnyEntry:
        with self.pinned(match_id) as live:
            async with live.lock:
                try:
                    return await self._decide_and_commit(live, request, arrived, decide)
                finally:
                    self._set_alarm(live)

    async def _decide_and_commit(
        self, live: LiveMatch, request: Request, arrived: int, decide: Decide
    ) -> AnyEntry:
        # A repeated request is always refused or in conflict, so only those pay for looking it up.
        while True:
            await self._settle(live, arrived)
            try:
                if excuse := automatic.excuse_late_bot(live.position, live.bots, arrived):
                    await live.commit(excuse)
                steps = await self._guarded(live, decide, arrived, for_caller=True)
                await live.commit(steps, request)
                return steps[0].entry
            except (Refusal, Conflict) as error:
                if (first := await self._store.entry_for(live.id, request.key)) and first.request:
                    check_same(first.request.fingerprint, request)
                    live.doubtful = self._store.shared
                    return live.position.terms.codec.entries.decode(first.line)
                if isinstance(error, Refusal) and not (self._store.shared and await live.catch_up()):
                    raise

    async def _refresh(self, match_id: str, looks: int) -> None:
        """A look that began after the caller came serves it too, so a crowd of readers costs one or two."""
        with self.pinned(match_id) as live:
            async with live.lock:
                try:
                    live.doubtful |= self._store.shared and live.looks == looks
                    await self._settle(live, 0)
                finally:
                    self._set_alarm(live)

    async def _do_duties(self, match_id: str, look_first: bool) -> None:
        """If the store is away, no alarm is set: the next sweep finds the match due and tries again."""
        now = self._time.now()
        with suppress(Refusal, StoreUnavailable), self.pinned(match_id) as live:
            async with live.lock:
                live.doubtful |= look_first
                await self._settle(live, now)
                if bot := bot_to_move(live.position, live.bots):
                    await self._play_bots(live, bot)
                self._set_alarm(live)

    async def _play_bots(self, live: LiveMatch, first: str) -> None:
        try:
            thought = await self._thinkers.move(first, live.position) if is_slow(first) else None
        except Exception as error:
            if isinstance(error, Refusal) and error.code == HostCode.UNAVAILABLE:
                raise
            await self._contain(live, error, self._time.now(), pause=True)
        steps = await self._guarded(live, partial(automatic.play_bots, live.bots, thought), self._time.now())
        try:
            await live.commit(steps)
        except Conflict:
            await live.catch_up()

    async def _settle(self, live: LiveMatch, now: int) -> None:
        """Brings the match up to `now`: what the store has, then absences, then a time that has run out."""
        if not live.loaded:
            await live.load()
        while True:
            if live.doubtful or live.hinted:
                await live.catch_up()
            # The time that has passed may be the host's. A beat that began before it does not tell.
            while now and live.position.deadline is not None and self.pulse.lapsed:
                await self.pulse.beat()
            away_since = await live.runner.away_since(live.position, now) if now else None
            steps = automatic.pause_for_runner(live.position, away_since)
            if not steps and (outages := self.pulse.outages):
                steps = automatic.excuse_late_bot(live.position, live.bots, outages[-1].start)
                steps = steps or automatic.give_back(live.position, outages)
            steps = steps or automatic.expire(live.position, live.expire_time, now)
            if not steps and automatic.is_overdue(live.position, live.bots, now):
                steps = await self._guarded(live, automatic.call_time, now)
            if not steps:
                return
            with suppress(Conflict):
                await live.commit(steps)

    async def _guarded(
        self, live: LiveMatch, decide: Decide, now: int, for_caller: bool = False
    ) -> list[Step]:
        """Runs the rules. If they have a bug, no other match is touched and nobody loses by it.

        The match is paused for the operator, unless a seat with no clock can simply try another move.
        """
        try:
            return decide(live.position, max(now, live.position.at))
        except Exception as error:
            if for_caller and isinstance(error, Refusal):
                raise
            await self._contain(live, error, now, pause=bool(live.position.timers) or not for_caller)

    async def _contain(self, live: LiveMatch, error: Exception, now: int, pause: bool) -> NoReturn:
        log_fault(error, match=live.id)
        if pause and (steps := automatic.pause_for_fault(live.position, now)):
            with suppress(Conflict):
                await live.commit(steps)
        raise Refusal(HostCode.HOST_FAULT, "", "The server met a fault of its own. Nothing was played.")

    def _set_alarm(self, live: LiveMatch) -> None:
        if live.alarm:
            live.alarm.cancel()
            live.alarm = None
        if not live.loaded or self.closing or (at := live.wake_at) is None:
            return
        if not (live.following and bot_to_move(live.position, live.bots)):  # A sweep takes over if need be.
            live.alarm = self._time.call_at(at, lambda: self._ring(live))

    def _ring(self, live: LiveMatch) -> None:
        live.alarm = None
        if not self.closing:  # No look first: if the match is stale, its commit conflicts.
            self._spawn(self._do_duties(live.id, look_first=False))

    def _spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def _reap(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if (
            not task.cancelled()
            and (error := task.exception())
            and not isinstance(error, Refusal | StoreUnavailable)
        ):
            log_fault(error)

    async def _to_the_end(self, work: Coroutine[Any, Any, T]) -> T:
        """A caller who hangs up must not stop a commit halfway to the watchers."""
        return await asyncio.shield(self._spawn(work))

    async def _sweep_for_ever(self) -> None:
        for sweep in count(1):
            try:
                self._evict()
                await self.pulse.check()
                self._send_heartbeats(sweep)
                busy, self._busy_elsewhere = self._busy_elsewhere, set()
                if self.pulse.store_up:
                    await self._poll()
                    await self._wake_due(busy)
            except StoreUnavailable as error:
                log.warning("sweep failed", error=str(error))
            except Exception as error:  # Clocks and health depend on the next sweep.
                log_fault(error)
            await asyncio.sleep(self._settings.sweep_ms / 1000)

    def _evict(self) -> None:
        idle_since = self._time.now() - self._settings.idle_ms
        for live in list(self._live.values()):
            if not live.users and (live.used_at < idle_since or live.position.over):
                if live.alarm:
                    live.alarm.cancel()
                del self._live[live.id]

    def _send_heartbeats(self, sweep: int) -> None:
        """A share of the matches each sweep, spread over it, so that moves never wait behind them all."""
        settings, loop = self._settings, asyncio.get_running_loop()
        shares = 1 if self.pulse.cut_off else max(1, settings.heartbeat_ms // settings.sweep_ms)
        share = [live for live in self._live.values() if live.users and (hash(live.id) + sweep) % shares == 0]
        for n, live in enumerate(share):
            loop.call_later(n / len(share) * settings.sweep_ms / 1000, live.tell_watchers)

    async def _poll(self) -> None:
        """Finds for watchers what a lost hint, or a commit whose answer was lost, has kept from them."""
        watched = {
            live.id: live.position.seq
            for live in self._live.values()
            if live.users and live.loaded and (self._store.shared or live.doubtful)
        }
        for match_id in await self._store.ahead_of(watched):
            if (live := self.cached(match_id)) and live.position.seq == watched[match_id]:
                self._spawn(self._refresh(match_id, live.looks))

    async def _wake_due(self, busy_elsewhere: set[str]) -> None:
        """Takes up the matches that no alarm covers: out of memory, stale, or left by another server."""
        soon = self._time.now() + 2 * self._settings.sweep_ms

        def covered(match_id: str) -> bool:
            if (live := self._live.get(match_id)) and live.lock.locked():
                return True
            return match_id in busy_elsewhere or bool(live and live.alarm and (live.wake_at or 0) <= soon)

        for match_id in islice(filterfalse(covered, await self._store.due(soon, _MAX_DUE)), _MAX_WOKEN):
            self.wake(match_id)
