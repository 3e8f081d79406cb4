"""The lines of a log, and the commands and events that all games share."""

from typing import Annotated, Any, Final, Generic, Literal, TypeVar

from msgspec import Meta

from gnome_core.values import Command, Event, Outcome, Seat, Value, Word

CommandT = TypeVar("CommandT", bound=Command, covariant=True)
EventT = TypeVar("EventT", bound=Event, covariant=True)

FORMAT: Final = "gnome-log"
TOURNAMENT_FORMAT: Final = "gnome-tournament"
VERSION: Final = 1
HOST: Final = "host"

LONGEST_NAME = 64
LONGEST_REASON = 256
LONGEST_TEXT = 65_536
A_YEAR_MS = 365 * 24 * 3600 * 1000

Actor = Seat | Literal["host"]
Hex32 = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Hex64 = Annotated[str, Meta(pattern=r"\A[0-9a-f]{128}\Z")]
Reason = Annotated[str, Meta(max_length=LONGEST_REASON)]


class SeedSource(Word):
    HOST = "host"
    SHARED = "shared"
    CREATOR = "creator"


class OnTimeout(Word):
    DEFAULT = "default"
    FORFEIT = "forfeit"


class Clock(Value):
    bank_ms: Annotated[int, Meta(ge=0, le=A_YEAR_MS)]
    increment_ms: Annotated[int, Meta(ge=0, le=A_YEAR_MS)]
    grace_ms: Annotated[int, Meta(ge=0, le=A_YEAR_MS)]
    on_timeout: OnTimeout


class Header(Value, omit_defaults=True):
    format: str
    version: int
    match_id: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9._-]{1,64}\Z")]
    game: str
    rules: int
    seats: int
    options: Any
    seed_source: SeedSource
    seed_commitment: Hex32
    host_key: Hex32 | None = None
    clock: Clock | None = None
    meta: dict[str, Any] | None = None


class Signed(Value):
    text: Annotated[str, Meta(max_length=LONGEST_TEXT)]
    signature: Hex64


class Entry(Value, Generic[CommandT, EventT], omit_defaults=True):
    """One command and all its events, secrets included."""

    seq: int
    by: Actor
    command: CommandT
    events: tuple[EventT, ...]
    at: Annotated[int, Meta(ge=0)] | None = None
    signed: Signed | None = None
    hash: str = ""

    @property
    def revealed(self) -> bool:
        """Whether anyone learned a card or a roll from it, which would make undoing it unfair."""
        return any(event.reveals for event in self.events)


AnyEntry = Entry[Command, Event]


class Closing(Value, omit_defaults=True):
    seed: Hex32
    signature: Hex64 | None = None


class Join(Command, tag="join", omit_defaults=True):
    name: Annotated[str, Meta(max_length=LONGEST_NAME)]
    entropy: Annotated[str, Meta(pattern=r"\A([0-9a-f]{2}){0,32}\Z")]
    header_hash: Hex32 | None = None
    public_key: Hex32 | None = None


class Resign(Command, tag="resign"):
    pass


class Timeout(Command, tag="timeout", omit_defaults=True):
    deadline: int | None = None


class Forfeit(Command, tag="forfeit"):
    seat: Seat
    reason: Reason


class Default(Command, tag="default"):
    """Answers for a seat that has conceded."""


class Pause(Command, tag="pause"):
    reason: Reason


class Resume(Command, tag="resume"):
    reason: Reason


class Abort(Command, tag="abort"):
    reason: Reason


class Joined(Event, tag="joined"):
    pass


class Resigned(Event, tag="resigned"):
    seat: Seat


class TimedOut(Event, tag="timed_out"):
    seat: Seat


class Forfeited(Event, tag="forfeited"):
    seat: Seat
    reason: str


class Paused(Event, tag="paused"):
    reason: str


class Resumed(Event, tag="resumed"):
    reason: str


class Aborted(Event, tag="aborted"):
    reason: str


class Ended(Event, tag="ended"):
    outcome: Outcome


class SeatJoined(Event, tag="seat_joined"):
    """What viewers get for `Joined`, whose seat and name stand elsewhere in its entry."""

    seat: Seat
    name: str


HostCommand = Timeout | Forfeit | Default | Pause | Resume | Abort
SharedCommand = Join | Resign | HostCommand
_PublicEvent = Resigned | TimedOut | Forfeited | Paused | Resumed | Aborted | Ended
SharedEvent = Joined | _PublicEvent
ShownSharedEvent = SeatJoined | _PublicEvent
