"""Everything that a caller can do with a tournament."""

import asyncio
import secrets
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import aclosing, suppress
from typing import TypeVar
from weakref import WeakValueDictionary

from gnome_core.log.canonical import canon
from gnome_core.log.hashes import header_hash
from gnome_core.log.records import SeedSource
from gnome_core.refusal import Refusal, bad_option, malformed
from gnome_core.tournament import decider, entries, events
from gnome_core.tournament import log as tournament_log
from gnome_core.tournament.definition.reader import Definition
from gnome_core.tournament.definition.roster import read_late_entrant
from gnome_core.tournament.draw import read_beacon
from gnome_core.tournament.scoring import summary
from gnome_core.tournament.state import TournamentState
from gnome_server.errors import log, shutting_down
from gnome_server.hosting.cached_log import UnreadableLog, UnreadableLogs
from gnome_server.hosting.host_keys import signer_for
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.retries import check_is_retry, original_line
from gnome_server.hosting.runner_lease import renew_lease
from gnome_server.hosting.tournaments.assignments import Assignment, watch_assignments
from gnome_server.hosting.tournaments.cached_tournament import POLL_SECONDS, CachedTournament, wait_for
from gnome_server.hosting.tournaments.driver import TournamentDriver
from gnome_server.hosting.tournaments.overview import Overview, overview_of
from gnome_server.store.interface import Conflict, RequestKey, StoreUnavailable, TournamentRow

T = TypeVar("T")

_HEARTBEAT_SECONDS = 15
_DISCOVERY_SECONDS = 1
_MIN_SECONDS_BETWEEN_STANDINGS = 0.1
_MAX_RUNNING = 10_000


class TournamentHost:
    """Callers have already been authenticated. Every method may raise Refusal or StoreUnavailable.

    Before `start`, it can read tournaments and log rulings, but it drives none.
    """

    def __init__(self, host: MatchHost) -> None:
        self.web_url: str | None = None
        """People's links point here. It is None unless the server has a web page."""
        self._host = host
        self._store = host.store
        self._draining = False
        self._cache: WeakValueDictionary[str, CachedTournament] = WeakValueDictionary()
        self._recently_read: deque[CachedTournament] = deque(maxlen=32)
        """This keeps a few tournaments cached. Any other stays only while it is driven or watched."""
        self._unreadable = UnreadableLogs()
        self._drivers: dict[str, asyncio.Task[None]] = {}
        self._discovery: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._discovery = asyncio.create_task(self._discover_for_ever())

    def drain(self) -> None:
        """Ends every stream, stops driving, and refuses new calls."""
        self._draining = True
        for task in self._tasks():
            task.cancel()
        for tournament in list(self._cache.values()):
            tournament.notify_watchers()

    async def stop(self) -> None:
        self.drain()
        await asyncio.gather(*self._tasks(), return_exceptions=True)

    async def create(
        self, request: RequestKey, definition: Definition, validate_only: bool = False, sealed: bool = False
    ) -> str:
        """Returns the tournament's id. That is the request's key, which is how a retry finds it."""
        for index, command in enumerate(definition.commands):
            if command:
                problem = "a server never starts a program. Use `gnomes tournament run --server`."
                raise bad_option(f"entrants[{index}].command", problem)
        id, host = request.key.hex(), self._host
        if validate_only:
            return id
        self._check_open()
        seed = definition.seed or secrets.token_bytes(32)
        source = SeedSource.CREATOR if definition.seed else SeedSource.HOST
        header = tournament_log.new_header(id, host.signer.public_key, seed, source, definition.plan, sealed)
        with suppress(Conflict):
            row = TournamentRow(id, header, seed, request.fingerprint, host.time.now())
            await self._store.create_tournament(row)
            log.info("tournament created", tournament=id, entrants=len(definition.plan.entrants))
        tournament = await self.read(id)
        check_is_retry(tournament.row.fingerprint, request)
        self._start_driver(tournament)
        return id

    async def seal(self, request: RequestKey, definition: Definition) -> tuple[str, str]:
        """Creates a tournament that waits for its beacon. Returns its id and its commitment."""
        id = await self.create(request, definition, sealed=True)
        if not (commitment := tournament_log.commitment((await self.read(id)).header)):
            message = "The tournament has already begun without a seal. To seal a new one, change its `name`."
            raise Refusal(decider.TournamentCode.NOT_SEALED, "", message)
        return id, commitment

    async def mix_beacon(self, id: str, beacon: str) -> None:
        """Starts a sealed tournament. It is idempotent for one beacon, and refuses any other."""
        event = events.BeaconMixed(read_beacon(beacon))

        async def unless_recorded(state: TournamentState) -> events.BeaconMixed | None:
            if state.beacon == event.beacon:
                return None
            decider.check(state, event)
            return event

        await (await self.read(id)).record(unless_recorded)

    async def stored_revision(self, request: RequestKey) -> int | None:
        """Returns the rules revision of the tournament that this request id has already created, if any."""
        row = await self._store.tournament(request.key.hex())
        return tournament_log.read_header(row.header).plan.rules if row else None

    async def read(self, id: str) -> CachedTournament:
        """Returns the tournament as the store has it now."""
        self._check_open()
        if (tournament := self._cache.get(id)) is None:
            tournament = self._cache[id] = CachedTournament(id, self._store, self._host.time)
        try:
            await tournament.refresh()
        except UnreadableLog as refusal:
            self._unreadable.report("tournament", id, refusal)
            raise
        self._unreadable.discard(id)
        if tournament not in self._recently_read:
            self._recently_read.append(tournament)
        return tournament

    async def overview(self, id: str, top: int, before_match: int = 0) -> Overview:
        return await overview_of(await self.read(id), top, before_match)

    async def listings(
        self, unfinished: bool, before: int | None, limit: int
    ) -> tuple[list[Overview], int | None]:
        """Returns a page of overviews without standings, newest first, and the next page's `before`.

        Tournaments that this server cannot read are left out, so a page may be short.
        """
        rows = await self._store.tournaments(unfinished, before, limit + 1)
        page = []
        for _, id in rows[:limit]:
            with suppress(UnreadableLog):
                tournament = await self.read(id)
                state = tournament.state
                if not (unfinished and state.finished):
                    outline = await tournament.with_rulings(summary.outline(tournament.header, state), state)
                    page.append(Overview(tournament.row.create_time, outline))
        return page, rows[limit - 1][0] if len(rows) > limit else None

    async def watch_standings(
        self, id: str, top: int, convert: Callable[[Overview], T]
    ) -> AsyncGenerator[T | None, None]:
        """Yields a converted overview after changes, and None for a heartbeat, until the tournament finishes.

        Computing and converting the standings is held to a tenth of the time, to leave the rest for play.
        """
        tournament, sent_seq, loop = await self.read(id), None, asyncio.get_running_loop()
        async with aclosing(self._changes(tournament)) as changes:
            async for heartbeat_due in changes:
                if sent_seq == tournament.position.seq:
                    if heartbeat_due:
                        yield None
                    continue
                began = loop.time()
                overview = await overview_of(tournament, top)
                converted = convert(overview)
                sent_seq, took = overview.summary.seq, loop.time() - began
                yield converted
                if tournament.state.finished and sent_seq == tournament.position.seq:
                    return
                resume_at = loop.time() + max(_MIN_SECONDS_BETWEEN_STANDINGS, 10 * took)
                while loop.time() < resume_at and not (tournament.state.finished or self._draining):
                    await asyncio.sleep(_MIN_SECONDS_BETWEEN_STANDINGS)

    async def record_ruling(
        self, id: str, request: RequestKey, make: Callable[[TournamentState], events.Ruling]
    ) -> int:
        """Logs an operator's ruling if it is allowed, and returns its `seq`."""

        async def make_checked(state: TournamentState) -> events.Ruling:
            decider.check(state, ruling := make(state))
            return ruling

        entry = await (await self.read(id)).record(make_checked, request)
        assert entry
        return entry.seq

    async def enter(
        self, id: str, request: RequestKey, table: Mapping[str, object], reason: str
    ) -> tuple[int, int, TournamentState]:
        """Logs a late entrant or a new version. Returns the entry's `seq`, the entrant and the state.

        The `seq` is 0 if the entrant was already in as given.
        """
        tournament = await self.read(id)
        entrant = await asyncio.to_thread(read_late_entrant, tournament.state.plan, table)

        async def make_checked(state: TournamentState) -> events.Ruling | None:
            if ruling := entries.entry(state, entrant, reason):
                decider.check(state, ruling)
            return ruling

        # A retry finds the entrant unchanged, or would undo a later version, so it is looked up first.
        if line := await original_line(self._store, id, request):
            entry: tournament_log.Entry | None = tournament_log.read_entry(line)
        else:
            entry = await tournament.record(make_checked, request)
        return entry.seq if entry else 0, tournament.state.plan.find(entrant.name), tournament.state

    async def export(self, id: str) -> AsyncIterator[bytes]:
        """Yields the log file as it is now, in pieces. Only a finished tournament's file has the seed."""
        tournament = await self.read(id)
        seq, hash, state = tournament.position
        yield tournament.row.header + b"\n"
        left = seq
        async for lines in tournament.checked_lines(0, header_hash(tournament.row.header)):
            yield b"".join(line + b"\n" for line in lines[:left])
            if (left := left - len(lines)) <= 0:
                break
        signer = signer_for(self._store, tournament.header.host_key)
        signature = signer.sign(tournament_log.head_message(id, seq, hash.hex()))
        seed = tournament.row.seed.hex() if state.finished else None
        yield canon(tournament_log.Closing(signature, seed)) + b"\n"

    async def assignments(self, id: str, entrant: int | None) -> AsyncGenerator[Assignment | None, None]:
        """Yields an entrant's seats, or every program's if `entrant` is None. It yields None for a heartbeat.

        An entrant may connect before its tournament has been created, and then waits for it.
        """
        while entrant is not None and not await self._store.tournament(id):
            yield None
            await asyncio.sleep(_DISCOVERY_SECONDS)
            self._check_open()
        tournament = await self.read(id)
        async with aclosing(
            watch_assignments(self._host, tournament, entrant, self._changes(tournament))
        ) as seats:
            async for seat in seats:
                yield seat

    async def entrant_name(self, id: str, entrant: int) -> str:
        """Returns an empty string if the tournament has yet to be created."""
        entrants = (await self.read(id)).state.plan.entrants if await self._store.tournament(id) else ()
        return entrants[entrant].name if entrant < len(entrants) else ""

    async def is_program(self, match_id: str, seat: int) -> bool:
        """Returns whether the operator's bot runner plays this seat."""
        row = await self._store.match(match_id)
        return bool(row and row.runners and row.runners[seat])

    async def renew_lease(self, id: str) -> None:
        """Records that the runner of the tournament's program bots is available."""
        if not ((tournament := self._cache.get(id)) and tournament.loaded):
            await self.read(id)
        self._check_open()
        await renew_lease(self._store, id, self._host.time.now())

    async def _changes(self, tournament: CachedTournament) -> AsyncGenerator[bool, None]:
        """Yields at once, and whenever the tournament may have changed. True asks for a heartbeat."""
        loop, heartbeat_at = asyncio.get_running_loop(), 0.0
        while True:
            changed = tournament.changed
            if heartbeat_due := loop.time() >= heartbeat_at:
                heartbeat_at = loop.time() + _HEARTBEAT_SECONDS
            yield heartbeat_due
            await wait_for(changed, POLL_SECONDS if self._store.shared else _HEARTBEAT_SECONDS)
            self._check_open()
            await tournament.refresh()

    def _start_driver(self, tournament: CachedTournament) -> None:
        if self._discovery and not self._draining and tournament.id not in self._drivers:
            task = asyncio.create_task(TournamentDriver(self._host, tournament).run())
            task.add_done_callback(lambda _: self._drivers.pop(tournament.id))
            self._drivers[tournament.id] = task

    async def _discover_for_ever(self) -> None:
        """Starts driving the tournaments that a crash left unfinished, or that other servers create."""
        while True:
            with suppress(StoreUnavailable):
                for _, id in await self._store.tournaments(True, None, _MAX_RUNNING):
                    if id not in self._unreadable:
                        with suppress(Refusal, StoreUnavailable):
                            self._start_driver(await self.read(id))
            await asyncio.sleep(_DISCOVERY_SECONDS)

    def _tasks(self) -> list[asyncio.Task[None]]:
        return [*self._drivers.values(), *([self._discovery] if self._discovery else [])]

    def _check_open(self) -> None:
        if self._draining:
            raise shutting_down()


def amendment(
    state: TournamentState, match: int, ranks: tuple[int, ...], scores: tuple[int, ...], reason: str
) -> events.Amended:
    """Returns the ruling that amends a match's result. Empty ranks or scores stay as they were."""
    if not (ranks or scores):
        raise malformed("An amendment needs ranks, scores or both.")
    if old := decider.find_fixture(state, match).result:
        ranks, scores = ranks or old.ranks, scores or old.scores
    return events.Amended(match, ranks, scores, reason)
