"""The interface through which the terminal plays a match, whether in this process or on a server."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from gnome_core.bots.builtin import BotInput
from gnome_core.engine.briefing import Term
from gnome_core.game import AnyGame
from gnome_core.kit import Seat, Value, Viewer


class Turn(Value):
    """Someone at this keyboard must answer a prompt."""

    seat: Seat
    kind: str
    offered: BotInput
    """The seat is offered what a bot would get: its view, its choices and the default."""
    seconds_left: int | None = None


class Waiting(Value):
    """The match is waiting for someone who is not at this keyboard."""

    notice: str = ""
    """This is shown to the player. It is empty if the wait is too short to mention."""


class Told(Value):
    """An event's `text` and `story`, as the wire has them."""

    text: str
    story: str


class Backend(Protocol):
    game: AnyGame
    people: tuple[Seat, ...]
    """The seats that are played from this keyboard."""
    receipt_files: Sequence[Path]
    against_bots: bool
    """True if one person plays, and every other seat is known to be a bot."""
    is_hosted: bool
    is_log_hidden: bool
    """True if `saved` found the match over, but the server does not give out its log yet."""

    @property
    def names(self) -> Sequence[str]: ...

    def terms(self) -> Sequence[Term]: ...

    def poll(self) -> Turn | Waiting | None:
        """Returns what the match is waiting for, or None once it is over."""

    def wait(self) -> None:
        """Returns when someone else has done something."""

    def unread_narration(self, viewer: Viewer) -> Sequence[Told]:
        """Returns the events that this viewer has not been given yet, and marks them as read."""

    def missed_moves(self, seat: Seat) -> int:
        """Returns how many moves were made for the seat on a time-out, since this was last asked."""

    def view(self, viewer: Viewer) -> Value: ...

    def submit(self, seat: Seat, text: str) -> None:
        """Plays the command, or raises Refusal."""

    def resign(self, seat: Seat) -> None: ...

    def rematch(self) -> "Backend":
        """Takes the same table again, with everyone one seat on. The match must be over."""

    def saved(self) -> bytes:
        """Returns what `--resume` needs, secrets included. Once the match is over, that is its log."""
