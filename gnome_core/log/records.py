"""The records of a match log: its header, its entries and its closing line."""

from typing import Annotated, Any, Final, Generic, Literal, TypeVar

from msgspec import Meta

from gnome_core.values import Command, Event, Seat, Value, Word

CommandT = TypeVar("CommandT", bound=Command, covariant=True)
EventT = TypeVar("EventT", bound=Event, covariant=True)

FORMAT: Final = "gnome-log"
TOURNAMENT_FORMAT: Final = "gnome-tournament"
VERSION: Final = 1
HOST: Final = "host"
MAX_TEXT_LENGTH = 65_536
A_YEAR_MS = 365 * 24 * 3600 * 1000

Actor = Seat | Literal["host"]
Hex32 = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Hex64 = Annotated[str, Meta(pattern=r"\A[0-9a-f]{128}\Z")]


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


def entrant_name(header: Header, seat: Seat) -> str | None:
    """Returns the name that a tournament gave the seat, which is logged in place of the one that it sends."""
    match header.meta:
        case {"tournament": _, "entrants": [*names]} if seat < len(names):
            return str(names[seat])
    return None


class Signed(Value):
    text: Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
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
