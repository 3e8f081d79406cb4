"""Runs `gnomes` in this process, which is far quicker than starting one for each sample."""

import io
import json
import logging
import os
import sys
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from gnome_cli.main import main

BOT = (sys.executable, "-I", "-S", str(Path(__file__).with_name("sample_bot.py")))


@contextmanager
def scratch_folder():
    """Works in an empty folder, where none of the developer's own `GNOMES_` variables is set."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("GNOMES_")}
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        patch.dict(os.environ, others | {"GNOMES_RECEIPTS": f"{folder}/receipts"}, clear=True),
    ):
        yield Path(folder)


def run(*arguments):
    """The exit code and the standard output. Some commands set up logging, and that is undone."""
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    try:
        with redirect_stdout(io.StringIO()) as stdout:
            return main([str(each) for each in arguments]), stdout.getvalue()
    finally:
        root.handlers = handlers
        root.setLevel(level)


def printed(command, *arguments):
    """The documents that a command prints with `--json`, one to a line."""
    code, stdout = run(*command.split(), "--json", *arguments)
    assert stdout, f"gnomes {command} {arguments} printed nothing, and exited with {code}"
    return [json.loads(line) for line in stdout.splitlines()]


def tournament_file(name, settings, *entrants):
    """Each entrant is one line of TOML. The seed fixes every deal."""
    tables = [f'[[entrants]]\nname = "Entrant {number}"\n{line}' for number, line in enumerate(entrants)]
    (file := Path(f"{name}.toml")).write_text(
        "\n".join(['seed = "release"', 'clock = "600+5"', settings, *tables])
    )
    return file


def program_entrant(*arguments):
    return f"command = {json.dumps([*BOT, *arguments])}"
