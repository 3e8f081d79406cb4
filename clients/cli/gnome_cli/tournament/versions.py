"""Keeps the programs that this machine runs in step with the versions in the tournament's log."""

import asyncio
import json
from collections.abc import Iterable
from contextlib import suppress

from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_api.v1.tournament_pb2 import TOURNAMENT_STATUS_FINISHED, EntrantVersion
from gnome_cli.errors import UsageError
from gnome_cli.tournament.definition_file import Source
from gnome_cli.tournament.launch import Launch, program_hash
from gnome_cli.tournament.location import Connection
from gnome_cli.tournament.notes import EnteredProgram, Notes
from gnome_cli.tournament.progress import say
from gnome_core.text.phrases import quoted
from gnome_core.tournament.plan import name_key

_SECONDS_BETWEEN_CHECKS = 10


class Versions:
    """A version is the one that `enter` noted under its hash, or else the one in the file."""

    def __init__(self, source: Source, tournament_id: str) -> None:
        self._source, self._id, self._notes = source, tournament_id, Notes(source.path)
        self._in_file = source.launches()
        self._in_play: dict[str, str] = {}
        """This is the hash of each entrant's most recently started program."""
        self._known: dict[tuple[str, str], Launch] = {
            (name, ""): each for name, each in self._in_file.items()
        }

    async def log_changes(self, connection: Connection) -> None:
        """Call this before playing. It logs a new version of each program that differs from its latest."""
        found = (await connection.call(pb.GetTournamentRequest(tournament_id=self._id))).tournament
        if found.status == TOURNAMENT_STATUS_FINISHED:
            return
        self._learn(found.versions)
        active = {each.name for each in found.standings if each.status == "active"}
        for latest in {each.name: each for each in found.versions}.values():
            if latest.hash and latest.name in active:
                await self._log_if_changed(connection, latest)

    def launch(self, name: str, hash: str) -> Launch:
        """Raises UsageError for a version that is unknown here, so that nobody forfeits because of it."""
        if (key := (name_key(name), hash)) not in self._known:
            self._learn(())
        if key not in self._known:
            raise UsageError(
                f"The command of {quoted(name)} is not in {self._notes.path}. Enter it with this copy of "
                f"{self._source.path.name}, and then run that again."
            )
        self._in_play[name] = hash
        return self._known[key]

    async def warn_of_edits(self) -> None:
        """Runs until cancelled. It logs nothing, as an upload may be half done, or a bot may write files."""
        warned: set[tuple[str, str]] = set()
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
            for name, hash in self._in_play.items() - warned:
                with suppress(OSError):  # A file may be removed while it is being hashed.
                    launch = self._known[name_key(name), hash]
                    if hash and await asyncio.to_thread(program_hash, launch, self._source.folder) != hash:
                        warned.add((name, hash))
                        say(f"The files of {name} have changed. To log that as a new version, use `enter`.")

    def _learn(self, logged: Iterable[EntrantVersion]) -> None:
        for each in logged:
            if launch := self._in_file.get(name_key(each.name)):
                self._known[name_key(each.name), each.hash] = launch
        self._known |= self._notes.programs(self._id)

    async def _log_if_changed(self, connection: Connection, latest: EntrantVersion) -> None:
        key, launch = name_key(latest.name), self.launch(latest.name, latest.hash)
        if (hash := await asyncio.to_thread(program_hash, launch, self._source.folder)) == latest.hash:
            return
        if launch != self._in_file.get(key):
            self._notes.add(EnteredProgram(self._id, key, hash, launch))
        self._known[key, hash], self._in_play[latest.name] = launch, hash
        entrant = json.dumps({"name": latest.name, "program": True, "hash": hash})
        reason = "its command or its files have changed"
        entered = await connection.call(
            pb.EnterTournamentRequest(tournament_id=self._id, entrant=entrant, reason=reason)
        )
        say(f"{latest.name} now plays as version {entered.version}, because {reason}.")
