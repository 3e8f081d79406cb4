"""One tournament in memory: its cached log, and its standings."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

import msgspec

from gnome_core.log import hashes
from gnome_core.tournament import log
from gnome_core.tournament.events import TournamentEvent
from gnome_core.tournament.evolve import evolve, initial
from gnome_core.tournament.match_audit import abort_reason
from gnome_core.tournament.scoring.bulletin import Bulletin, aborted_matches, bulletin
from gnome_core.tournament.scoring.explanation import Explanation, explanation
from gnome_core.tournament.scoring.standings import Standing, standings
from gnome_core.tournament.scoring.summary import Summary
from gnome_core.tournament.state import TournamentState
from gnome_server.errors import no_such_tournament
from gnome_server.hosting.cached_log import CachedLog, Reducer, entry_rows, lines_after, read_stored_header
from gnome_server.hosting.damage import damaged, held
from gnome_server.hosting.host_keys import check_key
from gnome_server.hosting.time import Time
from gnome_server.store.interface import RequestKey, Store, TournamentRow

POLL_SECONDS = 0.25

EventMaker = Callable[[TournamentState], Awaitable[TournamentEvent | None]]
"""A function that returns the event to log in this state, or None, or raises Refusal."""


class TournamentPosition(NamedTuple):
    seq: int
    hash: bytes
    state: TournamentState


class Ranking(NamedTuple):
    position: TournamentPosition
    standings: tuple[Standing, ...]
    explanation: Explanation


def _ranking(position: TournamentPosition) -> Ranking:
    ranked = standings(position.state)
    return Ranking(position, ranked, explanation(position.state, ranked))


class _Step(NamedTuple):
    entry: log.Entry
    position: TournamentPosition


def _step(position: TournamentPosition, entry: log.Entry) -> _Step:
    state = evolve(position.state, entry.event)
    return _Step(entry, TournamentPosition(entry.seq, bytes.fromhex(entry.hash), state))


_REDUCER = Reducer[log.Entry, TournamentPosition](lambda _, line: log.read_entry(line), _step)


class CachedTournament(CachedLog[log.Entry, TournamentPosition]):
    """Like `position`, the attributes `row` and `header` are set once it is loaded."""

    row: TournamentRow
    header: log.Header

    def __init__(self, tournament_id: str, store: Store, time: Time) -> None:
        super().__init__(store, tournament_id, _REDUCER)
        self._time = time
        self._ranking_lock = asyncio.Lock()
        self._ranking: Ranking | None = None
        self._abort_reasons: dict[int, str] = {}

    @property
    def state(self) -> TournamentState:
        """The state is immutable and is replaced at each entry, so read it again after an await."""
        return self.position.state

    async def refresh(self) -> None:
        self.invalidate_if_shared()
        if self.stale:
            async with self.lock:
                await self.sync()

    async def record(self, make_event: EventMaker, request: RequestKey | None = None) -> log.Entry | None:
        """Logs the event that `make_event` returns, if any. After a lost race, it is called again."""

        async def attempt() -> log.Entry | None:
            position = self.position
            if (event := await make_event(position.state)) is None:
                return None
            entry = log.new_entry(position.hash, position.seq + 1, self._time.now(), event)
            steps = [_step(position, entry)]
            await self._append(steps, entry_rows(steps, request))
            return entry

        self.invalidate_if_shared()
        async with self.lock:
            return await self.write(attempt, request)

    async def ranking(self) -> Ranking:
        """Returns a current position's ranking, which is computed once however many are watching."""
        async with self._ranking_lock:
            if self._ranking is None or self._ranking.position.seq != self.position.seq:
                self._ranking = await asyncio.to_thread(_ranking, self.position)
            return self._ranking

    async def with_rulings(self, summary: Summary, state: TournamentState) -> Bulletin:
        """Completes a summary of that state. Each abort's reason is read once from its match's log."""
        for number in aborted_matches(state):
            if number not in self._abort_reasons:
                pages = [
                    page[-1] async for page in lines_after(self._store, log.match_id(self.id, number), 0)
                ]
                try:
                    self._abort_reasons[number] = abort_reason(pages[-1])
                except (LookupError, UnicodeError, msgspec.DecodeError):
                    self._abort_reasons[number] = "its log is not whole"
        return bulletin(summary, self.header, state, self._abort_reasons)

    async def _read_header(self) -> TournamentPosition:
        if (row := await self._store.tournament(self.id)) is None:
            raise no_such_tournament(self.id)
        if row.held:
            raise held(self.id)
        self.row = row
        self.header = read_stored_header("tournament", lambda: log.decode_header(row.header))
        if hashes.commitment(row.seed) != self.header.seed_commitment:
            raise damaged(self.id, "its seed does not fit its header")
        await check_key(self._store, self.id, self.header.host_key)
        state = initial(self.header.plan, row.seed, self.header.sealed)
        return TournamentPosition(0, hashes.header_hash(row.header), state)

    def _check_loaded(self) -> None:
        if self.row.ended and not self.state.finished:
            raise damaged(self.id, f"what followed entry {self.position.seq} is missing")


async def wait_for(changed: asyncio.Event, seconds: float) -> None:
    """Waits for a notification, but for no longer than that."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await changed.wait()
