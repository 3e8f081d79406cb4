"""Shows a tournament's progress on stderr, as a live table on a terminal and as plain lines elsewhere."""

import sys
import time
from typing import TYPE_CHECKING

from gnome_api.v1.tournament_pb2 import TOURNAMENT_STATUS_PAUSED, Tournament
from gnome_core.text.phrases import printable

if TYPE_CHECKING:
    from rich.live import Live

_MAX_SILENCE_SECONDS = 10


def say(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


class Progress:
    def __init__(self, before: Tournament) -> None:
        """`before` is the tournament as this run found it. Its forfeits are not news."""
        self._live: Live | None = None
        self._printed_stage: tuple[int, int] | None = None
        self._printed_at = 0.0
        self._reported_forfeits = {each.number for each in before.matches if each.forfeits}

    def show(self, tournament: Tournament) -> None:
        for match in tournament.matches:
            if match.forfeits and match.number not in self._reported_forfeits:
                self._reported_forfeits.add(match.number)
                for each in match.forfeits:
                    say(f"Match {match.number}: {match.names[each.seat]} forfeits: {each.reason}.")
        played = f"{tournament.matches_played:,} of {tournament.matches_planned:,} matches"
        line = f"Round {tournament.round:,} of {tournament.rounds:,}: {played}"
        if not tournament.rounds:
            line = f"Round {tournament.round:,}: {tournament.matches_played:,} matches so far"
        if tournament.HasField("sprt"):
            sprt = tournament.sprt
            line += f", LLR {sprt.llr:.2f} ({sprt.lower:.2f} to {sprt.upper:.2f})"
        if tournament.status == TOURNAMENT_STATUS_PAUSED:
            line += ". Paused until `gnomes tournament resume`."
        # A plain line is printed at each tenth of the matches, and at each pause and resume.
        stage = (
            10 * tournament.matches_played // tournament.matches_planned if tournament.rounds else 0,
            tournament.status == TOURNAMENT_STATUS_PAUSED,
        )
        if sys.stderr.isatty():
            self._draw(tournament, line)
        elif stage != self._printed_stage or time.monotonic() > self._printed_at + _MAX_SILENCE_SECONDS:
            self._printed_stage, self._printed_at = stage, time.monotonic()
            say(line)

    def close(self) -> None:
        if self._live:
            self._live.stop()

    def _draw(self, tournament: Tournament, line: str) -> None:
        from rich.console import Console, Group
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Column, Table
        from rich.text import Text

        number_columns = [Column(heading, justify="right") for heading in ("points", "played")]
        table = Table(Column("rank", justify="right"), "name", *number_columns, box=None, pad_edge=False)
        for each in tournament.standings:
            table.add_row(str(each.rank), Text(each.name), f"{each.points:,.2f}", f"{each.played:,}")
        if self._live is None:
            self._live = Live(
                console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
            )
            self._live.start()
        bar = ProgressBar(tournament.matches_planned or None, tournament.matches_played, width=60)
        self._live.update(Group(Text(line), bar, Text(), table), refresh=True)
