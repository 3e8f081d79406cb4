"""A match at one moment, without its history. It is all that is needed to judge and seal the next entry."""

from typing import Any

from gnome_core.engine.terms import Terms
from gnome_core.engine.timers import Timers
from gnome_core.log.lifecycle import Join
from gnome_core.refusal import Code, Refusal
from gnome_core.values import Command, Outcome, Question, Seat, Value, Viewer, Word


class Status(Word):
    JOINING = "joining"
    PLAYING = "playing"
    PAUSED = "paused"
    FINISHED = "finished"
    ABORTED = "aborted"


class Prompt(Value):
    """What a match is waiting for: the game's question, plus the engine's id and deadline for it."""

    id: int
    """The `seq` of the entry that opened the prompt."""
    hash: str
    """The hash of that entry, which a signed move quotes."""
    seat: Seat
    kind: str
    default: Command
    """The command that is played if the seat does not answer."""
    deadline: int | None


class Position(Value):
    terms: Terms
    state: Any
    """The game's own state, secrets included."""
    seq: int
    hash: bytes
    joins: tuple[Join | None, ...]
    names: tuple[str, ...]
    """Each seat's name, which is safe to print and never empty."""
    timers: Timers | None
    at: int = 0
    """The time of the latest entry that has one."""
    chance_key: bytes = b""
    """The key of every die and shuffle. It is empty until every seat has joined."""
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
    def started(self) -> bool:
        """Whether every seat has joined."""
        return bool(self.chance_key)

    @property
    def over(self) -> bool:
        return self.aborted or self.outcome is not None

    @property
    def status(self) -> Status:
        if self.over:
            return Status.ABORTED if self.aborted else Status.FINISHED
        if self.paused_at is not None:
            return Status.PAUSED
        return Status.PLAYING if self.started else Status.JOINING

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


def first_position(terms: Terms) -> Position:
    """Returns the position before the first entry, when nobody has joined."""
    seats, clock = terms.header.seats, terms.header.clock
    return Position(
        terms=terms,
        state=terms.initial,
        seq=0,
        hash=terms.header_hash,
        joins=(None,) * seats,
        names=tuple(f"Seat {seat}" for seat in range(seats)),
        timers=Timers(clock, (clock.bank_ms,) * seats) if clock else None,
    )
