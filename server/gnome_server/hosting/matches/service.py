"""Everything that a caller can do with a match."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from functools import lru_cache, partial

from gnome_core.engine import referee
from gnome_core.engine.position import Position, Status, first_position
from gnome_core.log import lifecycle, records, statements
from gnome_core.log.canonical import canon
from gnome_core.log.records import AnyEntry, SeedSource, Signed
from gnome_core.log.signatures import Receipt, Signer, end_message
from gnome_core.refusal import Code, Refusal
from gnome_core.values import Command, Seat, Viewer
from gnome_server.errors import HostCode, log, removed_match, shutting_down
from gnome_server.hosting.background_tasks import BackgroundTasks
from gnome_server.hosting.cached_log import PAGE_SIZE
from gnome_server.hosting.host_keys import current_signer, signer_for
from gnome_server.hosting.matches import step_makers
from gnome_server.hosting.matches.cache import MatchCache
from gnome_server.hosting.matches.cached_match import MatchStep
from gnome_server.hosting.matches.capacity import Capacity
from gnome_server.hosting.matches.closed_prompts import ends_match, prompt_closed
from gnome_server.hosting.matches.commands import Commands
from gnome_server.hosting.matches.creation import NewMatch, match_row, seat_bots
from gnome_server.hosting.matches.outages import OutageMonitor
from gnome_server.hosting.matches.scheduler import Scheduler
from gnome_server.hosting.matches.watch import Watched, watch
from gnome_server.hosting.matches.work import MAX_SMALL_HEADER_BYTES, MatchWork, StepMaker
from gnome_server.hosting.retries import check_is_retry
from gnome_server.hosting.time import Time
from gnome_server.hosting.tokens import Tokens
from gnome_server.hosting.uploaded_logs import UploadedLogs
from gnome_server.hosting.workers.lane import LanesBySize
from gnome_server.hosting.workers.pool import WorkerPool
from gnome_server.metrics import Metrics
from gnome_server.settings import Settings
from gnome_server.store.interface import Conflict, Listing, MatchRow, RequestKey, Store


class MatchHost:
    """Callers have already been authenticated. Every method may raise Refusal or StoreUnavailable.

    `store`, `cache`, `commands` and `scheduler` are for the hosting of tournaments. `rpc` does not use them.
    """

    def __init__(self, store: Store, time: Time, settings: Settings) -> None:
        self.time = time
        self.settings = settings
        self.tokens = Tokens(store.secrets.token_key)
        self.tokens.use(store.secrets)
        # Every watcher of a match is sent its ending at the same moment.
        self._cached_receipt = lru_cache(maxsize=256)(Signer.receipt)
        self.metrics = Metrics()
        self.pool = WorkerPool(settings)
        self.file_lanes = LanesBySize(self.pool)
        """These read the scenarios and tournaments that callers send."""
        self.uploaded_logs = UploadedLogs(settings, self.pool)
        self._capacity = Capacity(store, time, settings)
        self._outages = outages = OutageMonitor(store, time, settings)
        self.store = store
        self.cache = MatchCache(store, time, self.metrics, self.pool, settings.large_match_bytes)
        self._tasks = BackgroundTasks()
        self.spawn = self._tasks.spawn
        """Starts a task that is never cancelled, and that `stop` waits for. It must not wait for a client."""
        self.commands = Commands(
            self.cache, outages, self._tasks, lambda match: self.scheduler.set_alarm(match)
        )
        self.scheduler: Scheduler = Scheduler(store, time, settings, self.cache, outages, self.commands)
        self.metrics.store_up.set_function(lambda: outages.store_up)

    async def start(self) -> None:
        await self._outages.start()
        self.scheduler.start()

    def drain(self) -> None:
        """Ends every stream and refuses new commands. Commands that are under way still finish."""
        self.cache.close()

    async def stop(self) -> None:
        self.drain()
        await self.scheduler.stop()
        self.pool.stop()
        await self._tasks.wait()
        await self._outages.stop()

    @property
    def signer(self) -> Signer:
        """The signer of new logs. Any other log is signed by the key that its header names."""
        return current_signer(self.store)

    def signer_of(self, position: Position) -> Signer:
        return signer_for(self.store, position.terms.header.host_key)

    @property
    def draining(self) -> bool:
        return self.cache.closed

    @property
    def healthy(self) -> bool:
        return self._outages.store_up and not self.draining

    async def create_for_caller(self, request: RequestKey, new: NewMatch) -> MatchRow:
        """Creates a match that counts against the limit on matches, and that expires unless it starts."""
        try:
            async with self._capacity.reserve():
                return await self.create(request, new, self.time.now() + self.settings.expire_ms)
        except Refusal as refusal:
            # A retry gets its original answer even when the server is full.
            if refusal.code == HostCode.TOO_MANY and (original := await self._created_by(request)):
                return original
            raise

    async def create(self, request: RequestKey, new: NewMatch, expire_time: int | None = None) -> MatchRow:
        if self.draining:
            raise shutting_down()
        row = match_row(new, request, self.signer.public_key, self.time.now(), expire_time)
        seat, size = partial(seat_bots, row, new.bot_names), len(row.header)
        is_small = size <= MAX_SMALL_HEADER_BYTES
        entries, projection = await (
            self.pool.slices.run(seat) if is_small else self.file_lanes[size].in_pool(seat, size)
        )
        with suppress(Conflict):
            await self.store.create(row, entries, projection)
            log.info("match created", match=row.match_id, game=row.game, seats=new.seats)
            if projection.status is Status.PLAYING:
                self.scheduler.wake(row.match_id)
            return row
        original = await self._created_by(request)
        assert original
        return original

    async def join(self, match_id: str, seat: Seat, request: RequestKey, join: lifecycle.Join) -> Receipt:
        make_steps = partial(step_makers.join, seat, join)
        return await self._execute(match_id, request, make_steps, statements.join(seat, join))

    async def submit(
        self,
        match_id: str,
        seat: Seat,
        request: RequestKey,
        prompt_id: int,
        move: step_makers.Move,
        signed: Signed | None,
        request_bytes: int = 0,
    ) -> Receipt:
        make_steps = partial(step_makers.move, seat, prompt_id, move, signed)
        arrived = self.time.now()
        try:
            entry = await self.commands.execute(match_id, request, make_steps, request_bytes)
        except Refusal as refusal:
            if refusal.code != HostCode.PROMPT_CLOSED:
                raise
            note = statements.late_move(seat, prompt_id, arrived, move if isinstance(move, str) else "")
            position = await self.read(match_id)
            decode = position.terms.codec.entries.decode
            later = map(decode, await self.store.entries(match_id, prompt_id, PAGE_SIZE))
            raise prompt_closed(
                prompt_id,
                arrived,
                later,
                lambda last: self.signer_of(position).receipt(match_id, last.seq, last.hash, note),
            ) from None
        position = await self._loaded(match_id)
        if not isinstance(move, str):
            move = position.terms.game.notation(entry.command)
        return self._receipt(position, entry, statements.move(seat, prompt_id, move))

    async def resign(self, match_id: str, seat: Seat, request: RequestKey, signed: Signed | None) -> Receipt:
        make_steps = partial(step_makers.resignation, seat, signed)
        return await self._execute(match_id, request, make_steps, statements.resignation(seat))

    async def forfeit(self, match_id: str, seat: Seat, reason: str, signed: Signed | None) -> Receipt:
        """Logs the seat's resignation, and stores its reason for `forfeit_reason`.

        A resignation has no reason in log format 1, so the reason is stored as the request's fingerprint, in
        the same commit. A seat can concede only once, so the key needs no request id to be idempotent.
        """
        try:
            return await self.resign(match_id, seat, RequestKey(_forfeit_key(seat), reason.encode()), signed)
        except Refusal as refusal:
            if refusal.code != HostCode.REQUEST_REUSED:
                raise
            raise Refusal(Code.CONCEDED, "", f"Seat {seat} has already forfeited.") from None

    async def forfeit_reason(self, match_id: str, seat: Seat) -> str | None:
        """Returns the reason that the seat gave to `forfeit`, or None if it did not concede in that way."""
        row = await self.store.entry_for(match_id, _forfeit_key(seat))
        return row.request.fingerprint.decode() if row and row.request else None

    async def intervene(
        self, match_id: str, request: RequestKey, command: Command, as_owner: bool = False
    ) -> Receipt:
        """Logs one of the host's own commands: a pause, a resume, a forfeit or an abort."""
        return await self._execute(match_id, request, partial(step_makers.intervention, command, as_owner))

    def work(self, position: Position) -> MatchWork:
        """Returns what runs a game's code for the position's match, even if that has just left memory."""
        match = self.cache.get(position.terms.header.match_id)
        return match.work if match and match.loaded else MatchWork(self.pool).sized_for(position.terms)

    def ending(self, position: Position) -> Receipt | None:
        """Returns the signed ending of a match that is over. It reveals nothing but the last hash."""
        if not position.over:
            return None
        return self._cached_receipt(
            self.signer_of(position),
            position.terms.header.match_id,
            position.seq,
            position.hash.hex(),
            ends=True,
        )

    async def read(self, match_id: str) -> Position:
        """Returns the match as the store has it now, even if it is hidden from spectators."""
        return await self.commands.read(match_id)

    async def read_as(self, match_id: str, viewer: Viewer, allow_unstarted: bool = False) -> Position:
        """Returns the match, unless it is hidden from the viewer.

        `allow_unstarted` shows a hidden match before the deal, because a seat needs the header to join.
        """
        position = await self.read(match_id)
        if viewer is None and (position.started or not allow_unstarted):
            await self._check_not_hidden(position)
        return position

    async def listings(
        self, game: str | None, status: Status | None, before: int | None, limit: int
    ) -> list[Listing]:
        """Returns the newest matches numbered below `before`. It loads none of them."""
        return await self.store.listings(game, status, before, limit)

    def watch(
        self, match_id: str, after: int, prompts_for: Seat | None = None
    ) -> AsyncGenerator[Watched | None, None]:
        """This does not check that the match is visible, so call `read_as` first."""
        return watch(self.cache, self.commands, self._outages, match_id, after, prompts_for)

    async def entries(self, position: Position, after: int) -> list[AnyEntry]:
        """Returns one page of entries, with their secrets."""
        lines = await self.store.entries(position.terms.header.match_id, after, PAGE_SIZE)
        return [position.terms.codec.entries.decode(line) for line in lines]

    async def replay(self, match_id: str) -> AsyncGenerator[MatchStep, None]:
        """Yields every step of a match that is over."""
        with self.cache.pinned(match_id) as match:
            position = await self._read_disclosed(match_id)
            async for step in match.steps_after(first_position(position.terms)):
                yield step

    async def export(self, match_id: str) -> AsyncIterator[bytes]:
        """Yields the log file of a match that is over, in pieces."""
        with self.cache.pinned(match_id) as match:
            position = await self._read_disclosed(match_id)
            yield position.terms.header_bytes + b"\n"
            async for lines in match.checked_lines(0, position.terms.header_hash):
                yield b"\n".join(lines) + b"\n"
        signature = self.signer_of(position).sign(end_message(match_id, position.seq, position.hash.hex()))
        yield canon(records.Closing(position.terms.seed.hex(), signature)) + b"\n"

    async def is_exempt(self, match_id: str, credential: str, reads_header: bool) -> bool:
        """Returns whether a call is exempt from the limits on rate and streams.

        A crowd must not lock the operator out, or cost a tournament's entrant a game. `credential` is the
        caller's token or invite if that is genuine, and is otherwise empty.
        """
        if self.tokens.is_operator(credential) or self.tokens.is_entrant(credential):
            return True
        if (match := self.cache.get(match_id)) and match.loaded:
            # Before it joins, an entrant reads the header, for which it has no token.
            is_joining = reads_header and match.position.status is Status.JOINING
            return match.expire_time is None and (bool(credential) or is_joining)
        row = await self.store.match(match_id) if credential else None
        return row is not None and row.expire_time is None

    async def _execute(
        self, match_id: str, request: RequestKey, make_steps: StepMaker, statement: str = ""
    ) -> Receipt:
        entry = await self.commands.execute(match_id, request, make_steps)
        return self._receipt(await self._loaded(match_id), entry, statement)

    def _receipt(self, position: Position, entry: AnyEntry, statement: str) -> Receipt:
        """The statement may come from the request, since a retry with other contents has been refused."""
        match_id = position.terms.header.match_id
        return self.signer_of(position).receipt(match_id, entry.seq, entry.hash, statement, ends_match(entry))

    async def _loaded(self, match_id: str) -> Position:
        """Returns some position of the match, without asking the store if it is in memory."""
        match = self.cache.get(match_id)
        return match.position if match and match.loaded else await self.read(match_id)

    async def _created_by(self, request: RequestKey) -> MatchRow | None:
        if original := await self.store.match(request.key.hex()):
            check_is_retry(original.fingerprint, request)
            if original.removed:
                raise removed_match(original.match_id, original.removed)
        return original

    async def _read_disclosed(self, match_id: str) -> Position:
        """Returns the match if its secrets may be given to anyone, and otherwise raises Refusal."""
        position = await self.read(match_id)
        referee.check_over(position)
        await self._check_not_hidden(position)
        return position

    async def _check_not_hidden(self, position: Position) -> None:
        header = position.terms.header
        if header.seed_source is SeedSource.SHARED and not await self.store.is_revealed(header.match_id):
            message = "The match shares its seed with others, and is hidden until they have all ended."
            raise Refusal(HostCode.HIDDEN, "", message)


def _forfeit_key(seat: Seat) -> bytes:
    """Keys are stored, so this text must never change."""
    return b"forfeit by seat %d" % seat
