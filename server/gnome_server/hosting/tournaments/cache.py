"""One tournament in memory. Like a match, it is never ahead of the store."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.refusal import Refusal
from gnome_core.tournament import log
from gnome_core.tournament.events import TournamentEvent
from gnome_core.tournament.evolve import evolve, initial
from gnome_core.tournament.scoring.standings import Standing, standings
from gnome_core.tournament.state import TournamentState
from gnome_server.hosting.matches.cached_match import lines_after
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.tokens import check_same
from gnome_server.store.interface import Conflict, EntryRow, Request, TournamentRow

Decide = Callable[[TournamentState], Awaitable[TournamentEvent | None]]

POLL_SECONDS = 0.25


class LiveTournament:
    """`state` is immutable and is replaced at each entry, so read it again after an await."""

    def __init__(self, host: MatchHost, row: TournamentRow) -> None:
        self.id = row.tournament_id
        self.row = row
        self.header = log.read_header(row.header)
        self.state = initial(self.header.plan, row.seed)
        self.seq = 0
        self.hash = hashes.header_hash(row.header)
        self.news = asyncio.Event()
        """Set and replaced whenever watchers should look again."""
        self._host = host
        self._lock = asyncio.Lock()
        self._doubtful = True
        self._counting = asyncio.Lock()
        self._counted: tuple[int, TournamentState, tuple[Standing, ...]] | None = None

    async def refresh(self) -> None:
        if self._doubtful or self._host.store.shared:
            async with self._lock:
                await self._catch_up()

    async def record(self, decide: Decide, request: Request | None = None) -> int | None:
        """The `seq` of the event that `decide` gave, if it gave one. It is asked again after a lost race."""
        store = self._host.store
        async with self._lock:
            while True:
                if self._doubtful or store.shared:
                    await self._catch_up()
                try:
                    event = await decide(self.state)
                    return await self._commit(event, request) if event else None
                except (Refusal, Conflict) as error:
                    if request and (first := await store.entry_for(self.id, request.key)) and first.request:
                        check_same(first.request.fingerprint, request)
                        return first.seq
                    if isinstance(error, Refusal):
                        raise

    async def counted(self) -> tuple[int, TournamentState, tuple[Standing, ...]]:
        """A `seq`, the state at it and its standings. They are counted once, however many are watching."""
        async with self._counting:
            if not self._counted or self._counted[0] != self.seq:
                seq, state = self.seq, self.state
                self._counted = seq, state, await asyncio.to_thread(standings, state)
            return self._counted

    def tell_watchers(self) -> None:
        self.news.set()
        self.news = asyncio.Event()

    async def _commit(self, event: TournamentEvent, request: Request | None) -> int:
        entry = log.new_entry(self.hash, self.seq + 1, self._host.time.now(), event)
        self._doubtful = True
        await self._host.store.append(self.id, [EntryRow(entry.seq, canon(entry), request)], None)
        self._move_on(entry)
        self._doubtful = False
        return entry.seq

    async def _catch_up(self) -> None:
        async for lines in lines_after(self._host.store, self.id, self.seq):
            for line in lines:
                self._move_on(log.read_entry(line))
        self._doubtful = False

    def _move_on(self, entry: log.Entry) -> None:
        self.state = evolve(self.state, entry.event)
        self.seq, self.hash = entry.seq, bytes.fromhex(entry.hash)
        self.tell_watchers()


async def wait_for(news: asyncio.Event, seconds: float) -> None:
    """Until there is news, or for that long."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await news.wait()
