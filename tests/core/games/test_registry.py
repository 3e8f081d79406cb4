"""Games from other packages, each case in a process of its own."""

import subprocess
import sys

import pytest

import gnome_core as gnomes
from gnome_core import games, kit
from tests import plugins

nim = plugins.nim_module()


def run(program, env):
    command = [sys.executable, "-c", f"import sys, gnome_core as gnomes\n{program}"]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True)


def test_an_installed_game_is_listed_and_played_but_not_imported_for_a_built_in_one(tmp_path):
    program = """
assert gnomes.verify(gnomes.new_match("sweet").save()).verdict == "unfinished"
assert "gnome_nim" not in sys.modules
print(gnomes.new_match(" Nim ").submit(0, "take 1").view().stones, *gnomes.game_ids(), len(gnomes.GAME_IDS))
"""
    ran = run(program, plugins.install_nim(tmp_path))
    assert (ran.stdout, ran.stderr) == ("20 sweet awakens wars nim 3\n", "")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("", "has no attribute 'GAME'"),
        ("GAME = 7", "int is not a game"),
        ("from gnome_nim import Nim as GAME", "such as Nim(), and not its class"),
        (
            "from gnome_nim import *\nclass Own(Nim): id, revision = 'sweet', 9\nGAME = Own()",
            "a built-in game",
        ),
        ("from gnome_nim import *\nclass Own(Nim): pass\nGAME = Own()", 'Revision 1 of "nim" is already Nim'),
    ],
)
def test_a_broken_plug_in_is_reported_once_and_stops_nothing_else(tmp_path, source, cause):
    env = plugins.install(tmp_path, {"nim": "gnome_nim:GAME", "odd": "odd:GAME"}, odd=source)
    program = """
print(*gnomes.game_ids(), gnomes.new_match("nim").seq, gnomes.find_game("sweet").revision < 9)
try:
    gnomes.find_game("odd")
except gnomes.Refusal as refusal:
    print(refusal)
"""
    ran = run(program, env)
    assert ran.stdout == 'sweet awakens wars nim 2 True\nThe game "odd" is installed, but failed to load.\n'
    assert ran.stderr.count("The game plug-in odd (odd:GAME) was left out.") == 1
    assert cause in ran.stderr


def test_a_registered_game_is_found_and_its_log_cannot_be_checked_without_it(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(games, "_games", {})
        gnomes.register_game(nim.GAME)
        gnomes.register_game(nim.Nim())
        assert (gnomes.find_game("nim"), gnomes.game_ids()[-1]) == (nim.GAME, "nim")
        log = gnomes.new_match("nim").resign(0).export()
        assert gnomes.verify(log).valid
    assert gnomes.verify(log).verdict == "cannot_check"


class Untagged(kit.Command):
    pass


class Pause(kit.Command, tag="pause"):
    pass


@pytest.mark.parametrize(
    ("members", "error", "message"),
    [
        ({"id": "../nim"}, TypeError, "id must match"),
        ({"id": "Nim"}, TypeError, "id must match"),
        ({"revision": 0}, TypeError, "revision"),
        ({"seat_counts": ()}, TypeError, "seat_counts"),
        ({"seat_counts": 2}, TypeError, "seat_counts must be a tuple"),
        ({"rulebook": None}, TypeError, "rulebook must be a str"),
        ({"scenarios": {"big": {"stones": 99}}}, TypeError, "names to TOML text"),
        ({"defaults": {"stones": 0}}, TypeError, "within its bounds. stones"),
        ({"schema": kit.replace(nim.GAME.schema, options=nim.State)}, TypeError, "default.* stones: missing"),
        ({"schema": kit.replace(nim.GAME.schema, commands=(nim.Take,))}, TypeError, "joined by"),
        ({"schema": kit.replace(nim.GAME.schema, commands=Untagged)}, TypeError, 'tag="untagged"'),
        ({"id": "sweet"}, ValueError, 'Revision 1 of "sweet" is already Sweet'),
        ({"schema": kit.replace(nim.GAME.schema, commands=Pause)}, TypeError, 'The tag "pause" is taken'),
    ],
)
def test_a_mistake_in_a_games_definition_is_refused_at_once(members, error, message):
    with pytest.raises(error, match=message):
        gnomes.register_game(type("Mistaken", (nim.Nim,), members)())
    assert gnomes.game_ids() == gnomes.GAME_IDS
