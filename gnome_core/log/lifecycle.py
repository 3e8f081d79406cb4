"""The commands and events that all games share: joining, conceding, pausing and ending."""

from typing import Annotated

from msgspec import Meta

from gnome_core.log.records import Hex32
from gnome_core.values import Command, Event, Outcome, Seat

MAX_NAME_LENGTH = 64
MAX_REASON_LENGTH = 256
Reason = Annotated[str, Meta(max_length=MAX_REASON_LENGTH)]


class Join(Command, tag="join", omit_defaults=True):
    name: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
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
    """Plays the prompt's default for a seat that has conceded."""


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
    """Viewers are shown this in place of `Joined`, which leaves the seat and the name to its entry."""

    seat: Seat
    name: str


HostCommand = Timeout | Forfeit | Default | Pause | Resume | Abort
SharedCommand = Join | Resign | HostCommand
_PublicEvent = Resigned | TimedOut | Forfeited | Paused | Resumed | Aborted | Ended
SharedEvent = Joined | _PublicEvent
ShownSharedEvent = SeatJoined | _PublicEvent


SHARED_EVENTS = frozenset(SharedEvent.__args__)
