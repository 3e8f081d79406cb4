"""Games from other packages, and rules revisions, on the command line."""

import io
import json
from pathlib import Path

import pytest

import gnome_core as gnomes
from gnome_core import kit
from gnome_core.games import registered
from tests import plugins
from tests.servers import ServerProcess, gnomes_command

nim = plugins.nim_module(with_revision_2=True)


class Nim2(nim.Nim2):
    scenarios = {"tiny": "# Three stones.\nstones = 3\n"}  # noqa: RUF012


class Crowd(nim.Nim):
    """Nim for six seats, of which only the first two play."""

    id, seat_counts = "crowd", (6,)

    def outcome(self, state):
        two = super().outcome(state)
        return two and kit.replace(two, ranks=(*two.ranks, 3, 3, 3, 3), scores=(*two.scores, 0, 0, 0, 0))


@pytest.fixture
def both_revisions():
    with registered(nim.GAME), registered(Nim2()):
        yield


@pytest.fixture
def play(run, monkeypatch):
    def play(typed, *flags):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        return run("play", *flags)

    return play


def revision_of(path):
    return gnomes.load(Path(path).read_bytes()).header.rules


@pytest.mark.parametrize(("flags", "revision"), [((), 2), (("--rules", 1), 1)])
@pytest.mark.usefixtures("both_revisions")
def test_a_match_is_played_resumed_and_audited_in_its_own_revision(flags, revision, play, run):
    first = play("help\nrule\nrule 1\nhint\ntake 99\ntake 1\n", "nim", *flags, "--seed", 1, "--save", "log")
    assert (first.code, first.err, first.out.count("This game has no rulebook.")) == (0, "", 2)
    assert '"take 99" is not legal now.' in first.words
    assert "leave out --rules" in play("", "--resume", "log", "--rules", 1).err
    assert "To check the log" in play("1\n" * 30, "--resume", "log").out
    assert (revision_of("log"), run("verify", "log").code) == (revision, 0)
    assert 'The prompt "take" is for seat 0.' in run("replay", "log", "--at", 2, "--seat", 0).out
    assert "the d6 shows" in run("explain", "log", "--at", 3).out
    assert "rolls of a d6" in run("explain", "log").out
    assert run("replay", "log", "--html", "page.html").code == 0


@pytest.mark.usefixtures("both_revisions")
def test_scenarios_are_listed_and_checked_by_revision(run):
    listed = run("scenario", "list", "--rules", 2, "--json").json["scenarios"]
    assert [each["name"] for each in listed if each["game"] == "nim"] == ["tiny"]
    assert "tiny" not in run("scenario", "list", "--rules", 1).out
    assert run("scenario", "show", "tiny").out == Nim2.scenarios["tiny"]
    Path("spill.toml").write_text("spill = 3\n")
    assert run("scenario", "check", "spill.toml", "--draw").code == 0
    old = run("scenario", "check", "spill.toml", "--rules", 1)
    assert (old.code, "it needs rules revision 2" in old.out) == (1, True)


@pytest.mark.parametrize(
    "line",
    [
        "play sweet",
        "simulate sweet",
        "demo sweet",
        "scenario list",
        "scenario show tiny",
        "scenario check tiny",
    ],
)
@pytest.mark.usefixtures("both_revisions")
def test_a_revision_that_is_not_installed_is_bad_usage(line, run, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    ran = run(*line.split(), "--rules", 9)
    assert (ran.code, ran.out, "rules revision 9" in ran.err) == (2, "", True)


def test_the_demo_seats_any_number_of_bots(run):
    with registered(Crowd()):
        (report,) = run("demo", "crowd", "--json").json["matches"]
    assert report["verdict"] == "valid"
    assert [seat["name"] for seat in report["seats"]][3:] == ["Moss", "Seat 4", "Seat 5"]


def test_a_log_of_a_game_or_revision_that_is_not_installed_says_what_to_install(run):
    with registered(Nim2()):
        log = gnomes.new_match("nim").resign(0).export()
    no_game = run("verify", log, "--json").json
    with registered(nim.GAME):
        no_revision = run("verify", log, "--json").json
    assert (no_game["verdict"], no_revision["verdict"]) == ("cannot_check", "cannot_check")
    assert no_game["message"] == 'The game "nim" is not installed here. Install the package that provides it.'
    assert no_revision["message"].startswith('There is no rules revision 2 of "nim" here, only 1. Install a')


def test_a_plug_in_is_played_on_a_server_and_a_guest_who_lacks_it_keeps_the_invite(tmp_path, play):
    with ServerProcess(tmp_path, env=plugins.install_nim_with_revision_2(tmp_path / "site")) as server:
        address = ("--server", server.address)
        with registered(nim.GAME), registered(Nim2()):
            assert play("1\n" * 30, "nim", "--rules", 1, *address, "--save", "log").code == 0
            assert revision_of("log") == 1
        with server.client() as client:
            created = client.create_match("nim")
            refused = play("", *address, "--join", created.match_id, created.invites[0], "--save", "seat")
            assert (refused.code, "install the game" in refused.err) == (2, True)
            assert not client.get_match(created.match_id).snapshot.players[0].joined


def test_a_broken_plug_in_is_one_line_and_stops_nothing(tmp_path):
    entry_points = {"nim": "gnome_nim:REVISIONS", "odd": "odd:GAME"}
    env = plugins.install(tmp_path, entry_points, odd="raise RuntimeError('out of order')")
    plugins.install_nim_with_revision_2(tmp_path / "site")
    (tmp_path / "site/gnome_nim.py").replace(tmp_path / "gnome_nim.py")
    env["PYTHONWARNINGS"] = "error::RuntimeWarning"
    flags = ("--rules", 1, "--matches", 4, "--jobs", 2, "--logs", tmp_path / "logs", "--json")
    ran = gnomes_command("simulate", "nim", *flags, env=env)
    assert ran.stderr == "gnomes: The game plug-in odd (odd:GAME) was left out. RuntimeError: out of order\n"
    assert (ran.returncode, json.loads(ran.stdout)["matches"]) == (0, 4)
    with registered(nim.GAME):
        assert [revision_of(log) for log in (tmp_path / "logs").iterdir()] == [1] * 4
    assert gnomes_command("--help", env=env).stderr == ""
