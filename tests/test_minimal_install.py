"""The library works with msgspec alone, as after `pip install --no-deps . msgspec`."""

import subprocess
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest

import gnome_core as gnomes

ROOT = Path(__file__).parent.parent
PLAY = """
import sys
import gnome_core as gnomes

match = gnomes.new_match(sys.argv[1], seed="minimal")
while match.prompt:
    if match.seq == 10:
        match = gnomes.load(match.save())
    match = match.submit(match.prompt.seat, match.suggest("passive"))
print(gnomes.verify(match.export()).verdict)
"""
TOURNAMENT = """
from tests.core.tournament.events import initial, plan, play
from gnome_core.tournament.scoring.ratings import ratings
"""


@pytest.fixture(scope="module")
def python(wheel, tmp_path_factory):
    """Unpacks the wheel beside the msgspec that is already here, so that no network is needed."""
    venv.create(folder := tmp_path_factory.mktemp("minimal"), symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    zipfile.ZipFile(wheel).extractall(packages)
    (packages / "msgspec").symlink_to(Path(distribution("msgspec").locate_file("msgspec")))
    (packages / "tests").symlink_to(ROOT / "tests")
    return lambda *arguments: subprocess.run(
        [folder / "bin/python", "-I", *arguments], cwd=folder, capture_output=True, text=True, timeout=30
    )


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_a_match_is_played_saved_loaded_and_verified(python, game):
    ran = python("-c", PLAY, game)
    assert ran.stdout == "valid\n", ran.stderr


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("import gnome_client", "gnome_client needs grpc. Install"),
        ("import gnome_core.rl", "gnome_core.rl needs numpy, from the `rl` extra"),
        (
            f"{TOURNAMENT}play(initial(plan('swiss', 4, rounds=2), b's'))",
            "Swiss pairing needs rustworkx",
        ),
        (f"{TOURNAMENT}ratings(initial(plan('swiss', 4), b's'))", "Rating entrants needs openskill"),
    ],
    ids=["client", "rl", "pairing", "ratings"],
)
def test_a_part_that_needs_more_says_what(python, program, message):
    assert python("-c", program).stderr.splitlines()[-1].startswith(f"ModuleNotFoundError: {message}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["serve"], "Install gnome-rules with its dependencies"),
        (["verify", ROOT / "examples/disputes/honest.jsonl"], "This needs nacl"),
        (["verfy"], 'Did you mean "verify"?'),
    ],
)
def test_the_command_line_fails_with_one_line(python, arguments, message):
    ran = python("-m", "gnome_cli", *arguments)
    assert (ran.returncode, ran.stderr.count("\n"), message in ran.stderr) == (2, 1, True), ran.stderr
