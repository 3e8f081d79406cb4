"""Start-up time, limits and the sandbox, as the host of a competition meets them on the command line."""

import csv
import json
import resource
import shutil
import signal
import stat
import subprocess
import sys

import pytest

from gnome_cli.main import main
from gnome_cli.tournament import usage
from gnome_cli.tournament.entrant_folders import EntrantFolders
from gnome_client.programs.process import Usage
from tests.cli.tournament.hosts import EXAMPLES, SHORT, bot, field, forfeits, in_background, tournament, write
from tests.programs import need_sandbox, program
from tests.servers import GNOMES, eventually, gnomes_command

FIRST = (EXAMPLES / "bots/first.py").read_text()
SANDBOXED = f'{SHORT}format = "swiss"\nrounds = 1\nsandbox = true\n'


def write_entries(folder, keys, entries):
    """An entry is a command, and the text of the file that the command's last word names."""
    for name, (command, text) in entries.items():
        (folder / "bots" / name).mkdir(parents=True)
        (folder / "bots" / name / command.split()[-1]).write_text(text)
        keys += f'\n[[entrants]]\nname = "{name}"\ncommand = "{command}"\nfolder = "bots/{name}"\n'
    (folder / "event.toml").write_text(keys)


def test_a_slow_start_and_a_banner_cost_nothing(tmp_path):
    shutil.copy(EXAMPLES / "bots/first.py", tmp_path)
    play = f"exec {sys.executable} first.py"
    entrants = {
        "slow start": ["sh", "-c", f"sleep 3; {play}"],
        "banner": ["sh", "-c", f"echo '# version 2'; {play}"],
    }
    keys = 'game = "awakens"\nformat = "league"\nrounds = 1\nseats = 2\nclock = "2+1"\nstartup = "20s"\n'
    write(tmp_path, keys, entrants)
    summary = tournament(tmp_path, "run", "event.toml", "--out", "out")
    assert (summary["matches_played"], forfeits(summary)) == (2, {})
    assert max(each["slowest_ms"] for each in summary["programs"]) < 3000
    report = tournament(tmp_path, "verify", "out")
    assert (report["verdict"], report["decided_by_host"]) == ("valid", [])
    assert next(tmp_path.glob("event.entrants/*/banner/stderr/*")).read_text().startswith("# version 2\n")


@pytest.fixture(scope="module")
def competition(tmp_path_factory):
    """A sandboxed event with a bot in each of three languages, and one that takes too much memory."""
    need_sandbox(), program("node"), program("ruby")
    folder = tmp_path_factory.mktemp("competition")
    entries = {
        "python": ("python3 bot.py", FIRST),
        "node": ("node bot.mjs", (EXAMPLES / "bots/random.mjs").read_text()),
        "ruby": ("ruby bot.rb", (EXAMPLES / "bots/random.rb").read_text()),
        "hog": ("python3 bot.py", f"kept = b'x' * 150_000_000\n{FIRST}"),
    }
    node = json.dumps(str((folder / program("node")).resolve().parent))
    write_entries(folder, SANDBOXED + f'memory = "128MB"\nstartup = 20\nsandbox_paths = [{node}]', entries)
    return folder, tournament(folder, "run", "event.toml", "--out", "out")


def test_only_the_program_that_is_over_its_memory_forfeits(competition):
    assert forfeits(competition[1]) == {"hog": "it used more than 128 MB of memory"}


def test_the_results_say_what_each_program_used(competition):
    folder, summary = competition
    used = {each["name"]: each for each in summary["programs"]}
    assert used["hog"]["peak_memory_bytes"] > 128 * 2**20
    for each in map(used.get, ("python", "node", "ruby")):
        assert each["answers"] > 1
        assert each["thinking_ms"] >= each["slowest_ms"]
        assert 2**20 < each["peak_memory_bytes"] < 128 * 2**20
    peak = round(used["hog"]["peak_memory_bytes"] / 2**20)
    assert f"<td>{peak} MB</td>" in (folder / "out/index.html").read_text()
    rows = csv.DictReader((folder / "out/programs.csv").read_text("utf-8-sig").splitlines())
    assert list(rows) == [{key: str(value) for key, value in each.items()} for each in used.values()]


def test_standard_error_is_kept_privately_and_never_published(competition):
    folder, _ = competition
    (own,) = folder.glob("event.entrants/*/python")
    assert sorted(path.parent.name for path in own.glob("*/*")) == ["logs", "stderr"]
    assert (own / "logs/match-00001.jsonl").read_bytes() == (
        folder / "out/logs/match-00001.jsonl"
    ).read_bytes()
    assert stat.S_IMODE((folder / "event.entrants").stat().st_mode) == 0o700
    assert not list(folder.glob("out/**/*.txt"))


def test_a_replay_shows_where_a_program_now_answers_otherwise(competition, capsys):
    folder, summary = competition
    seat = str(summary["matches"][0]["names"].index("python"))
    replay = ["bot", "replay", str(folder / "out/logs/match-00001.jsonl"), "--seat", seat, "--json", "--"]

    def replayed(script):
        code = main([*replay, sys.executable, "-c", script])
        return code, json.loads(capsys.readouterr().out)

    (answers,) = (each["answers"] for each in summary["programs"] if each["name"] == "python")
    assert replayed(FIRST) == (0, {"answers": answers, "differences": [], "failure": ""})
    code, found = replayed(f"input(); print('dance', flush=True)\n{FIRST}")
    (difference,) = found["differences"]
    assert (code, difference["logged"][:4], difference["answered"]) == (1, "pick", "dance")
    assert "is not a command" in difference["refusal"]
    assert replayed("exit(3)") == (1, {"answers": 0, "differences": [], "failure": "it exited with status 3"})
    main([*replay[:-2], "--", sys.executable, "-c", "exit(3)"])
    assert (
        capsys.readouterr().out == f"Seat {seat} was python.\nThe program failed: it exited with status 3.\n"
    )


def test_a_killed_run_leaves_nothing_in_a_sandbox_not_even_a_stopped_program(tmp_path):
    need_sandbox()
    marker = f"marker-{tmp_path.name}.sh"
    script = f"read -r line; setsid sh -c 'sleep 120; :' {marker} & echo thinking >&2; sleep 120"
    write_entries(tmp_path, SANDBOXED, dict.fromkeys("abc", (f"sh {marker}", script)))

    def running():
        return marker in subprocess.run(["ps", "-eww", "-o", "args"], capture_output=True, text=True).stdout

    with in_background(tmp_path, "tournament", "run", "event.toml") as run:
        eventually(lambda: list(tmp_path.glob("event.entrants/*/*/stderr/*")))
        assert running()
        run.send_signal(signal.SIGKILL)
    eventually(lambda: not running())


@pytest.mark.parametrize(
    ("old", "new", "flags", "message"),
    [
        ('"bots/a"', '"bots/x"', (), "entrants[0].folder: there is no folder"),
        ('folder = "bots/a"', "", (), "This entrant has no `folder`"),
        ('"bots/a"', '"."', (), "can read the tournament's file"),
        ('"bots/a"', '"bots"', (), 'can read the folder of "b"'),
        ("rounds", 'sandbox_paths = ["bots"]\nrounds', (), "sandbox_paths[0]: a program that can read"),
        ("rounds", 'sandbox_paths = ["~nobody-at-all"]\nrounds', (), "sandbox_paths[0]: there is no"),
        ("sh bot.sh", "../../tool", (), 'entrants[0].command: the sandbox hides "../../tool"'),
        ("", "", ("--db", "bots/b/event.db"), "entrants[1].folder: a program that can read"),
        ("", "", ("--out", "bots/c/out"), "can read the results"),
    ],
)
def test_a_sandbox_that_would_show_too_much_or_too_little_is_refused(
    tmp_path, monkeypatch, capsys, old, new, flags, message
):
    need_sandbox()
    write_entries(tmp_path, SANDBOXED, dict.fromkeys("abc", ("sh bot.sh", "")))
    shutil.copy(program("true"), tmp_path / "tool")
    (tmp_path / "bot.sh").touch()
    file = tmp_path / "event.toml"
    file.write_text(file.read_text().replace(old, new, 1))
    monkeypatch.chdir(tmp_path)
    assert main(["tournament", "run", "event.toml", *flags]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.rglob("*.db"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the sandbox")
@pytest.mark.parametrize("message", ["bubblewrap is not installed", "refused to make one (bwrap: denied)"])
def test_nothing_runs_where_bubblewrap_is_missing_or_refused(tmp_path, monkeypatch, capsys, message):
    write(tmp_path, SANDBOXED, {"program": bot("fine")} | field(2))
    if "refused" in message:
        (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: denied' >&2; exit 1")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    for arguments in (["tournament", "run", "event.toml"], ["bot", "check", "--sandbox", "--", *bot("fine")]):
        assert main(arguments) == 2
        assert message in capsys.readouterr().err
    assert not (tmp_path / "pids").exists()


@pytest.mark.parametrize(
    ("flags", "script", "words"),
    [
        ((), "sleep 30", "it is slow to start"),
        ((), "read -r line; printf 'pick fire'; cat > /dev/null", "It had an answer, but no whole line came"),
        (("--startup", "20s"), "read -r line; sleep 1.5; echo resign", "sweet: ok."),
        (("--processes", "2"), "sleep 30 & sleep 30 & wait", "it had more than 2 processes and threads"),
    ],
)
def test_bot_check_applies_the_limits_and_tells_a_slow_start_from_an_unflushed_line(flags, script, words):
    ran = gnomes_command("bot", "check", "--game", "sweet", "--seconds", 1, *flags, "--", "sh", "-c", script)
    assert words in ran.stdout, ran.stdout + ran.stderr


def test_a_run_with_many_programs_raises_a_low_limit_on_open_files(tmp_path):
    if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < 1024:
        pytest.skip("the hard limit on open files is too low")
    entrants = {f"e{n}": ["sh", "-c", "read -r line; sleep 1; echo resign"] for n in range(92)}
    write(tmp_path, f'{SHORT}format = "swiss"\nrounds = 1\nconcurrency = 23\n', entrants)
    limited = ("sh", "-c", 'ulimit -S -n 256 && exec "$@"', "sh", *GNOMES)
    with in_background(tmp_path, "tournament", "run", "event.toml", "--json", through=limited) as run:
        output, errors = run.communicate(timeout=90)
    assert run.returncode == 0, errors
    assert json.loads(output)["matches_played"] == 23


def test_no_two_entrants_share_a_folder_and_none_leaves_the_tournaments(tmp_path):
    folders = EntrantFolders(tmp_path / "event.toml", "0" * 32)
    names = ["a/b", "a_b", "a?b", "..", ".", "usage.jsonl", "x" * 63 + "y", "x" * 64, "Ada Lovelace"]
    paths = {folders.of(name).resolve() for name in [*names, folders.of("a/b").name]}
    assert (len(paths), {path.parent for path in paths}) == (10, {folders.path.resolve()})
    assert folders.of("Ada Lovelace").name == "Ada Lovelace"


def test_usage_adds_up_across_runs_even_if_a_crash_cut_a_line_short(tmp_path):
    usage.record(tmp_path, "a", Usage(3, 0.5, 0.25, 100))
    (journal,) = tmp_path.iterdir()
    journal.write_bytes(journal.read_bytes() + b'\n{"name":"a","ans')
    usage.record(tmp_path, "a", Usage(4, 1.0, 0.125, 200))
    assert usage.totals(tmp_path, ["built-in", "a"]) == [usage.EntrantUsage("a", 7, 1500, 250, 200)]


def test_the_searching_example_plays_a_legal_game():
    command = (sys.executable, EXAMPLES / "bots/search.py", "awakens", "--seconds", 0.1)
    ran = gnomes_command("bot", "check", "--game", "awakens", "--seconds", 20, "--", *command)
    assert ran.stdout.startswith("awakens: ok."), ran.stdout + ran.stderr
