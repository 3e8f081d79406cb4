"""The matches in memory, the one path by which they change, and the alarms that keep them going."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from typing import Any, TypeVar

from gnome_core.log.records import AnyEntry
from gnome_core.position import Position
from gnome_core.referee import Step
from gnome_core.refusal import Refusal
from gnome_server.hosting import duties
from gnome_server.hosting.errors import HostCode, log, log_fault, shutting_down
from gnome_server.hosting.live import LiveMatch, bot_to_move, wake_at
from gnome_server.hosting.settings import Settings
from gnome_server.hosting.timekeeping import Time
from gnome_server.hosting.tokens import check_same
from gnome_server.store import Conflict, Outage, Request, Store, StoreAway

T = TypeVar("T")
Decide = Callable[[Position, int], list[Step]]
"""From a position and a time to the steps of one commit. Raises Refusal."""

_MOST_DUE = 1000


class Matches:
    def __init__(self, store: Store, time: Time, settings: Settings) -> None:
        self.closing = False
        self._store = store
        self._time = time
        self._settings = settings
        self._live: dict[str, LiveMatch] = {}
        self._outages: list[Outage] = []
        self._tasks: set[asyncio.Task[Any]] = set()
        self._sweeper: asyncio.Task[None] | None = None

    async def start(self) -> None:
        # With no other server, any gap since the last beat was an outage.
        await self._beat(self._settings.outage_ms if self._store.shared else 0)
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
            await asyncio.wait([self._sweeper, *self._tasks])
            with suppress(StoreAway):
                await self._beat(self._settings.outage_ms)

    @contextmanager
    def pinned(self, match_id: str) -> Iterator[LiveMatch]:
        """Keeps a match in memory, perhaps not yet loaded."""
        if self.closing:
            raise shutting_down()
        live = self._live.get(match_id) or self._live.setdefault(match_id, LiveMatch(match_id, self._store))
        live.users += 1
        try:
            yield live
        finally:
            live.users -= 1
            live.used_at = self._time.now()
            if not (live.users or live.loaded):
                del self._live[match_id]

    async def read(self, match_id: str) -> Position:
        """The match as the store has it now."""
        with self.pinned(match_id) as live:
            if self._store.shared or live.doubtful or not live.loaded:
                await self._to_the_end(self._refresh(match_id))
            return live.position

    async def act(self, match_id: str, request: Request, arrived: int, decide: Decide) -> AnyEntry:
        """The entry that the request made, now or when it was first sent."""
        return await self._to_the_end(self._act(match_id, request, arrived, decide))

    def wake(self, match_id: str) -> None:
        """Has the host do whatever is due in the match."""
        if not self.closing:
            self._spawn(self._do_duties(match_id))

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

    async def _refresh(self, match_id: str) -> None:
        with self.pinned(match_id) as live:
            async with live.lock:
                try:
                    live.doubtful |= self._store.shared
                    await self._settle(live, 0)
                finally:
                    self._set_alarm(live)

    async def _do_duties(self, match_id: str) -> None:
        """If the store is away, no alarm is set: the next sweep finds the match due and tries again."""
        now = self._time.now()
        with suppress(Refusal, StoreAway), self.pinned(match_id) as live:
            async with live.lock:
                live.doubtful |= self._store.shared
                await self._settle(live, now)
                if bot_to_move(live.position, live.bots):
                    steps = await self._guarded(live, partial(duties.play_bots, live.bots), now)
                    with suppress(Conflict):
                        await live.commit(steps)
                self._set_alarm(live)

    async def _settle(self, live: LiveMatch, now: int) -> None:
        """Brings the match up to `now`: what the store has, then outages, then a deadline that has passed."""
        if not live.loaded:
            await live.load()
        while True:
            if live.doubtful:
                await live.catch_up()
            if duties.is_overdue(live.position, live.bots, now):
                await self._beat(self._settings.outage_ms)  # The lateness may be this server's own.
            steps = duties.give_back(live.position, self._outages)
            if not steps and duties.is_overdue(live.position, live.bots, now):
                steps = await self._guarded(live, duties.call_time, now)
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
            log_fault(error, match=live.id)
        if (live.position.timers or not for_caller) and (steps := duties.pause_for_fault(live.position, now)):
            with suppress(Conflict):
                await live.commit(steps)
        raise Refusal(HostCode.HOST_FAULT, "", "The server met a fault of its own. Nothing was played.")

    def _set_alarm(self, live: LiveMatch) -> None:
        if live.alarm:
            live.alarm.cancel()
            live.alarm = None
        if live.loaded and not self.closing and (at := wake_at(live.position, live.bots)) is not None:
            live.alarm = self._time.call_at(at, lambda: self._ring(live))

    def _ring(self, live: LiveMatch) -> None:
        live.alarm = None
        self.wake(live.id)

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
            and not isinstance(error, Refusal | StoreAway)
        ):
            log_fault(error)

    async def _to_the_end(self, work: Coroutine[Any, Any, T]) -> T:
        """A caller who hangs up must not stop a commit halfway to the watchers."""
        return await asyncio.shield(self._spawn(work))

    async def _beat(self, longest_gap: int) -> None:
        self._outages = await self._store.beat(self._time.now(), longest_gap)

    async def _sweep_for_ever(self) -> None:
        settings = self._settings
        for sweep in count(1):
            try:
                await self._sweep(heartbeat=sweep % max(1, settings.heartbeat_ms // settings.sweep_ms) == 0)
            except StoreAway as error:
                log.warning("store away", error=str(error))
            await asyncio.sleep(settings.sweep_ms / 1000)

    async def _sweep(self, heartbeat: bool) -> None:
        now = self._time.now()
        for live in list(self._live.values()):
            if heartbeat:
                live.tell_watchers()
            if not live.users and (live.position.over or now - live.used_at > self._settings.idle_ms):
                if live.alarm:
                    live.alarm.cancel()
                del self._live[live.id]
            elif live.doubtful and not live.lock.locked():
                self.wake(live.id)
        await self._beat(self._settings.outage_ms)
        for match_id in await self._store.due(now + 2 * self._settings.sweep_ms, _MOST_DUE):
            if not ((cached := self._live.get(match_id)) and (cached.alarm or cached.lock.locked())):
                self.wake(match_id)
