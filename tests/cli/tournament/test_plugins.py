"""Tournaments of a plug-in game, and of a game that gains a rules revision between two runs."""

import json

import pytest

from tests import plugins
from tests.cli.tournament.hosts import field, in_background, tournament, write
from tests.servers import eventually, gnomes_command

NIM = 'game = "nim"\nformat = "round-robin"\n'

COOPERATIVE = """
from gnome_nim import Nim

class Together(Nim):
    cooperative = True

GAME = Together()
"""

# This revision refuses a file that asks for two seats.
STRICT = """
from gnome_nim import GAME, Nim

class Strict(Nim):
    revision = 2
    seat_counts = (3,)

REVISIONS = (GAME, Strict())
"""


def revision(folder):
    """Returns the rules revision that the tournament's log and its first match's log both name."""
    event, match = (
        json.loads((folder / name).read_bytes().splitlines()[0])
        for name in ("tournament.jsonl", "logs/match-00001.jsonl")
    )
    assert event["plan"]["rules"] == match["rules"]
    return match["rules"]


@pytest.mark.parametrize("format", ["round-robin", "swiss", "knockout", "gauntlet", "league"])
def test_a_plug_in_game_is_played_and_verified_in_each_format_that_fits_it(tmp_path, format):
    entry_point = "together:GAME" if format == "league" else "gnome_nim:GAME"
    env = plugins.install(tmp_path / "site", {"nim": entry_point}, together=COOPERATIVE)
    write(tmp_path, f'game = "nim"\nformat = "{format}"\nrounds = 2\nclock = "9+1"\n', field(3, "greedy"))
    planned = tournament(tmp_path, "check", "event.toml", env=env)["matches"]
    assert tournament(tmp_path, "run", "event.toml", "--out", "out", env=env)["matches_played"] == planned
    assert tournament(tmp_path, "verify", "out", env=env)["logs"] == planned
    assert "Nim with a die" in (tmp_path / "out/index.html").read_text()


def test_an_unchanged_file_resumes_on_its_own_revision_after_an_upgrade(tmp_path, monkeypatch):
    write(tmp_path, NIM + 'join_timeout = "1h"\n', {"far": None} | field(2, "random"))
    env = plugins.install_nim(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", env["PYTHONPATH"])
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    with in_background(tmp_path, "tournament", "run", "event.toml") as run:
        eventually(lambda: run.stderr.readline().startswith("Round"))
    id = tournament(tmp_path, "status", "event.toml")["tournament_id"]

    plugins.install_nim_with_revision_2(tmp_path / "site")
    assert id in tournament(tmp_path, "invite", "event.toml")["tokens"][0]["token"]
    tournament(tmp_path, "withdraw", "event.toml", "far", "--reason", "ill")
    summary = tournament(tmp_path, "run", "event.toml", "--out", "old")
    assert (summary["tournament_id"], summary["status"], revision(tmp_path / "old")) == (id, "finished", 1)
    assert tournament(tmp_path, "run", "event.toml") == summary
    assert tournament(tmp_path, "verify", "old")["verdict"] == "valid"

    # A later tournament of the same name must not be mistaken for the file's.
    original = (tmp_path / "event.toml").read_text()
    write(tmp_path, NIM, field(2, "random"))
    assert tournament(tmp_path, "run", "event.toml", "--out", "new")["tournament_id"] != id
    assert revision(tmp_path / "new") == 2
    (tmp_path / "event.toml").write_text(original)
    assert tournament(tmp_path, "status", "event.toml")["tournament_id"] == id


def test_rules_picks_a_revision_and_one_that_is_not_installed_cannot_be_checked(tmp_path):
    env = plugins.install_nim_with_revision_2(tmp_path / "site")
    for rules in (1, 2):
        write(tmp_path, f"{NIM}rules = {rules}\n", field(2, "greedy"))
        tournament(tmp_path, "run", "event.toml", "--out", rules, env=env)
        assert revision(tmp_path / str(rules)) == rules
    env = plugins.install_nim(tmp_path / "site")
    assert tournament(tmp_path, "check", "event.toml", code=1, env=env)["key"] == "rules"
    assert tournament(tmp_path, "verify", 2, code=1, env=env)["verdict"] == "cannot_check"
    without_nim = gnomes_command("tournament", "verify", 1, cwd=tmp_path)
    assert without_nim.returncode == 1
    assert without_nim.stdout.startswith('cannot_check:\n  tournament.jsonl: There is no game "nim"')


def test_a_file_that_the_newest_revision_refuses_resumes_but_starts_nothing_new(tmp_path):
    write(tmp_path, NIM + "seats = 2\n", field(2))
    summary = tournament(tmp_path, "run", "event.toml", env=plugins.install_nim(tmp_path / "site"))
    env = plugins.install(tmp_path / "site", {"nim": "strict:REVISIONS"}, strict=STRICT)
    assert tournament(tmp_path, "run", "event.toml", env=env) == summary
    assert "seats: " in tournament(tmp_path, "run", "event.toml", "--db", "new.db", code=2, env=env)
    assert tournament(tmp_path, "check", "event.toml", code=1, env=env)["key"] == "seats"
