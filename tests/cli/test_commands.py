"""The command line, run as a user runs it."""

import json
import os
import pty
import subprocess

import pytest

import gnome_core as gnomes
from gnome_cli.main import COMMANDS, main
from gnome_cli.output import print_table
from tests.servers import GNOMES, gnomes_command


def test_the_demo_plays_narrates_and_verifies_every_game(tmp_path):
    demo = gnomes_command("demo", "--logs", "logs", cwd=tmp_path)
    assert (demo.returncode, demo.stderr, [path.name for path in tmp_path.iterdir()]) == (0, "", ["logs"])
    assert (
        demo.stdout.count("ran every move again: valid")
        == demo.stdout.count("Bramble joins")
        == len(gnomes.GAME_IDS)
    )
    verified = gnomes_command("verify", "logs", "--receipts", "logs/receipts", "--json", cwd=tmp_path)
    reports = [json.loads(line) for line in verified.stdout.splitlines()]
    assert sorted(report["game"] for report in reports) == sorted(gnomes.GAME_IDS)
    assert all(report["valid"] and report["receipts_checked"] for report in reports)


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_simulate_gives_the_same_results_with_any_number_of_jobs(game, tmp_path):
    flags = ("simulate", game, "--bots", "Random", "--matches", 4, "--seed", "s", "--json")
    alone, shared = gnomes_command(*flags, "--logs", tmp_path), gnomes_command(*flags, "--jobs", 2)
    assert (alone.returncode, alone.stdout) == (0, shared.stdout)
    played = [gnomes.load(path.read_bytes()) for path in tmp_path.iterdir()]
    report = json.loads(alone.stdout)
    assert (report["matches"], report["entries"]) == (4, sum(match.seq for match in played))
    assert {key: report["seats"][1][key] for key in ("bot", "win_rate", "mean_score")} == {
        "bot": "random",
        "win_rate": sum(1 in match.outcome.winners for match in played) / 4,
        "mean_score": sum(match.outcome.scores[1] for match in played) / 4,
    }


def test_simulate_takes_options_from_a_file_and_from_flags(tmp_path):
    (tmp_path / "house.toml").write_text("\ufeffDeals = 1\r\npoints.joker = 9\r\n")
    flags = [
        "--scenario",
        str(tmp_path / "house.toml"),
        "--option",
        "teams=on",
        "--option",
        "points.double=7",
    ]
    assert main(["simulate", "sweet", "--seats", "4", "--matches", "1", "--logs", str(tmp_path), *flags]) == 0
    options = gnomes.load(next(tmp_path.glob("*.jsonl")).read_bytes()).header.options
    assert (options.deals, options.teams, options.points.joker, options.points.double) == (1, True, 9, 7)


def test_progress_is_drawn_on_a_terminal_and_stays_out_of_the_json():
    screen, terminal = pty.openpty()
    command = [*GNOMES, "simulate", "sweet", "--matches", "3", "--json"]
    ran = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    assert (json.loads(ran.stdout)["matches"], b"Playing" in os.read(screen, 65536)) == (3, True)
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulat", 'Did you mean "simulate"?'),
        ("simulate", "required: GAME"),
        ("simulate sweat", 'Did you mean "sweet"?'),
        ("simulate sweet --bots greedy,random --seats 3", "2 bots for 3 seats"),
        ("simulate sweet --matches 0", "whole number from 1"),
        ("simulate sweet --option deals", "KEY=VALUE"),
        ("simulate sweet --option deal=2", 'Did you mean "deals"?'),
        ("simulate sweet --option teams=true", "teams need 4 seats"),
        ("simulate sweet --vary deals", "KEY=A,B"),
        ("simulate sweet --vary deals=1,1", "different values"),
        ("simulate sweet --vary deals=1,2,3,4,5,6,7,8,9", "2 to 8"),
        ("simulate sweet --vary deals=1,0", "deals: must be at least 1"),
        ("simulate sweet --vary deal=1,2", 'Did you mean "deals"?'),
        ("simulate sweet --vary rules=1,new", "whole numbers"),
        ("simulate sweet --vary deals=1,2 --vary first_seat=0,1", "only once"),
        ("simulate sweet --report nowhere/report.html", "a folder that exists"),
        ("simulate sweet --scenario nowhere.toml", "nowhere.toml: No such file"),
        ("replay nowhere.jsonl", "nowhere.jsonl: No such file"),
        ("keys --db nowhere.db", "no database"),
    ],
)
def test_a_mistake_gets_one_line_and_exit_code_2(line, words, capsys):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert (out, words in err, err.count("\n")) == ("", True, 1), err


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as caught:
        main([command, "--help"])
    assert (caught.value.code, capsys.readouterr().out.startswith(f"usage: gnomes {command}")) == (0, True)


def test_a_table_is_padded_by_width_on_screen(capsys):
    print_table(("name", "n"), [("小人", 1), ("Zoe\u0308", 22)])
    assert capsys.readouterr().out == "name   n\n小人   1\nZoe\u0308   22\n"
