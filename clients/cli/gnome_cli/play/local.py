"""The backend for a match that is played in this process."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from gnome_cli.play.backend import Told, Turn, Waiting
from gnome_cli.play.lineup import HUMAN, names_one_seat_on
from gnome_core import Match, new_match
from gnome_core.bots.builtin import BotInput
from gnome_core.engine.briefing import Term, proposed_terms
from gnome_core.kit import Seat, Value, Viewer


class LocalBackend:
    def __init__(self, match: Match, players: Sequence[str], narrate_after: int = 0) -> None:
        """The entries up to `narrate_after` count as read, as they are when a match is resumed."""
        self.game = match.game
        self.receipt_files: Sequence[Path] = ()
        self.people = tuple(seat for seat, player in enumerate(players) if player == HUMAN)
        self.against_bots = len(self.people) == 1
        self.is_hosted = self.is_log_hidden = False
        self._match = match
        self._players = players
        self._last_read_seq: dict[Viewer, int] = defaultdict(lambda: narrate_after)

    @property
    def names(self) -> Sequence[str]:
        return self._match.names

    def terms(self) -> Sequence[Term]:
        return proposed_terms(self.game, self._match.header.options, None, self.names)

    def poll(self) -> Turn | Waiting | None:
        match = self._match
        if (prompt := match.prompt) is None:
            return None
        if prompt.seat not in self.people:
            return Waiting()
        return Turn(
            prompt.seat, prompt.kind, BotInput(match.view(prompt.seat), match.choices, prompt.default)
        )

    def wait(self) -> None:
        match = self._match
        assert match.prompt
        self._match = match.submit(match.prompt.seat, match.suggest(self._players[match.prompt.seat]))

    def unread_narration(self, viewer: Viewer) -> Sequence[Told]:
        after, self._last_read_seq[viewer] = self._last_read_seq[viewer], self._match.seq
        updates = self._match.updates(viewer, after)
        return [Told(event["text"], event["story"]) for update in updates for event in update["events"]]

    def missed_moves(self, seat: Seat) -> int:
        return 0

    def view(self, viewer: Viewer) -> Value:
        view: Value = self._match.view(viewer)
        return view

    def submit(self, seat: Seat, text: str) -> None:
        self._match = self._match.submit(seat, text)

    def resign(self, seat: Seat) -> None:
        self._match = self._match.resign(seat)

    def rematch(self) -> "LocalBackend":
        game, options = self.game, self._match.header.options
        players, names = (self._players[-1], *self._players[:-1]), names_one_seat_on(self.names)
        match = new_match(game.id, len(players), options=options, names=names, rules=game.revision)
        return LocalBackend(match, players)

    def saved(self) -> bytes:
        return self._match.save()
