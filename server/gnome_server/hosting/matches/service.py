"""Everything that a caller can do with a match."""

import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import suppress

from gnome_core.bots.builtin import bot_name
from gnome_core.engine import referee
from gnome_core.engine.position import Position, first_position
from gnome_core.engine.referee import Step
from gnome_core.engine.terms import read_terms, write_header
from gnome_core.game import AnyGame
from gnome_core.games import find_game
from gnome_core.log import lifecycle, records
from gnome_core.log.canonical import canon
from gnome_core.log.records import HOST, AnyEntry, Clock, SeedSource, Signed
from gnome_core.log.signatures import Receipt, Signer, end_message
from gnome_core.refusal import Refusal, bad_option
from gnome_core.values import Command, Seat, Value, Viewer
from gnome_server.errors import HostCode, log, shutting_down
from gnome_server.hosting.matches.cache import Decide, Matches
from gnome_server.hosting.matches.cached_match import PAGE, lines_after, progress, rows
from gnome_server.hosting.matches.capacity import Room
from gnome_server.hosting.matches.closed_prompts import prompt_closed
from gnome_server.hosting.matches.watch import Moment, watch
from gnome_server.hosting.time import Time
from gnome_server.hosting.tokens import Tokens, check_same, wrong_token
from gnome_server.hosting.verifier_process import Verifier
from gnome_server.metrics import Metrics
from gnome_server.settings import Settings
from gnome_server.store.interface import Conflict, MatchRow, Request, Store


class NewMatch(Value):
    game: AnyGame
    seats: int
    options: Value
    """Complete."""
    bots: tuple[str, ...] = ()
    clock: Clock | None = None
    seed: bytes | None = None
    seed_source: SeedSource = SeedSource.HOST
    bot_names: tuple[str, ...] = ()
    """By seat, if the host's bots are not to be named for their kind."""
    meta: dict[str, object] | None = None
    runners: tuple[str, ...] = ()
    """As in `MatchRow`."""


class MatchHost:
    """Callers have already been authenticated. Every method may raise Refusal or StoreUnavailable."""

    def __init__(self, store: Store, time: Time, settings: Settings) -> None:
        self.store = store
        self.time = time
        self.tokens = Tokens(store.secrets.token_key)
        self.signer = Signer(store.secrets.host_key)
        self.settings = settings
        self.metrics = Metrics()
        self.matches = Matches(store, time, settings, self.metrics)
        self.verifier = Verifier(settings.verifications)
        self._room = Room(store, time, settings)

    @property
    def healthy(self) -> bool:
        return self.matches.pulse.store_up and not self.matches.closing

    async def create_for_caller(self, request: Request, new: NewMatch) -> MatchRow:
        """`create`, within the limit on live matches, for a match that expires unless it starts."""
        try:
            async with self._room.for_one_more():
                return await self.create(request, new, self.time.now() + self.settings.expire_ms)
        except Refusal as refusal:
            if refusal.code != HostCode.TOO_MANY or not (first := await self.store.match(request.key.hex())):
                raise
        check_same(first.fingerprint, request)
        return first

    async def create(self, request: Request, new: NewMatch, expire_time: int | None = None) -> MatchRow:
        """The match's id follows from the request's, which is what makes a retry find it."""
        if self.matches.closing:
            raise shutting_down()
        if len(new.bots) > new.seats:
            raise bad_option("bots", f"{len(new.bots)} are named, for {new.seats} seats.")
        bots = (*(bot and bot_name(bot) for bot in new.bots), *[""] * (new.seats - len(new.bots)))
        match_id, seed, now = request.key.hex(), new.seed or secrets.token_bytes(32), self.time.now()
        header = write_header(
            new.game,
            new.seats,
            new.options,
            seed,
            new.seed_source,
            match_id=match_id,
            host_key=self.signer.public_key,
            clock=new.clock,
            meta=new.meta,
        )
        row = MatchRow(
            match_id, new.game.id, header, seed, bots, request.fingerprint, now, expire_time, new.runners
        )
        position, steps = first_position(read_terms(header, seed, find_game)), []
        for seat, bot in enumerate(bots):
            if bot:
                name = new.bot_names[seat] if new.bot_names else f"{bot}-{seat}"
                steps.append(referee.advance(position, seat, lifecycle.Join(name, ""), now))
                position = steps[-1].position
        with suppress(Conflict):
            await self.store.create(row, rows(steps), progress(position, bots, expire_time))
            log.info("match created", match=match_id, game=new.game.id, seats=new.seats)
            if position.question:
                self.matches.wake(match_id)
            return row
        first = await self.store.match(match_id)
        assert first
        check_same(first.fingerprint, request)
        return first

    async def join(self, match_id: str, seat: Seat, request: Request, join: lifecycle.Join) -> Receipt:
        def decide(position: Position, at: int) -> list[Step]:
            if position.joins[seat]:
                raise wrong_token("This invite has been used, and an invite works once.")
            return referee.play(position, seat, referee.join_command(position, join), at)

        return await self._act(match_id, request, decide)

    async def submit(
        self,
        match_id: str,
        seat: Seat,
        request: Request,
        prompt_id: int,
        read_move: Callable[[Position], Command | str],
        signed: Signed | None,
    ) -> Receipt:
        """`read_move` is called once the game is known, and the prompt is known to be open."""

        def decide(position: Position, at: int) -> list[Step]:
            if position.started and (position.over or prompt_id != position.prompt_id):
                raise Refusal(HostCode.PROMPT_CLOSED, "", "")
            referee.check_may_answer(position, seat)
            command = referee.read_command(position, read_move(position))
            referee.check_has_signature(position, seat, signed)
            return referee.play(position, seat, command, at, signed)

        arrived = self.time.now()
        try:
            return await self._act(match_id, request, decide)
        except Refusal as refusal:
            if refusal.code != HostCode.PROMPT_CLOSED:
                raise
        position = await self.matches.read(match_id)
        raise prompt_closed(prompt_id, arrived, await self.entries(position, prompt_id))

    async def resign(self, match_id: str, seat: Seat, request: Request, signed: Signed | None) -> Receipt:
        def decide(position: Position, at: int) -> list[Step]:
            referee.check_has_signature(position, seat, signed)
            return referee.play(position, seat, lifecycle.Resign(), at, signed)

        return await self._act(match_id, request, decide)

    async def rule(
        self, match_id: str, request: Request, command: Command, as_owner: bool = False
    ) -> Receipt:
        """One of the host's own commands, such as a pause."""

        def decide(position: Position, at: int) -> list[Step]:
            if as_owner and position.started:
                raise wrong_token("Once play has started, only the operator can abort a match.")
            return referee.play(position, HOST, position.terms.codec.well_formed(command), at)

        return await self._act(match_id, request, decide)

    async def read(self, match_id: str, viewer: Viewer) -> Position:
        """The match, if the viewer may look at it."""
        position = await self.matches.read(match_id)
        await self.check_visible(position, viewer)
        return position

    def watch(self, match_id: str, after: int) -> AsyncGenerator[Moment | None, None]:
        """For a viewer whom `read` has let in."""
        return watch(self.matches, self.store, match_id, after)

    async def entries(self, position: Position, after: int) -> list[AnyEntry]:
        """A page of entries, secrets included."""
        lines = await self.store.entries(position.terms.header.match_id, after, PAGE)
        return [position.terms.codec.entries.decode(line) for line in lines]

    async def ended(self, match_id: str) -> Position:
        """The match, if its secrets may be given out."""
        position = await self.matches.read(match_id)
        referee.check_over(position)
        await self.check_visible(position, None)
        return position

    async def export(self, match_id: str) -> AsyncIterator[bytes]:
        """The log file, in pieces."""
        position = await self.ended(match_id)
        yield position.terms.header_bytes + b"\n"
        async for lines in lines_after(self.store, match_id, 0):
            yield b"\n".join(lines) + b"\n"
        signature = self.signer.sign(end_message(match_id, position.seq, position.hash.hex()))
        yield canon(records.Closing(position.terms.seed.hex(), signature)) + b"\n"

    async def check_visible(self, position: Position, viewer: Viewer) -> None:
        header = position.terms.header
        if (
            viewer is None
            and header.seed_source is SeedSource.SHARED
            and not await self.store.is_revealed(header.match_id)
        ):
            message = "The match shares its seed with others, and is hidden until they have all ended."
            raise Refusal(HostCode.HIDDEN, "", message)

    async def _act(self, match_id: str, request: Request, decide: Decide) -> Receipt:
        entry = await self.matches.act(match_id, request, self.time.now(), decide)
        return self.signer.receipt(match_id, entry.seq, entry.hash)
