"""Runs program bots and remote bots through the command line, including bots that misbehave."""

import json
import os
import signal
import sys

import pytest

from gnome_api.v1.match_pb2 import STATUS_PAUSED
from gnome_api.v1.match_service_pb2 import ListMatchesRequest
from gnome_cli.main import main
from tests import plugins
from tests.cli.tournament.hosts import (
    EXAMPLES,
    SHORT,
    bot,
    check_no_bot_is_left,
    field,
    forfeits,
    in_background,
    toml,
    tournament,
    write,
)
from tests.programs import program
from tests.servers import ServerProcess, eventually, gnomes_command

SWISS = f'{SHORT}format = "swiss"\n'


def test_each_misbehaviour_forfeits_with_its_reason_and_leaves_no_process(tmp_path):
    modes = ["exit", "hang", "flood", "illegal", "chatty", "sloppy", "loud", "windows"]
    (tmp_path / "junk").write_text("not a program")
    (tmp_path / "junk").chmod(0o755)
    entrants = {mode: bot(mode) for mode in modes} | {"junk": ["./junk"], "absent": None} | field(2)
    write(tmp_path, SWISS + "rounds = 1\nclock = { grace_ms = 4000 }\njoin_timeout = 0.3", entrants)
    secret = os.environ | {"GNOMES_TOKEN": "secret", "PGPASSWORD": "secret"}
    summary = tournament(tmp_path, "run", "event.toml", "--out", "out", env=secret)
    assert forfeits(summary) == {
        "exit": "it exited with status 3",
        "hang": "out of time",
        "flood": "it flooded its output with more than 65,536 bytes",
        "illegal": "it gave 3 illegal answers to one prompt",
        "chatty": "it wrote a line that was not asked for",
        "junk": "it could not be started: Exec format error",
        "absent": "it did not join in time",
    }
    assert {each["points"] for each in summary["standings"] if each["forfeits"]} == {0}
    kept = {path.parts[-3]: path.read_text() for path in tmp_path.glob("event.entrants/*/*/stderr/*")}
    assert kept["exit"] == "I am exit, token None\n"
    assert (len(kept["loud"]) < 1_100_000, kept["loud"][-11:]) == (True, "last words\n")
    told = {path.parent.name: path.read_text() for path in tmp_path.glob("event.entrants/*/*/forfeits.txt")}
    assert told.keys() == forfeits(summary).keys() - {"absent"}
    assert all(forfeits(summary)[name] in note for name, note in told.items())
    assert "Its last illegal answer was" in told["illegal"]
    assert "after a #" in told["chatty"]
    assert (
        "forfeits:" not in gnomes_command("tournament", "run", "event.toml", cwd=tmp_path, check=True).stderr
    )
    check_no_bot_is_left(tmp_path)
    decided = tournament(tmp_path, "verify", "out")["decided_by_host"]
    acts = [(match["names"], each) for match in decided for each in match["interventions"]]
    # On a busy machine the runner's lease may lapse, which pauses its matches.
    forfeited = {names[each["seat"]] for names, each in acts if each["kind"] not in ("pause", "resume")}
    assert forfeited == forfeits(summary).keys()


def test_a_remote_bot_that_fails_gives_up_its_own_seat_with_a_signature(tmp_path):
    write(tmp_path, SWISS + "rounds = 1", {"far": None} | field(2))
    token = tournament(tmp_path, "invite", "event.toml")["tokens"][0]["token"]
    with in_background(tmp_path, "tournament", "run", "event.toml", "--out", "out", "--json") as run:
        next(line for line in run.stderr if line.startswith("Remote entrants"))
        address = (tmp_path / "event.db.address").read_text()
        with in_background(tmp_path, "bot", "connect", address, "--token", token, "--", *bot("exit")):
            summary = json.loads(run.communicate(timeout=60)[0])
    report = tournament(tmp_path, "verify", "out")
    assert (forfeits(summary), report["decided_by_host"]) == ({"far": "it exited with status 3"}, [])
    assert report["moves"] == [{"name": "far", "signed": 3, "unsigned": 0}]


def test_a_late_answer_is_not_taken_for_the_next_prompt(tmp_path):
    clock = 'clock = { grace_ms = 1000, on_timeout = "default" }'
    write(tmp_path, SWISS + f"rounds = 1\n{clock}", {"late": bot("late")} | field(2))
    assert not forfeits(tournament(tmp_path, "run", "event.toml", "--out", "out"))
    assert '"timeout"' in (tmp_path / "out/logs/match-00001.jsonl").read_text()


def stop_while_a_bot_thinks(folder, how, *flags):
    (folder / "hold").touch()
    with in_background(folder, "tournament", "run", "event.toml", *flags) as run:
        eventually((folder / "hanging").exists)
        run.send_signal(how)
        assert run.wait(30) == (-how if how == signal.SIGKILL else 130)
    check_no_bot_is_left(folder)
    (folder / "hold").unlink()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_no_bot_and_resumes_without_a_forfeit(tmp_path, how):
    write(tmp_path, SWISS + "rounds = 2", {"held": bot("held")} | field(5))
    stop_while_a_bot_thinks(tmp_path, how)
    assert tournament(tmp_path, "status", "event.toml")["status"] == "running"
    summary = tournament(tmp_path, "run", "event.toml", "--out", "out")
    assert ([each["played"] for each in summary["standings"]], forfeits(summary)) == ([2] * 6, {})
    assert tournament(tmp_path, "verify", "out")["logs"] == 4


def test_a_server_stops_a_programs_clock_while_the_runner_is_down(tmp_path):
    write(tmp_path, SWISS + "rounds = 1", {"held": bot("held")} | field(2))
    with ServerProcess(tmp_path) as server, server.client() as client:
        flags = ("--server", server.address, "--db", server.db)
        stop_while_a_bot_thinks(tmp_path, signal.SIGKILL, *flags)
        eventually(lambda: client.call(ListMatchesRequest(status=STATUS_PAUSED)).matches)
        summary = tournament(tmp_path, "run", "event.toml", *flags)
    assert (summary["matches_played"], forfeits(summary)) == (1, {})


def test_remote_bots_that_connect_early_play_through_a_servers_restart(tmp_path):
    write(tmp_path, SWISS + "rounds = 3", {"connected": None, "native": None} | field(1))
    with ServerProcess(tmp_path) as server, server.client() as client:
        flags = ("--server", server.address, "--db", server.db)
        connected, native = (
            each["token"] for each in tournament(tmp_path, "invite", "event.toml", *flags)["tokens"]
        )
        connect = ("bot", "connect", server.address, "--token", connected, "--json", "--", *bot("fine"))
        script = (sys.executable, EXAMPLES / "bots/remote.py", server.address, native)
        with (
            in_background(tmp_path, *connect) as connector,
            in_background(tmp_path, *script, through=()) as own,
            in_background(tmp_path, "tournament", "run", "event.toml", "--json", *flags) as run,
        ):
            eventually(lambda: len(client.call(ListMatchesRequest()).matches) > 1)
            server.kill()
            server.start()
            summary, seats = (json.loads(each.communicate(timeout=90)[0]) for each in (run, connector))
            assert own.wait(30) == 0
    assert (summary["matches_played"], forfeits(summary), len(seats["seats"])) == (3, {}, 3)


@pytest.mark.parametrize(
    ("mode", "words"),
    [("sloppy", 'It answered "dance", which was refused'), ("hang", "flush it"), ("exit", "I am exit")],
)
def test_bot_check_says_what_is_wrong(tmp_path, mode, words):
    seconds = 1 if mode == "hang" else 20
    ran = gnomes_command(
        "bot", "check", "--game", "sweet", "--seconds", seconds, "--", *bot(mode), cwd=tmp_path
    )
    assert (ran.returncode, words in ran.stdout) == (1, True), ran.stdout + ran.stderr
    check_no_bot_is_left(tmp_path)


def test_bot_check_reports_a_resignation(tmp_path):
    ran = gnomes_command("bot", "check", "--game", "wars", "--", *bot("resign"), cwd=tmp_path)
    assert (ran.returncode, "It resigned" in ran.stdout) == (0, True), ran.stdout + ran.stderr


def test_the_javascript_example_passes_bot_check_in_every_game(tmp_path):
    command = (program("node"), EXAMPLES / "bots/random.mjs")
    ran = gnomes_command(
        "bot", "check", "--seconds", 20, "--json", "--", *command, env=plugins.install_nim(tmp_path)
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert {"sweet", "awakens", "wars", "nim"} <= {each["game"] for each in json.loads(ran.stdout)["games"]}


@pytest.mark.parametrize(("flags", "stones"), [((), 30), (("--rules", 1), 21)])
def test_bot_check_plays_a_plug_in_game_in_the_revision_asked_for(tmp_path, flags, stones):
    env = plugins.install_nim_with_revision_2(tmp_path / "site")
    command = ("sh", "-c", 'tee lines | "$@"', "sh", *bot("fine"))
    ran = gnomes_command("bot", "check", "--game", "nim", *flags, "--", *command, cwd=tmp_path, env=env)
    assert (ran.returncode, ran.stdout[:8]) == (0, "nim: ok."), ran.stdout + ran.stderr
    first = json.loads((tmp_path / "lines").read_text().splitlines()[0])
    shown = json.loads(first["snapshot"]["view"]["generic"]["json"])["stones"]
    assert (shown, type(shown)) == (stones, int)


def test_bot_connect_plays_a_plug_in_game(tmp_path):
    env = plugins.install_nim(tmp_path / "site")
    write(tmp_path, 'game = "nim"\nformat = "swiss"\nrounds = 1', {"far": None} | field(1))
    with ServerProcess(tmp_path, env=env) as server:
        flags = ("--server", server.address, "--db", server.db)
        (invited,) = tournament(tmp_path, "invite", "event.toml", *flags, env=env)["tokens"]
        # The entrant's machine does not have the game installed.
        connect = (
            "bot",
            "connect",
            server.address,
            "--token",
            invited["token"],
            "--json",
            "--",
            *bot("fine"),
        )
        with in_background(tmp_path, *connect) as connector:
            summary = tournament(tmp_path, "run", "event.toml", *flags, env=env)
            seats = json.loads(connector.communicate(timeout=60)[0])["seats"]
    assert (forfeits(summary), len(seats)) == ({}, summary["matches_played"])
    assert seats


def test_bot_check_refuses_a_rules_revision_that_the_game_lacks(capsys):
    assert main(["bot", "check", "--game", "sweet", "--rules", "99", "--", *bot("fine")]) == 2
    assert 'no rules revision 99 of "sweet"' in capsys.readouterr().err


def test_a_missing_program_is_found_before_anything_starts(tmp_path):
    (tmp_path / "event.toml").write_text(toml(SWISS, {"lost": ["./nowhere"]} | field(2)))
    assert "entrants[0].command: there is no file" in tournament(tmp_path, "run", "event.toml", code=2)
    assert tournament(tmp_path, "check", "event.toml", code=1)["key"] == "entrants[0].command"
    assert [each.name for each in tmp_path.iterdir()] == ["event.toml"]


def test_check_notes_a_missing_script(tmp_path, capsys):
    scripts = {"lost": [sys.executable, "-u", "lost.py"], "module": [sys.executable, "-m", "a.b"]}
    write(tmp_path, SWISS, scripts | {"found": bot("fine")})
    assert main(["tournament", "check", str(tmp_path / "event.toml")]) == 0
    (note,) = capsys.readouterr().err.splitlines()
    assert f"entrants[0].command: there is no file {tmp_path / 'lost.py'}." in note


def test_an_https_address_says_how_to_ask_for_tls(capsys):
    assert main(["bot", "connect", "https://127.0.0.1:1", "--token", "t", "--", *bot("fine")]) == 2
    assert "Add --tls-ca" in capsys.readouterr().err
