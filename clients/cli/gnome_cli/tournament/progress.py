"""A tournament as it goes, on stderr: a live table on a terminal, and a few plain lines anywhere else."""

import sys
import time
from typing import TYPE_CHECKING

from gnome_api.v1.tournament_pb2 import TOURNAMENT_STATUS_PAUSED, Tournament
from gnome_core.text.phrases import printable

if TYPE_CHECKING:
    from rich.live import Live

_QUIET_SECONDS = 10


def say(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


class Progress:
    def __init__(self) -> None:
        self._live: Live | None = None
        self._said: tuple[int, int] | None = None
        self._said_at = 0.0
        self._told: set[int] = set()

    def show(self, now: Tournament) -> None:
        for match in now.matches:
            if match.forfeits and match.number not in self._told:
                self._told.add(match.number)
                for each in match.forfeits:
                    say(f"Match {match.number}: {match.names[each.seat]} forfeits: {each.reason}.")
        played = f"{now.matches_played:,} of {now.matches_planned:,} matches"
        line = f"Round {now.round:,} of {now.rounds:,}: {played}"
        if now.HasField("sprt"):
            line += f", LLR {now.sprt.llr:.2f} ({now.sprt.lower:.2f} to {now.sprt.upper:.2f})"
        if now.status == TOURNAMENT_STATUS_PAUSED:
            line += ". Paused until `gnomes tournament resume`."
        stage = 10 * now.matches_played // now.matches_planned, now.status == TOURNAMENT_STATUS_PAUSED
        if sys.stderr.isatty():
            self._draw(now, line)
        elif stage != self._said or time.monotonic() > self._said_at + _QUIET_SECONDS:
            self._said, self._said_at = stage, time.monotonic()
            say(line)

    def close(self) -> None:
        if self._live:
            self._live.stop()

    def _draw(self, now: Tournament, line: str) -> None:
        from rich.console import Console, Group
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Column, Table
        from rich.text import Text

        figures = [Column(heading, justify="right") for heading in ("points", "played")]
        table = Table(Column("rank", justify="right"), "name", *figures, box=None, pad_edge=False)
        for each in now.standings:
            table.add_row(str(each.rank), Text(each.name), f"{each.points:,.2f}", f"{each.played:,}")
        if self._live is None:
            self._live = Live(
                console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
            )
            self._live.start()
        bar = ProgressBar(now.matches_planned, now.matches_played, width=60)
        self._live.update(Group(Text(line), bar, Text(), table), refresh=True)
