"""One match in memory. It is never ahead of the store."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Sequence

from gnome_core.log.codec import canon
from gnome_core.position import Position, apply, opening
from gnome_core.referee import Step
from gnome_core.refusal import Refusal
from gnome_core.text import quoted
from gnome_server.hosting.errors import HostCode, log
from gnome_server.hosting.timekeeping import Alarm
from gnome_server.store import EntryRow, Progress, Request, Store

PAGE = 200
_RECENT = 12


class LiveMatch:
    """Hold `lock` to load, catch up or commit. Reading `position` needs no lock."""

    position: Position
    bots: tuple[str, ...]

    def __init__(self, match_id: str, store: Store) -> None:
        self.id = match_id
        self.lock = asyncio.Lock()
        self.loaded = False
        self.doubtful = False
        """A commit failed in a way that leaves open whether the store has it."""
        self.users = 0
        self.used_at = 0
        self.alarm: Alarm | None = None
        self.news = asyncio.Event()
        """Set and replaced whenever watchers should look again."""
        self.recent: deque[Step] = deque(maxlen=_RECENT)
        """For watchers that keep up. The others read the log, so a stalled one costs no memory."""
        self._store = store

    async def load(self) -> None:
        row = await self._store.match(self.id)
        if row is None:
            raise no_such_match(self.id)
        self.position, self.bots = opening(row.header, row.seed), row.bots
        await self.catch_up()
        self.loaded = True

    async def catch_up(self) -> bool:
        """Whether the store had more."""
        newest: deque[Step] = deque(maxlen=_RECENT)
        async for step in steps_after(self._store, self.position):
            newest.append(step)
        self._move_on(newest)
        return bool(newest)

    async def commit(self, steps: Sequence[Step], request: Request | None = None) -> None:
        """Raises Conflict or StoreAway. Nobody hears of the steps until they are durable."""
        after = steps[-1].position
        new, old = progress(after, self.bots), progress(self.position, self.bots)
        self.doubtful = True
        await self._store.append(self.id, rows(steps, request), None if new == old else new)
        self._move_on(steps)
        if new.status != old.status:
            log.info(f"match {new.status}", match=self.id, seq=after.seq)

    def tell_watchers(self) -> None:
        self.news.set()
        self.news = asyncio.Event()

    def _move_on(self, steps: Sequence[Step]) -> None:
        self.doubtful = False
        if steps:
            self.position = steps[-1].position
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


def progress(position: Position, bots: tuple[str, ...]) -> Progress:
    names = tuple([name if join else "" for name, join in zip(position.names, position.joins, strict=True)])
    return Progress(position.status, names, position.outcome, wake_at(position, bots))


def bot_to_move(position: Position, bots: tuple[str, ...]) -> str:
    return bots[position.question.seat] if position.question and position.paused_at is None else ""


def wake_at(position: Position, bots: tuple[str, ...]) -> int | None:
    if bot_to_move(position, bots):
        return 0
    return None if (deadline := position.deadline) is None else deadline + 1


def no_such_match(match_id: str) -> Refusal:
    return Refusal(HostCode.NO_SUCH_MATCH, "", f"There is no match {quoted(match_id)}.")
