"""One match in memory. It is never ahead of the store."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Sequence
from time import perf_counter

from gnome_core.engine.position import Position, Status, first_position
from gnome_core.engine.reducer import apply
from gnome_core.engine.referee import Step
from gnome_core.engine.terms import read_terms
from gnome_core.games import find_game
from gnome_core.log.canonical import canon
from gnome_core.refusal import Refusal
from gnome_core.text.phrases import quoted
from gnome_server.errors import HostCode, log
from gnome_server.hosting.runner_lease import Runner
from gnome_server.hosting.time import Alarm, Time
from gnome_server.metrics import Metrics
from gnome_server.store.interface import Conflict, EntryRow, Progress, Request, Store

PAGE = 200
_RECENT = 12


class LiveMatch:
    """Hold `lock` to load, catch up or commit. Reading `position` needs no lock."""

    position: Position
    bots: tuple[str, ...]
    expire_time: int | None
    runner: Runner

    def __init__(self, match_id: str, store: Store, time: Time, metrics: Metrics) -> None:
        self.id = match_id
        self.lock = asyncio.Lock()
        self.loaded = False
        self.doubtful = False
        """The store may have more, as after a commit that failed."""
        self.hinted = False
        """Another server has said, since the last look at the store began, that there is more."""
        self.looks = 0
        """How many looks at the store have begun."""
        self.following = False
        """The last entry came from another server, which therefore plays the bots."""
        self.users = 0
        self.used_at = 0
        self.alarm: Alarm | None = None
        self.news = asyncio.Event()
        """Set and replaced whenever watchers should look again."""
        self.recent: deque[Step] = deque(maxlen=_RECENT)
        """For watchers that keep up. The others read the log, so a stalled one costs no memory."""
        self._store = store
        self._time = time
        self._metrics = metrics

    @property
    def wake_at(self) -> int | None:
        return _wake_at(self.position, self.bots, self.expire_time)

    async def load(self) -> None:
        row = await self._store.match(self.id)
        if row is None:
            raise no_such_match(self.id)
        self.position, self.bots = first_position(read_terms(row.header, row.seed, find_game)), row.bots
        self.expire_time = row.expire_time
        self.runner = Runner(self._store, self._time, row.runners)
        await self.catch_up()
        self.loaded, self.following = True, False

    async def catch_up(self) -> bool:
        """Whether the store had more."""
        self.doubtful, self.hinted = True, False
        self.looks += 1
        newest: deque[Step] = deque(maxlen=_RECENT)
        async for step in steps_after(self._store, self.position):
            newest.append(step)
        self._move_on(newest, following=True)
        return bool(newest)

    async def commit(self, steps: Sequence[Step], request: Request | None = None) -> None:
        """Raises Conflict or StoreUnavailable. Nobody hears of the steps until they are durable."""
        after = steps[-1].position
        new = progress(after, self.bots, self.expire_time)
        old = progress(self.position, self.bots, self.expire_time)
        self.doubtful, began = True, perf_counter()
        try:
            await self._store.append(self.id, rows(steps, request), None if new == old else new)
        except Conflict:
            self._metrics.conflicts.inc()
            raise
        self._move_on(steps, following=False)
        self._metrics.commit_seconds.observe(perf_counter() - began)
        self._metrics.entries.inc(len(steps))
        if new.status != old.status:
            log.info(f"match {new.status}", match=self.id, seq=after.seq)

    def tell_watchers(self) -> None:
        self.news.set()
        self.news = asyncio.Event()

    def _move_on(self, steps: Sequence[Step], following: bool) -> None:
        self.doubtful = False
        if steps:
            self.position, self.following = steps[-1].position, following
            self.recent.extend(steps)
            self.tell_watchers()


async def lines_after(store: Store, match_id: str, seq: int) -> AsyncIterator[list[bytes]]:
    """A page at a time, so that a long log neither fills memory nor holds up other matches."""
    while lines := await store.entries(match_id, seq, PAGE):
        yield lines
        if len(lines) < PAGE:
            return
        seq += len(lines)


async def steps_after(store: Store, position: Position) -> AsyncIterator[Step]:
    async for lines in lines_after(store, position.terms.header.match_id, position.seq):
        for line in lines:
            entry = position.terms.codec.entries.decode(line)
            position = apply(position, entry)
            yield Step(entry, position)


def rows(steps: Sequence[Step], request: Request | None = None) -> list[EntryRow]:
    return [
        EntryRow(step.entry.seq, canon(step.entry), None if n else request) for n, step in enumerate(steps)
    ]


def progress(position: Position, bots: tuple[str, ...], expire_time: int | None = None) -> Progress:
    names = tuple([name if join else "" for name, join in zip(position.names, position.joins, strict=True)])
    return Progress(position.status, names, position.outcome, _wake_at(position, bots, expire_time))


def bot_to_move(position: Position, bots: tuple[str, ...]) -> str:
    return bots[position.question.seat] if position.question and position.paused_at is None else ""


def _wake_at(position: Position, bots: tuple[str, ...], expire_time: int | None) -> int | None:
    if bot_to_move(position, bots):
        return 0
    if not position.started:
        return expire_time if position.status is Status.JOINING else None
    return None if (deadline := position.deadline) is None else deadline + 1


def no_such_match(match_id: str) -> Refusal:
    return Refusal(HostCode.NO_SUCH_MATCH, "", f"There is no match {quoted(match_id)}.")
