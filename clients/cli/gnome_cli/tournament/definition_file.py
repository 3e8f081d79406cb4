"""Reads a tournament file from disk. A server never reads its commands, or the files that it names."""

import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
from msgspec import structs

from gnome_cli.arguments import read_scenario
from gnome_cli.errors import UsageError
from gnome_cli.tournament.entrant_files import (
    Origins,
    entrant_kind,
    entrant_tables,
    fill_entrants,
    read_table,
)
from gnome_cli.tournament.launch import Launch, program_hash
from gnome_core import Refusal
from gnome_core.games import revisions
from gnome_core.log.lifecycle import MAX_NAME_LENGTH
from gnome_core.options import from_table
from gnome_core.refusal import Code, bad_option
from gnome_core.text.phrases import printable, quoted
from gnome_core.tournament.definition import limits
from gnome_core.tournament.definition.reader import Definition, read_definition
from gnome_core.tournament.plan import Entrant, Kind, name_key

_SCRIPT = re.compile(
    r"(?i)(?!-)[\w ./\\:-]{1,200}\.(py|[cm]?js|ts|rb|pl|php|lua|sh|jar|java|go|jl|r|exs|dll)"
)
_ENCODER = msgspec.json.Encoder(decimal_format="number")


class BadFile(UsageError):
    """The file can be read, but one of its keys is wrong."""

    def __init__(self, path: Path, refusal: Refusal, origins: Origins) -> None:
        refusal = Refusal(refusal.code, refusal.rule, origins.located(refusal.message), refusal.details)
        super().__init__(f"{path}: {refusal}")
        self.refusal = refusal


@dataclass(frozen=True)
class Source:
    """A tournament file, as read under the newest rules revision that accepts it."""

    path: Path
    definition: Definition
    keys: dict[str, Any]
    """These are the file's keys for a server, without its commands and with its other files in full."""
    origins: Origins
    older: tuple["Source", ...] = ()
    """A file without `rules` is also read under each older revision, on which it may already be stored."""
    refusal: Refusal | None = None
    """If the newest revision refuses the file, this is why. The file can then only resume a tournament."""

    @property
    def folder(self) -> Path:
        return self.path.absolute().parent

    @property
    def for_server(self) -> str:
        return to_json(self.keys)

    def launches(self) -> dict[str, Launch]:
        """Returns how to start each program in the file, by its entrant's `name_key`."""
        definition = self.definition
        entrants = zip(definition.plan.entrants, definition.commands, definition.folders, strict=True)
        return {name_key(each.name): Launch(command, folder) for each, command, folder in entrants if command}

    def with_hashes(self) -> "Source":
        """Adds each program's hash, which a new tournament logs. It reads all the programs' files."""
        launches = self.launches()
        hashes = {each: program_hash(each, self.folder) for each in set(launches.values())}
        entrants = [
            each | {"hash": hashes[launch]} if (launch := launches.get(name_key(each["name"]))) else each
            for each in self.keys["entrants"]
        ]
        return replace(self, keys=self.keys | {"entrants": entrants})

    def with_programs(self, entered: Mapping[str, Launch]) -> "Source":
        """Returns a source that serves only to check programs: the entered ones and the file's others."""
        launches = self.launches() | {name_key(name): launch for name, launch in entered.items()}
        spellings = {
            name_key(name): name
            for name in (*entered, *(each.name for each in self.definition.plan.entrants))
        }
        names = [spellings[key] for key in launches]
        definition = structs.replace(
            self.definition,
            plan=structs.replace(
                self.definition.plan, entrants=tuple(Entrant(each, Kind.PROGRAM) for each in names)
            ),
            commands=tuple(each.command for each in launches.values()),
            folders=tuple(each.folder for each in launches.values()),
        )
        return replace(
            self, definition=definition, origins=Origins([f"entrant {quoted(each)}" for each in names])
        )

    def bad(self, refusal: Refusal) -> BadFile:
        return BadFile(self.path, refusal, self.origins)

    def folder_of(self, entrant: int) -> Path:
        """Returns the folder in which the entrant's command runs."""
        return self.folder / self.definition.folders[entrant]

    @property
    def request_id(self) -> str:
        """One definition always has one request id, so creating it is idempotent and `run` resumes it."""
        return str(uuid.UUID(bytes=self.definition.digest[:16]))

    def check_new(self) -> None:
        """Raises BadFile unless the file can start a new tournament."""
        if self.refusal:
            raise self.bad(self.refusal)

    def check_programs(self) -> None:
        for index, entrant in enumerate(self.definition.plan.entrants):
            command = self.definition.commands[index]
            if entrant.kind is Kind.PROGRAM and not command:
                raise self._bad_entrant(index, "command", "missing.")
            if not (folder := self.folder_of(index)).is_dir():
                raise self._bad_entrant(index, "folder", f"there is no folder {folder}.")
            if command and (problem := cannot_run(command, folder)):
                raise self._bad_entrant(index, "command", problem)

    def warnings(self) -> Iterator[str]:
        """A missing script is no error, because an argument may name a file inside a container."""
        yield from (*self.origins.warnings, *self.definition.notes)
        for index, command in enumerate(self.definition.commands):
            for path in absent_scripts(command, self.folder_of(index)):
                key = self.origins.located(f"entrants[{index}].command")
                yield f"{key}: there is no file {path}. The bot may not start."

    def _bad_entrant(self, index: int, key: str, problem: str) -> BadFile:
        return self.bad(bad_option(f"entrants[{index}].{key}", problem))


def to_json(keys: dict[str, Any]) -> str:
    return _ENCODER.encode(keys).decode()


def absent_scripts(command: tuple[str, ...], folder: Path) -> list[Path]:
    return [folder / word for word in filter(_SCRIPT.fullmatch, command[1:]) if not (folder / word).exists()]


def read_source(name: str) -> Source:
    path, origins = Path(name), Origins()
    try:
        table = read_table(path)
        origins = fill_entrants(path, table)
        _read_beside(path, table, "scenario")
        for entrant in entrant_tables(table):
            _read_beside(path, entrant, "army")
        return _read_revisions(path, table, origins)
    except Refusal as refusal:
        if refusal.code == Code.BAD_OPTION:
            raise BadFile(path, refusal, origins) from None
        raise UsageError(f"{name}: {refusal}") from None


def _read_beside(path: Path, table: dict[str, Any], wanted: str) -> None:
    """If the table's key names a file beside `path`, this puts that file's table in its place."""
    for key, value in table.items():
        if from_table.normalised(key) == wanted and isinstance(value, str):
            beside = path.parent / value.strip()
            table[key] = read_scenario(str(beside)) if beside.suffix or beside.is_file() else value


def cannot_run(command: tuple[str, ...], folder: Path) -> str:
    """Returns the reason why the command cannot be run, or an empty string if it can."""
    program = command[0]
    if os.sep not in program and "/" not in program:
        advice = f' For the file beside it, write "./{program}".' if (folder / program).is_file() else ""
        return "" if shutil.which(program) else f"there is no program {quoted(program)} on the PATH.{advice}"
    if not (folder / program).is_file():
        return f"there is no file {folder / program}."
    return "" if shutil.which(folder / program) else f"{folder / program} is not executable."


def _read_revisions(path: Path, table: dict[str, Any], origins: Origins) -> Source:
    """Raises the newest revision's refusal if no revision accepts the file."""
    name = printable(path.stem)[:MAX_NAME_LENGTH].strip() or "tournament"
    sources, refusals = [], []
    for variant in _variants(table):
        try:
            definition = read_definition(variant, name, cores=_cores())
            sources.append(Source(path, definition, _for_server(variant, definition), origins))
        except Refusal as refusal:
            if not sources:
                refusals.append(refusal)
    if not sources:
        raise refusals[0]
    return replace(sources[0], older=tuple(sources[1:]), refusal=refusals[0] if refusals else None)


def _cores() -> int:
    """Counts the cores that this process may use. Only Linux has the sandbox, for which they matter."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1


def _variants(table: dict[str, Any]) -> list[dict[str, Any]]:
    """If the table leaves a choice of rules revisions, this returns a copy that names each, newest first."""
    with suppress(Refusal):  # An unknown game is reported later, with its key.
        if "rules" not in table and len(known := revisions(table.get("game", ""))) > 1:
            return [table | {"rules": revision} for revision in reversed(known)]
    return [table]


def _for_server(table: dict[str, Any], definition: Definition) -> dict[str, Any]:
    entrants = [{"name": each.name, **entrant_kind(each)} for each in definition.plan.entrants]
    for entrant, written in zip(entrants, entrant_tables(table), strict=True):
        entrant |= {key: value for key, value in written.items() if from_table.normalised(key) == "army"}
    kept = {key: value for key, value in table.items() if key not in limits.KEYS}
    if definition.limits.sandbox:
        kept["concurrency"] = definition.plan.concurrency
    return kept | {"name": definition.plan.name, "entrants": entrants}
