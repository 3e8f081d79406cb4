"""The `GNOMES_` environment variables and what each stands for, as promises."""

import argparse
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from unittest.mock import patch

from gnome_cli.commands import serve
from gnome_client import Client
from gnome_client.seat_keys import new_key
from tests.release import command_line
from tests.release.promises import Promises
from tests.release.running import run, scratch_folder
from tests.release.stored import copied, notes
from tests.servers import ServerProcess


def promises() -> Promises:
    found = defaultdict(set)
    with scratch_folder() as folder:
        for variable, fact in (*_of_serve(), *_in_help(), *_tried(folder)):
            found[variable].add(fact)
    return dict(found)


def _of_serve() -> Iterator[tuple[str, str]]:
    """A variable counts if setting it changes its flag's value."""
    unset = argparse.Namespace()
    for flag in (flag for group in serve.FLAGS.values() for flag in group):
        for text in ("2048", "true", "debug"):
            with suppress(Exception), patch.dict(os.environ, {flag.variable: text}):
                if flag.value(unset) == flag.convert(text) != flag.default:
                    yield flag.variable, f"stands for gnomes serve --{flag.name}"


def _in_help() -> Iterator[tuple[str, str]]:
    """The other commands name a flag's variable in its help."""
    waiting = list(command_line.parsers())
    while waiting:
        command, parser = waiting.pop()
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                waiting += [(f"{command} {name}", inner) for name, inner in action.choices.items()]
            for variable in re.findall(r"\$(GNOMES_\w+)", action.help or ""):
                yield variable, f"stands for {command} {action.option_strings[0]}"


def _tried(folder) -> Iterator[tuple[str, str]]:
    """Help can outlive the code, so these commands must fail without the variable and work with it."""
    hosted, cup = notes("hosted/matches.json"), copied("tournament/half-played.db", folder)
    with ServerProcess(folder, "--api-key", "key", db=copied("hosted/matches.db", folder)) as server:
        address = ("--server", server.address)
        inspected = (hosted["over"]["aborted"], *address, "--api-key", "key")
        for variable, value, command, arguments in (
            ("GNOMES_API_KEY", "key", "match list", address),
            ("GNOMES_TOKEN", hosted["operator_token"], "match inspect", inspected),
            ("GNOMES_DB", cup, "keys", ()),
            ("GNOMES_DB", cup, "db backup", ("backup.db",)),
            ("GNOMES_DB", cup, "tournament status", ()),
        ):
            without, _ = run(*command.split(), *arguments)
            with patch.dict(os.environ, {variable: str(value)}):
                if without != 0 and run(*command.split(), *arguments)[0] == 0:
                    yield variable, f"works in gnomes {command}"
        with (
            patch.dict(os.environ, GNOMES_RECEIPTS=str(folder / "kept")),
            Client(server.address, api_key="key") as client,
        ):
            created = client.create_match("sweet")
            if client.join(created.match_id, created.invites[0], "Ann").receipt_file.parent.name == "kept":
                yield "GNOMES_RECEIPTS", "stands for the folder in Client(receipts=...)"
    with patch.dict(os.environ, GNOMES_SEAT_KEYS=str(folder / "keys")):
        if new_key("match", 0) and any((folder / "keys").iterdir()):
            yield "GNOMES_SEAT_KEYS", "stands for the folder of a remote entrant's keys"
