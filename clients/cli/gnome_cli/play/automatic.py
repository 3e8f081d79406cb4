"""Decides whether the terminal answers for a player, and how long it waits before it does."""

import random
from collections import defaultdict, deque
from typing import Protocol, runtime_checkable

from gnome_cli.play.backend import Turn
from gnome_core import Command
from gnome_core.game import AnyGame
from gnome_core.kit import Seat
from gnome_core.text.notation import words

_FIRST_GUESSES_SECONDS = (1.5, 2.0, 2.5, 3.0, 3.8, 5.0, 7.0)
"""These thinking times stand in for the player's own, and are pushed out by them one by one."""
_MAX_SAMPLES = 12
_MAX_THINKING_SECONDS = 30


@runtime_checkable
class TurnView(Protocol):
    """The view of a game in which a player can be asked something during another's turn."""

    turn: int
    active: Seat


class Automation:
    """One seat's automatic answers. They are on by default against bots, and off among people."""

    def __init__(self, game: AnyGame, against_bots: bool) -> None:
        self.is_on = against_bots
        self._game = game
        self._against_bots = against_bots
        self._declined: tuple[str, int] | None = None
        self._thinking: dict[str, deque[float]] = defaultdict(
            lambda: deque(_FIRST_GUESSES_SECONDS, _MAX_SAMPLES)
        )

    def answer(self, turn: Turn) -> Command | None:
        """Returns the move to play for the seat, if any. It must be called for each of the seat's prompts."""
        if self._declined and self._declined == self._interruption(turn):
            return turn.offered.default
        self._declined = None
        return turn.offered.default if self.is_on and self._is_forced(turn) else None

    def declining_text(self, turn: Turn) -> str:
        """Returns what to type for `decline`, or an empty text if this prompt cannot be declined."""
        return f"{self._game.notation(turn.offered.default)} all" if self._interruption(turn) else ""

    def is_declining(self, turn: Turn, line: str) -> bool:
        text = self.declining_text(turn)
        return bool(text) and words(line) == words(text)

    def decline(self, turn: Turn) -> None:
        """Gives the default answer to this kind of prompt for the rest of the other player's turn."""
        self._declined = self._interruption(turn)

    def note_thinking(self, turn: Turn, seconds: float) -> None:
        if not self._is_forced(turn) and seconds <= _MAX_THINKING_SECONDS:
            self._thinking[turn.kind].append(seconds)

    def delay_seconds(self, turn: Turn) -> float:
        """A quick answer would tell the other people that the player had no choice.

        So the wait is drawn from the times that the player lately took over real choices of the same kind.
        """
        if self._against_bots:
            return 0
        drawn = random.choice(self._thinking[turn.kind]) * random.uniform(0.8, 1.2)
        return drawn if turn.seconds_left is None else max(0, min(drawn, turn.seconds_left / 4))

    def _is_forced(self, turn: Turn) -> bool:
        return self._game.choices_complete and len(turn.offered.choices) == 1

    def _interruption(self, turn: Turn) -> tuple[str, int] | None:
        """Returns the prompt's kind and the turn's number, if the turn is another player's."""
        view = turn.offered.view
        if self._game.choices_complete and isinstance(view, TurnView) and view.active != turn.seat:
            return turn.kind, view.turn
        return None
