"""Runs the command line in the test's own process."""

import json
from collections import namedtuple

import pytest

from gnome_cli.main import main


class Ran(namedtuple("Ran", "code out err")):
    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        """All the output, however its lines were wrapped."""
        return " ".join((self.out + self.err).split())


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs `gnomes` in this process and an empty folder. An argument in bytes becomes a file."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        typed = []
        for place, argument in enumerate(arguments):
            if isinstance(argument, bytes):
                (tmp_path / f"{place}.jsonl").write_bytes(argument)
            typed.append(f"{place}.jsonl" if isinstance(argument, bytes) else str(argument))
        return Ran(main(typed), *capsys.readouterr())

    return run
