"""Keeps a private folder for each entrant, which the host can send to that entrant alone."""

import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from gnome_core.text.phrases import printable
from gnome_core.tournament.results import LOGS, log_path
from gnome_core.tournament.scoring.summary import Summary
from gnome_files import write_atomically

_MAX_NAME_LENGTH = 50
"""This many characters, of up to four bytes each, fit in a file's name together with the hash."""


def root_for(file: Path) -> Path:
    """Returns the folder that holds the entrants' folders of every tournament run from this file."""
    return Path(f"{file.stem}.entrants")


class EntrantFolders:
    """A program's standard error can show its cards, so none of this goes into the published results."""

    def __init__(self, file: Path, tournament_id: str) -> None:
        self.path = root_for(file) / tournament_id[:8]

    def create(self) -> None:
        self.path.parent.mkdir(mode=0o700, exist_ok=True)
        self.path.mkdir(mode=0o700, exist_ok=True)

    def of(self, entrant: str) -> Path:
        """A name that has to be changed gets a hash after a "~", so that no two entrants share a folder."""
        safe = re.sub(r"[^\w -]+", "_", entrant)[:_MAX_NAME_LENGTH]
        return self.path / (
            safe if safe == entrant else f"{safe}~{sha256(entrant.encode()).hexdigest()[:16]}"
        )

    def stderr(self, entrant: str, match: int, seat: int) -> Path:
        return self.of(entrant) / "stderr" / f"match-{match:05}-seat{seat}.txt"

    def note_forfeit(self, entrant: str, note: str) -> None:
        """A match's log cannot tell the author why, since it shows most forfeits as resignations."""
        with suppress(OSError):  # A full disk must not stop the other matches.
            self.of(entrant).mkdir(exist_ok=True)
            with (self.of(entrant) / "forfeits.txt").open("a", encoding="utf-8") as file:
                print(printable(note), file=file)

    def copy_logs(self, summary: Summary, entrants: set[str], results: Path) -> None:
        """Gives each of the entrants the logs of its own matches, from a results folder."""
        for entrant in entrants:
            (self.of(entrant) / LOGS).mkdir(parents=True, exist_ok=True)
        for match in summary.matches:
            # A match has no log there if it never started, or if its stored log is not whole.
            if (players := entrants.intersection(match.names)) and (results / log_path(match)).exists():
                log = (results / log_path(match)).read_bytes()
                for entrant in players:
                    write_atomically(self.of(entrant) / log_path(match), log)
