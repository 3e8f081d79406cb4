"""A match at one moment, without its history: all that is needed to judge and seal the next entry."""

from typing import Any

import msgspec
from msgspec.structs import replace

from gnome_core.engine.timers import Timers
from gnome_core.game import AnyGame
from gnome_core.games import find_game
from gnome_core.log import hashes, records
from gnome_core.log.canonical import Codec, canon, codec_for
from gnome_core.log.lifecycle import Join
from gnome_core.log.records import Clock, Header, SeedSource
from gnome_core.options.resolve import check_seats
from gnome_core.refusal import Code, Refusal
from gnome_core.values import Command, Outcome, Question, Seat, Value, Viewer, Word


class Status(Word):
    JOINING = "joining"
    PLAYING = "playing"
    PAUSED = "paused"
    FINISHED = "finished"
    ABORTED = "aborted"


class Prompt(Value):
    """What a match is waiting for."""

    id: int
    """The `seq` of the entry that opened it."""
    hash: str
    """That entry's hash, which a signed move quotes."""
    seat: Seat
    kind: str
    default: Command
    deadline: int | None


class Terms(Value):
    """What the header settles for the whole match, and the seed that it commits to."""

    header: Header
    header_bytes: bytes
    header_hash: bytes
    seed: bytes
    game: AnyGame
    codec: Codec
    initial: Any

    def __repr__(self) -> str:
        return f"<Terms of {self.header.match_id}>"

    def __hash__(self) -> int:
        return hash(self.header_hash)

    def opening(self) -> "Position":
        seats, clock = self.header.seats, self.header.clock
        return Position(
            terms=self,
            state=self.initial,
            seq=0,
            hash=self.header_hash,
            joins=(None,) * seats,
            names=tuple(f"Seat {seat}" for seat in range(seats)),
            timers=Timers(clock, (clock.bank_ms,) * seats) if clock else None,
        )


class Position(Value):
    terms: Terms
    state: Any
    seq: int
    hash: bytes
    joins: tuple[Join | None, ...]
    names: tuple[str, ...]
    """Safe to print, and never empty."""
    timers: Timers | None
    at: int = 0
    chance_key: bytes = b""
    """Empty until every seat has joined."""
    question: Question | None = None
    prompt_id: int = 0
    prompt_hash: bytes = b""
    answers: int = 0
    """How many prompts have closed. Unlike `prompt_id`, it does not count pauses."""
    conceded: tuple[Seat, ...] = ()
    paused_at: int | None = None
    aborted: bool = False
    outcome: Outcome | None = None

    def __repr__(self) -> str:
        return f"<Position of {self.terms.header.match_id} at {self.seq}>"

    @property
    def over(self) -> bool:
        return self.aborted or self.outcome is not None

    @property
    def status(self) -> Status:
        if self.over:
            return Status.ABORTED if self.aborted else Status.FINISHED
        if self.paused_at is not None:
            return Status.PAUSED
        return Status.PLAYING if self.chance_key else Status.JOINING

    @property
    def deadline(self) -> int | None:
        if self.timers is None or self.question is None or self.paused_at is not None:
            return None
        return self.timers.deadline(self.question.seat)

    @property
    def prompt(self) -> Prompt | None:
        if (asked := self.question) is None:
            return None
        return Prompt(
            self.prompt_id, self.prompt_hash.hex(), asked.seat, asked.kind, asked.default, self.deadline
        )

    @property
    def owes_default(self) -> bool:
        """Whether the prompted seat has conceded, so that the next entry must be the host's `default`."""
        return self.question is not None and self.question.seat in self.conceded

    def check_viewer(self, viewer: Viewer) -> None:
        if viewer is not None:
            self.check_seat(viewer)

    def check_seat(self, seat: object) -> None:
        if type(seat) is not int or not 0 <= seat < len(self.joins):
            message = f"There is no seat {seat!r:.20}: the seats are 0 to {len(self.joins) - 1}."
            raise Refusal(Code.NO_SUCH_SEAT, "", message)


def write_header(
    game: AnyGame,
    seats: int,
    options: Value,
    seed: bytes,
    seed_source: SeedSource,
    *,
    match_id: str | None = None,
    host_key: str | None = None,
    clock: Clock | None = None,
    meta: dict[str, Any] | None = None,
) -> bytes:
    commitment = hashes.commitment(seed)
    header = Header(
        format=records.FORMAT,
        version=records.VERSION,
        match_id=commitment[:32] if match_id is None else match_id,
        game=game.id,
        rules=game.revision,
        seats=seats,
        options=options,
        seed_source=seed_source,
        seed_commitment=commitment,
        host_key=host_key,
        clock=clock,
        meta=meta,
    )
    return canon(header)


def opening(header_bytes: bytes, seed: bytes) -> Position:
    """The position before the first entry. Raises Refusal or msgspec.ValidationError for a bad header."""
    header = msgspec.json.decode(header_bytes, type=Header)
    game = find_game(header.game, header.rules)
    header = replace(header, options=msgspec.convert(header.options, game.schema.options))
    check_seats(game, header.seats)
    initial = game.initial(header.options, header.seats)
    return Terms(
        header, header_bytes, hashes.header_hash(header_bytes), seed, game, codec_for(game), initial
    ).opening()
