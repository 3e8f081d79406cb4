"""A match played in this process."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from gnome_cli.play.lineup import HUMAN
from gnome_cli.play.table import Asked, Waiting
from gnome_core import Match
from gnome_core.bots.builtin import BotInput
from gnome_core.values import Seat, Value, Viewer


class LocalTable:
    def __init__(self, match: Match, players: Sequence[str], told: int = 0) -> None:
        """Nobody is told of the entries up to `told`."""
        self.game = match.game
        self.receipt_files: Sequence[Path] = ()
        self.people = tuple(seat for seat, player in enumerate(players) if player == HUMAN)
        self._match = match
        self._players = players
        self._told: dict[Viewer, int] = defaultdict(lambda: told)

    @property
    def names(self) -> Sequence[str]:
        return self._match.names

    def standing(self) -> Asked | Waiting | None:
        match = self._match
        if (prompt := match.prompt) is None:
            return None
        if prompt.seat not in self.people:
            return Waiting()
        return Asked(prompt.seat, BotInput(match.view(prompt.seat), match.choices, prompt.default))

    def wait(self) -> None:
        match = self._match
        assert match.prompt
        self._match = match.submit(match.prompt.seat, match.suggest(self._players[match.prompt.seat]))

    def news(self, viewer: Viewer) -> Sequence[str]:
        after, self._told[viewer] = self._told[viewer], self._match.seq
        return self._match.narrate(viewer, after)

    def view(self, viewer: Viewer) -> Value:
        view: Value = self._match.view(viewer)
        return view

    def submit(self, seat: Seat, text: str) -> None:
        self._match = self._match.submit(seat, text)

    def resign(self, seat: Seat) -> None:
        self._match = self._match.resign(seat)

    def saved(self) -> bytes:
        return self._match.save()
