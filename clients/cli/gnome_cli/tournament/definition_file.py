"""A tournament file on this machine: the one place where its commands and its scenario file are looked at."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from gnome_cli.arguments import read_file, read_scenario
from gnome_cli.errors import UsageError
from gnome_core import Refusal, read_toml
from gnome_core.log.lifecycle import MAX_NAME_LENGTH
from gnome_core.options import from_table, toml
from gnome_core.refusal import Code, bad_option
from gnome_core.text.phrases import printable, quoted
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
    path: Path
    definition: Definition
    for_server: str
    """The file's keys as JSON, without its commands and with its scenario file's contents."""

    @property
    def folder(self) -> Path:
        return self.path.absolute().parent

    @property
    def request_id(self) -> str:
        """The same for the same event, which is what makes the same command resume it."""
        return str(uuid.UUID(bytes=self.definition.digest[:16]))

    def check_programs(self) -> None:
        for index, entrant in enumerate(self.definition.plan.entrants):
            command = self.definition.commands[index]
            if entrant.kind is Kind.PROGRAM and not command:
                raise BadFile(self.path, bad_option(f"entrants[{index}].command", "missing."))
            if command and (problem := cannot_run(command, self.folder)):
                raise BadFile(self.path, bad_option(f"entrants[{index}].command", problem))

    def missing_scripts(self) -> Iterator[str]:
        """Only notes: an argument may name a file that is elsewhere, as in a container."""
        for index, command in enumerate(self.definition.commands):
            for word in filter(_SCRIPT.fullmatch, command[1:]):
                if not (path := self.folder / word).exists():
                    yield f"entrants[{index}].command: there is no file {path}. The bot may not start."


def read_source(name: str) -> Source:
    path = Path(name)
    try:
        table = read_toml(read_file(path, toml.MAX_FILE_BYTES))
        for key, value in table.items():
            if from_table.normalised(key) == "scenario" and isinstance(value, str):
                beside = path.parent / value.strip()
                table[key] = read_scenario(str(beside)) if beside.suffix or beside.is_file() else value
        definition = read_definition(table, printable(path.stem)[:MAX_NAME_LENGTH].strip() or "tournament")
    except Refusal as refusal:
        if refusal.code == Code.BAD_OPTION:
            raise BadFile(path, refusal) from None
        raise UsageError(f"{name}: {refusal}") from None
    return Source(path, definition, _to_json(_for_server(table, definition)).decode())


def cannot_run(command: tuple[str, ...], folder: Path) -> str:
    """Why not, or nothing."""
    program = command[0]
    if os.sep not in program and "/" not in program:
        advice = f' For the file beside it, write "./{program}".' if (folder / program).is_file() else ""
        return "" if shutil.which(program) else f"there is no program {quoted(program)} on the PATH.{advice}"
    if not (folder / program).is_file():
        return f"there is no file {folder / program}."
    return "" if shutil.which(folder / program) else f"{folder / program} is not executable."


def _for_server(table: dict[str, Any], definition: Definition) -> dict[str, Any]:
    kinds = {Kind.PROGRAM: {"program": True}, Kind.REMOTE: {"remote": True}}
    entrants = [
        {"name": each.name, **kinds.get(each.kind, {"bot": each.bot})} for each in definition.plan.entrants
    ]
    kept = {from_table.normalised(key): value for key, value in table.items()}
    return kept | {"name": definition.plan.name, "entrants": entrants}
