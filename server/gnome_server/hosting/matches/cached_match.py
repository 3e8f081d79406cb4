"""One match in memory: its cached log, and what the store keeps beside the log."""

import asyncio
from collections.abc import Callable, Sequence
from time import perf_counter

from gnome_core.engine.position import Position, Status, first_position
from gnome_core.engine.reducer import apply
from gnome_core.engine.referee import Step
from gnome_core.log import hashes
from gnome_core.log.records import AnyEntry
from gnome_server.errors import log, no_such_match, removed_match
from gnome_server.hosting.cached_log import CachedLog, LogStep, Reducer, entry_rows
from gnome_server.hosting.damage import damaged, held
from gnome_server.hosting.host_keys import check_key
from gnome_server.hosting.matches import log_size
from gnome_server.hosting.matches.startup import StartupTimes
from gnome_server.hosting.matches.work import MatchWork
from gnome_server.hosting.runner_lease import RunnerLease
from gnome_server.hosting.time import Time
from gnome_server.hosting.workers.pool import WorkerPool
from gnome_server.metrics import Metrics
from gnome_server.store.interface import Conflict, EntryRow, Outage, Projection, RequestKey, Store

MatchStep = LogStep[AnyEntry, Position]

_REDUCER = Reducer[AnyEntry, Position](
    decode=lambda position, line: position.terms.codec.entries.decode(line),
    step=lambda position, entry: Step(entry, apply(position, entry)),
)


class CachedMatch(CachedLog[AnyEntry, Position]):
    """Like `position`, the attributes that are declared here are set once it is loaded."""

    bots: tuple[str, ...]
    expire_time: int | None
    private: bool
    runner_lease: RunnerLease

    def __init__(
        self,
        match_id: str,
        store: Store,
        time: Time,
        metrics: Metrics,
        pool: WorkerPool,
        admit: Callable[["CachedMatch"], None],
    ) -> None:
        """`admit` is called as the match's size becomes known, and may refuse to have it in memory."""
        super().__init__(store, match_id, _REDUCER, pool.slices)
        self.work = MatchWork(pool)
        self.bot_is_thinking = False
        self.delay: Outage | None = None
        """The last time that this match alone waited for the server: for a slow commit, or for memory."""
        self.pins = 0
        """The number of calls and streams that are using the match. See `MatchCache.pinned`."""
        self.used_at = 0
        self.startup = StartupTimes()
        self._admit = admit
        self._time = time
        self._metrics = metrics
        self._waiters: dict[asyncio.Future[None], Callable[[Position], bool]] = {}

    @property
    def wake_at(self) -> int | None:
        return _wake_at(self.position, self.bots, self.expire_time)

    async def wait_until(self, wanted: Callable[[Position], bool]) -> None:
        """Waits for a new position that is wanted, or for a notification that brings no new position."""
        self._waiters[woken := asyncio.get_running_loop().create_future()] = wanted
        try:
            await woken
        finally:
            del self._waiters[woken]

    def notify_watchers(self, has_moved: bool = False) -> None:
        super().notify_watchers()
        for woken, wanted in self._waiters.items():
            if not woken.done() and (not has_moved or wanted(self.position)):
                woken.set_result(None)

    async def commit(self, steps: Sequence[Step], request: RequestKey | None = None) -> None:
        """Appends the steps, and updates the projection with them. Raises Conflict or StoreUnavailable.

        If the log has no room for them, the match is aborted instead. That is a Conflict too, so that the
        caller decides again and finds the match over.
        """
        rows = entry_rows(steps, request)
        if not log_size.has_room(self.position, self.stored_bytes, rows):
            abort = [log_size.abort_for_size(self.position, steps[0].entry.at)]
            await self._commit(abort, entry_rows(abort))
            log.warning("match log full", match=self.id, bytes=self.stored_bytes)
            raise Conflict
        await self._commit(steps, rows)

    async def _commit(self, steps: Sequence[Step], rows: list[EntryRow]) -> None:
        before, after, projection = self.position, steps[-1].position, None
        has_new_status = after.status is not before.status
        # Only a seat that joins changes the names, and only a new status brings an outcome.
        if has_new_status or not before.started or _wake_at(after, self.bots, None) != self.wake_at:
            projection = project(after, self.bots, self.expire_time)
        began = perf_counter()
        try:
            await self._append(steps, rows, projection)
        except Conflict:
            self._metrics.conflicts.inc()
            raise
        self._metrics.commit_seconds.observe(perf_counter() - began)
        self._metrics.entries.inc(len(steps))
        if has_new_status:
            log.info(f"match {after.status}", match=self.id, seq=after.seq)

    async def _read_header(self) -> Position:
        if (row := await self._store.match(self.id)) is None:
            raise no_such_match(self.id)
        if row.removed:
            raise removed_match(self.id, row.removed)
        if row.held:
            raise held(self.id, aborted=row.ended_as is not None)
        self.bots, self.expire_time, self.private = row.bots, row.expire_time, row.private
        self.work.size_by_header(row.header)
        self._admit(self)
        terms = await self.work.read_terms(row.header, row.seed)
        self._admit(self)
        header = terms.header
        if (hashes.commitment(row.seed), len(row.bots)) != (header.seed_commitment, header.seats):
            raise damaged(self.id, "its row does not fit its header")
        await check_key(self._store, self.id, header.host_key)
        self._listed_as_over = row.ended_as is not None
        self.runner_lease = RunnerLease(self._store, self._time, row.runners)
        return first_position(terms)

    def _check_loaded(self) -> None:
        if self._listed_as_over and not self.position.over:
            raise damaged(self.id, f"what followed entry {self.position.seq} is missing")

    def _salt(self, seq: int) -> bytes:
        return hashes.salt(self.position.terms.seed, seq)


def project(position: Position, bots: tuple[str, ...], expire_time: int | None = None) -> Projection:
    names = tuple([name if join else "" for name, join in zip(position.names, position.joins, strict=True)])
    return Projection(position.status, names, position.outcome, _wake_at(position, bots, expire_time))


def bot_to_move(position: Position, bots: tuple[str, ...]) -> str:
    """Returns the built-in bot that must move now, or an empty string if there is none."""
    return bots[position.question.seat] if position.question and position.paused_at is None else ""


def _wake_at(position: Position, bots: tuple[str, ...], expire_time: int | None) -> int | None:
    if bot_to_move(position, bots):
        return 0
    if not position.started:
        return expire_time if position.status is Status.JOINING else None
    return None if (deadline := position.deadline) is None else deadline + 1
