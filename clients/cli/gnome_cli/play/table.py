"""What the frontend needs of a match, wherever it is played."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from gnome_core.bots.builtin import BotInput
from gnome_core.game import AnyGame
from gnome_core.values import Seat, Value, Viewer


class Asked(Value):
    """A prompt for someone at this keyboard."""

    seat: Seat
    turn: BotInput
    seconds_left: int | None = None


class Waiting(Value):
    """The match is in other hands."""

    notice: str = ""
    """Empty if the wait is too short to be worth a word."""


class Table(Protocol):
    game: AnyGame
    people: tuple[Seat, ...]
    """The seats that are played from this keyboard."""
    receipt_files: Sequence[Path]

    @property
    def names(self) -> Sequence[str]: ...

    def standing(self) -> Asked | Waiting | None:
        """None once the match is over."""

    def wait(self) -> None:
        """Returns when someone else has done something."""

    def news(self, viewer: Viewer) -> Sequence[str]:
        """The sentences that this viewer has not been told yet."""

    def view(self, viewer: Viewer) -> Value: ...

    def submit(self, seat: Seat, text: str) -> None:
        """Raises Refusal."""

    def resign(self, seat: Seat) -> None: ...

    def saved(self) -> bytes:
        """What `--resume` needs, secrets included. Once the match is over it is the log."""
