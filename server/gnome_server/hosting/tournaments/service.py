"""Everything that a caller can do with a tournament."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, suppress
from weakref import WeakValueDictionary

from gnome_core.log.canonical import canon
from gnome_core.log.records import SeedSource
from gnome_core.refusal import Refusal
from gnome_core.text.phrases import quoted
from gnome_core.tournament import decider, events
from gnome_core.tournament import log as tournament_log
from gnome_core.tournament.definition.reader import Definition
from gnome_core.tournament.plan import Kind
from gnome_core.tournament.state import Fixture, TournamentState
from gnome_core.values import Seat, Value
from gnome_server.errors import HostCode, log, shutting_down
from gnome_server.hosting.matches.cached_match import lines_after
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.runner_lease import renew_lease
from gnome_server.hosting.tokens import check_same, wrong_token
from gnome_server.hosting.tournaments.cache import POLL_SECONDS, LiveTournament, wait_for
from gnome_server.hosting.tournaments.driver import Director
from gnome_server.store.interface import Conflict, Request, StoreUnavailable, TournamentRow

_ENTRANT, _ENTRANT_SCOPE = "entrant", "a tournament"
_HEARTBEAT_SECONDS = 15
_MAX_RUNNING = 10_000


class Assignment(Value):
    match_id: str
    number: int
    seat: Seat
    entrant: str
    joined: bool


class TournamentHost:
    """Its callers have been authenticated. Every method may raise Refusal or StoreUnavailable.

    Until `start`, it reads and rules, but plays nothing.
    """

    def __init__(self, host: MatchHost) -> None:
        self.host = host
        self._closing = False
        self._live: WeakValueDictionary[str, LiveTournament] = WeakValueDictionary()
        self._lately: deque[LiveTournament] = deque(maxlen=32)
        """Keeps the latest in memory. Otherwise a tournament stays only while it is driven or watched."""
        self._directors: dict[str, asyncio.Task[None]] = {}
        self._finder: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._finder = asyncio.create_task(self._find_running())

    def drain(self) -> None:
        """Ends every stream, and starts nothing more."""
        self._closing = True
        for task in self._tasks():
            task.cancel()
        for tournament in list(self._live.values()):
            tournament.tell_watchers()

    async def stop(self) -> None:
        self.drain()
        await asyncio.gather(*self._tasks(), return_exceptions=True)

    async def create(self, request: Request, definition: Definition) -> None:
        """Its id is the request's key, which is what makes a retry find it."""
        self._check_open()
        id, seed, host = request.key.hex(), definition.seed or secrets.token_bytes(32), self.host
        source = SeedSource.CREATOR if definition.seed else SeedSource.HOST
        header = tournament_log.new_header(id, host.signer.public_key, seed, source, definition.plan)
        with suppress(Conflict):
            await host.store.create_tournament(
                TournamentRow(id, header, seed, request.fingerprint, host.time.now())
            )
            log.info("tournament created", tournament=id, entrants=len(definition.plan.entrants))
        tournament = await self.read(id)
        check_same(tournament.row.fingerprint, request)
        self._direct(tournament)

    async def read(self, id: str) -> LiveTournament:
        """The tournament as the store has it now."""
        self._check_open()
        if (tournament := self._live.get(id)) is None:
            if (row := await self.host.store.tournament(id)) is None:
                raise no_such_tournament(id)
            tournament = self._live.setdefault(id, LiveTournament(self.host, row))
            self._lately.append(tournament)
        await tournament.refresh()
        return tournament

    async def rule(self, id: str, request: Request, make: Callable[[TournamentState], events.Ruling]) -> int:
        async def decide(state: TournamentState) -> events.Ruling:
            decider.check(state, ruling := make(state))
            return ruling

        seq = await (await self.read(id)).record(decide, request)
        assert seq
        return seq

    async def export(self, id: str) -> AsyncIterator[bytes]:
        """The log file, in pieces."""
        tournament = await self.read(id)
        seq, hash, finished = tournament.seq, tournament.hash.hex(), tournament.state.finished
        yield tournament.row.header + b"\n"
        left = seq
        async for lines in lines_after(self.host.store, id, 0):
            yield b"".join(line + b"\n" for line in lines[:left])
            if (left := left - len(lines)) <= 0:
                break
        signature = self.host.signer.sign(tournament_log.head_message(id, seq, hash))
        yield (
            canon(tournament_log.Closing(signature, tournament.row.seed.hex() if finished else None)) + b"\n"
        )

    async def changes(self, tournament: LiveTournament) -> AsyncGenerator[bool, None]:
        """Yields at once and whenever there may be news. True says that a heartbeat is due."""
        beat = 0.0
        while True:
            news = tournament.news
            if due := time.monotonic() >= beat:
                beat = time.monotonic() + _HEARTBEAT_SECONDS
            yield due
            await wait_for(news, POLL_SECONDS if self.host.store.shared else _HEARTBEAT_SECONDS)
            self._check_open()
            await tournament.refresh()

    def entrant_token(self, id: str, entrant: int) -> str:
        """It names its tournament, so that an entrant needs nothing else but the server's address."""
        return self.host.tokens.make(f"{_ENTRANT}{entrant}.{id}", _ENTRANT_SCOPE)

    def entrant(self, token: str) -> tuple[str, int]:
        """The tournament's id, and which entrant the token is for."""
        if not (role := self.host.tokens.role(token, _ENTRANT_SCOPE)).startswith(_ENTRANT):
            raise wrong_token("This call needs an entrant's token, which `gnomes tournament invite` shows.")
        entrant, _, id = role.removeprefix(_ENTRANT).partition(".")
        return id, int(entrant)

    async def assignments(self, id: str, entrant: int | None) -> AsyncGenerator[Assignment | None, None]:
        """An entrant's seats, or with None those of every program. A None that it yields is a heartbeat."""
        while entrant is not None and not await self.host.store.tournament(id):
            yield None
            await asyncio.sleep(4 * POLL_SECONDS)
            self._check_open()
        tournament = await self.read(id)
        programs = {n for n, each in enumerate(tournament.header.plan.entrants) if each.kind is Kind.PROGRAM}
        async with aclosing(self._seats(tournament, programs if entrant is None else {entrant})) as seats:
            async for seat in seats:
                yield seat

    async def renew_lease(self, id: str) -> None:
        """Notes that the runner of its programs is there."""
        if id not in self._live:
            await self.read(id)
        self._check_open()
        await renew_lease(self.host.store, id, self.host.time.now())

    async def _seats(
        self, tournament: LiveTournament, of: set[int]
    ) -> AsyncGenerator[Assignment | None, None]:
        sent = set[int]()
        async with aclosing(self.changes(tournament)) as changes:
            async for heartbeat in changes:
                if heartbeat:
                    yield None
                state = tournament.state
                if state.finished:
                    return
                sent.intersection_update(state.playing)
                for fixture in [state.fixture(number) for number in state.playing if number not in sent]:
                    if (found := await self._assigned(tournament, fixture, of)) is not None:
                        sent.add(fixture.number)
                        for assignment in found:
                            yield assignment

    async def _assigned(
        self, tournament: LiveTournament, fixture: Fixture, of: set[int]
    ) -> list[Assignment] | None:
        """None while the match has yet to be created."""
        if of.isdisjoint(fixture.entrants):
            return []
        match_id = tournament_log.match_id(tournament.id, fixture.number)
        if not await self.host.store.match(match_id):
            return None
        position, names = (
            await self.host.matches.read(match_id),
            tournament.header.plan.names(fixture.entrants),
        )
        return [
            Assignment(match_id, fixture.number, seat, names[seat], position.joins[seat] is not None)
            for seat, entrant in enumerate(fixture.entrants)
            if entrant in of and not position.over and seat not in position.conceded
        ]

    def _direct(self, tournament: LiveTournament) -> None:
        if self._finder and not self._closing and tournament.id not in self._directors:
            task = self._directors[tournament.id] = asyncio.create_task(Director(self.host, tournament).run())
            task.add_done_callback(lambda _: self._directors.pop(tournament.id))

    async def _find_running(self) -> None:
        """Takes up what a crash left unfinished, and what other servers create."""
        while True:
            with suppress(StoreUnavailable):
                for _, id in await self.host.store.tournaments(True, None, _MAX_RUNNING):
                    with suppress(Refusal):  # One of a game that only a later release has.
                        self._direct(await self.read(id))
            await asyncio.sleep(4 * POLL_SECONDS)

    def _tasks(self) -> list[asyncio.Task[None]]:
        return [*self._directors.values(), *([self._finder] if self._finder else [])]

    def _check_open(self) -> None:
        if self._closing:
            raise shutting_down()


def no_such_tournament(id: str) -> Refusal:
    return Refusal(HostCode.NO_SUCH_TOURNAMENT, "", f"There is no tournament {quoted(id)}.")
