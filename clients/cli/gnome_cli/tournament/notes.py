"""What the host's commands tell each other, in lines of JSON beside the tournament's file.

Commands are kept here and not on the server, so that no server can make this machine run a program.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from gnome_cli.tournament.launch import Launch
from gnome_core.tournament.plan import Stage
from gnome_core.values import Value


class EnteredProgram(Value, tag="program"):
    tournament_id: str
    name: str
    """This is a `name_key`."""
    hash: str
    launch: Launch


class Invited(Value, tag="invited"):
    """Tokens were given out that the file does not vouch for: before the start, or to a late entrant."""

    tournament_id: str


class WebPort(Value, tag="web_port"):
    """People's links name this port, so `run` must always serve the page on it."""

    port: int


class Seeded(Value, tag="seeded"):
    """The tournament began with this stage's leaders, and keeps them after a later ruling there."""

    name: str
    """This is the file's `name`, or is empty."""
    stage: Stage


Note = EnteredProgram | Invited | Seeded | WebPort
N = TypeVar("N", bound=Note)


class Notes:
    def __init__(self, tournament_file: Path) -> None:
        self.path = tournament_file.with_name(f"{tournament_file.name}.local")

    def add(self, note: Note) -> None:
        """Appends in one write, so that commands may run at once. A line cut short by a crash stays apart."""
        with self.path.open("ab", buffering=0) as file:
            file.write(b"\n" + msgspec.json.encode(note))
            os.fsync(file.fileno())

    def keep_seeding(self, seeded: Seeded | None) -> None:
        if seeded and seeded not in self.read(Seeded):
            with suppress(OSError):  # The file's folder may be read-only.
                self.add(seeded)

    def read(self, kind: type[N]) -> list[N]:
        """Returns the notes of one kind, oldest first."""
        found = []
        for line in self.path.read_bytes().splitlines() if self.path.exists() else []:
            with suppress(msgspec.DecodeError):
                found.append(msgspec.json.decode(line, type=kind))
        return found

    def entered(self, tournament_id: str) -> list[EnteredProgram]:
        return [each for each in self.read(EnteredProgram) if each.tournament_id == tournament_id]

    def programs(self, tournament_id: str) -> dict[tuple[str, str], Launch]:
        """Returns each entered program by its entrant's `name_key` and its hash."""
        return {(each.name, each.hash): each.launch for each in self.entered(tournament_id)}

    def web_port(self) -> int | None:
        return next((each.port for each in reversed(self.read(WebPort))), None)
