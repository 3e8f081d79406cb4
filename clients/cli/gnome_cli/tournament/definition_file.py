"""Reads a tournament file from disk. A server never reads its commands, or the files that it names."""

import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from gnome_cli.arguments import read_file, read_scenario
from gnome_cli.errors import UsageError
from gnome_core import Refusal, read_toml
from gnome_core.games import revisions
from gnome_core.log.lifecycle import MAX_NAME_LENGTH
from gnome_core.options import from_table, toml
from gnome_core.refusal import Code, bad_option
from gnome_core.text.phrases import printable, quoted
from gnome_core.tournament.definition import limits
from gnome_core.tournament.definition.reader import Definition, read_definition
from gnome_core.tournament.plan import Kind

_SCRIPT = re.compile(
    r"(?i)(?!-)[\w ./\\:-]{1,200}\.(py|[cm]?js|ts|rb|pl|php|lua|sh|jar|java|go|jl|r|exs|dll)"
)
_to_json = msgspec.json.Encoder(decimal_format="number").encode


class BadFile(UsageError):
    """The file can be read, but one of its keys is wrong."""

    def __init__(self, path: Path, refusal: Refusal) -> None:
        super().__init__(f"{path}: {refusal}")
        self.refusal = refusal


@dataclass(frozen=True)
class Source:
    """A tournament file, as read under the newest rules revision that accepts it."""

    path: Path
    definition: Definition
    for_server: str
    """This is the file's keys as JSON, without its commands and with its scenario and armies in full."""
    older: tuple["Source", ...] = ()
    """A file without `rules` is also read under each older revision, on which it may already be stored."""
    refusal: Refusal | None = None
    """If the newest revision refuses the file, this is why. The file can then only resume a tournament."""

    @property
    def folder(self) -> Path:
        return self.path.absolute().parent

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
            raise BadFile(self.path, self.refusal)

    def check_programs(self) -> None:
        for index, entrant in enumerate(self.definition.plan.entrants):
            command = self.definition.commands[index]
            if entrant.kind is Kind.PROGRAM and not command:
                raise BadFile(self.path, bad_option(f"entrants[{index}].command", "missing."))
            if not (folder := self.folder_of(index)).is_dir():
                problem = f"there is no folder {folder}."
                raise BadFile(self.path, bad_option(f"entrants[{index}].folder", problem))
            if command and (problem := cannot_run(command, folder)):
                raise BadFile(self.path, bad_option(f"entrants[{index}].command", problem))

    def missing_scripts(self) -> Iterator[str]:
        """Yields warnings rather than errors, because an argument may name a file inside a container."""
        for index, command in enumerate(self.definition.commands):
            for word in filter(_SCRIPT.fullmatch, command[1:]):
                if not (path := self.folder_of(index) / word).exists():
                    yield f"entrants[{index}].command: there is no file {path}. The bot may not start."


def read_source(name: str) -> Source:
    path = Path(name)
    try:
        table = read_toml(read_file(path, toml.MAX_FILE_BYTES))
        _read_beside(path, table, "scenario")
        for entrant in _entrant_tables(table):
            _read_beside(path, entrant, "army")
        return _read_revisions(path, table)
    except Refusal as refusal:
        if refusal.code == Code.BAD_OPTION:
            raise BadFile(path, refusal) from None
        raise UsageError(f"{name}: {refusal}") from None


def _read_beside(path: Path, table: dict[str, Any], wanted: str) -> None:
    """If the table's key names a file beside `path`, this puts that file's table in its place."""
    for key, value in table.items():
        if from_table.normalised(key) == wanted and isinstance(value, str):
            beside = path.parent / value.strip()
            table[key] = read_scenario(str(beside)) if beside.suffix or beside.is_file() else value


def _entrant_tables(table: dict[str, Any]) -> list[dict[str, Any]]:
    given = next((value for key, value in table.items() if from_table.normalised(key) == "entrants"), None)
    return [each for each in given if isinstance(each, dict)] if isinstance(given, list) else []


def cannot_run(command: tuple[str, ...], folder: Path) -> str:
    """Returns the reason why the command cannot be run, or an empty string if it can."""
    program = command[0]
    if os.sep not in program and "/" not in program:
        advice = f' For the file beside it, write "./{program}".' if (folder / program).is_file() else ""
        return "" if shutil.which(program) else f"there is no program {quoted(program)} on the PATH.{advice}"
    if not (folder / program).is_file():
        return f"there is no file {folder / program}."
    return "" if shutil.which(folder / program) else f"{folder / program} is not executable."


def _read_revisions(path: Path, table: dict[str, Any]) -> Source:
    """Raises the newest revision's refusal if no revision accepts the file."""
    name = printable(path.stem)[:MAX_NAME_LENGTH].strip() or "tournament"
    sources, refusals = [], []
    for variant in _variants(table):
        try:
            definition = read_definition(variant, name, cores=_cores())
            sources.append(Source(path, definition, _to_json(_for_server(variant, definition)).decode()))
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
    keys = {from_table.normalised(key): value for key, value in table.items()}
    with suppress(Refusal):  # An unknown game is reported later, with its key.
        if "rules" not in keys and len(known := revisions(keys.get("game", ""))) > 1:
            return [table | {"rules": revision} for revision in reversed(known)]
    return [table]


def _for_server(table: dict[str, Any], definition: Definition) -> dict[str, Any]:
    kinds = {Kind.PROGRAM: {"program": True}, Kind.REMOTE: {"remote": True}}
    entrants = [
        {"name": each.name, **kinds.get(each.kind, {"bot": each.bot})} for each in definition.plan.entrants
    ]
    for entrant, written in zip(entrants, _entrant_tables(table), strict=True):
        entrant |= {key: value for key, value in written.items() if from_table.normalised(key) == "army"}
    kept = {from_table.normalised(key): value for key, value in table.items()}
    kept = {key: value for key, value in kept.items() if key not in limits.KEYS}
    if definition.limits.sandbox:
        kept["concurrency"] = definition.plan.concurrency
    return kept | {"name": definition.plan.name, "entrants": entrants}
