"""Tests sealed draws, and a host that tries to draw again."""

import json
import shutil

import pytest

from gnome_cli.main import main
from gnome_core.tournament import events
from tests.cli.tournament.hosts import SHORT, bot, field, rewrite_log, write
from tests.servers import ServerThread

KEYS = f'{SHORT}format = "swiss"\nrounds = 1\n'
ENTRANTS = {"program": bot("fine")} | field(3, "random")


@pytest.fixture(autouse=True)
def _event(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, KEYS, ENTRANTS)


@pytest.fixture
def command(capsys):
    """Returns what a tournament command printed as JSON, or its message if it is to be refused."""

    def run(*arguments, code=0):
        assert main(["tournament", *arguments, "--json"]) == code, capsys.readouterr()
        out, err = capsys.readouterr()
        return err if code == 2 else json.loads(out)

    return run


def seal(command, *flags):
    return command("seal", "event.toml", *flags)["commitment"]


def play(command, beacon, *flags, out="out"):
    return command("run", "event.toml", "--beacon", beacon, "--out", out, *flags)


def problem(command, *flags, out="out"):
    return command("verify", out, *flags, code=1)["problems"][0]["message"]


def happened(out):
    lines = (out / "logs/match-00001.jsonl").read_text().splitlines()
    return [json.loads(line)["events"] for line in lines[1:-1]]


def test_the_verdict_says_how_much_of_a_sealed_draw_was_checked(command, tmp_path):
    commitment = seal(command)
    assert (seal(command), command("status", "event.toml")["status"]) == (commitment, "sealed")
    assert "Give the public value" in command("run", "event.toml", code=2)
    summary = play(command, "Lotto <b>4")
    assert command("run", "event.toml") == play(command, "lotto  <B>4") == summary
    assert "takes no other" in command("run", "event.toml", "--beacon", "lotto 5", code=2)
    assert (seal(command), summary["commitment"], summary["beacon"]) == (commitment, commitment, "lotto <b>4")
    flags = ("--commitment", f" {commitment.upper()}", "--beacon", "LOTTO <b>4")
    bases = [command("verify", "out", *flags[:count])["draw"]["rests_on"] for count in (0, 2, 4)]
    assert bases == ["host", "commitment", "commitment_and_beacon"]
    page = (tmp_path / "out/index.html").read_text()
    assert (commitment in page, "<b>4" in page, "rests on the host" in page) == (True, False, False)


def test_a_copy_of_the_database_gives_the_same_match_or_shows_another_beacon(command, tmp_path):
    commitment = seal(command)
    for name in ("same", "other"):
        shutil.copy("event.db", f"{name}.db")
    for name, beacon in (("event", "4"), ("same", "4"), ("other", "5")):
        play(command, beacon, "--db", f"{name}.db", out=name)
    assert happened(tmp_path / "event") == happened(tmp_path / "same") != happened(tmp_path / "other")
    assert "another beacon" in problem(command, "--commitment", commitment, "--beacon", "4", out="other")


def test_a_host_cannot_pass_off_another_seed_or_an_unsealed_run(command):
    commitment = seal(command)
    seal(command, "--db", "again.db")
    play(command, "4", "--db", "again.db")
    assert "not what the commitment was made to" in problem(command, "--commitment", commitment)
    command("run", "event.toml", "--db", "plain.db", "--out", "plain")
    assert "was not sealed" in problem(command, "--commitment", commitment, out="plain")


@pytest.mark.parametrize(
    "claimed", [events.BeaconMixed("4"), events.BeaconMixed("5 "), events.Paused("lunch")]
)
def test_a_host_cannot_sign_another_beacon_into_a_finished_log(command, tmp_path, claimed):
    seal(command)
    play(command, "5")
    rewrite_log(tmp_path, lambda event: claimed if isinstance(event, events.BeaconMixed) else event)
    assert command("verify", "out", code=1)["verdict"] == "invalid"


def test_an_edited_file_runs_only_under_a_new_commitment(command, tmp_path):
    first = seal(command)
    write(tmp_path, KEYS + "points_by_rank = [9, 2, 1, 0]\n", ENTRANTS)
    for flags in ((), ("--beacon", "4")):
        assert "has changed since it was sealed" in command("run", "event.toml", *flags, code=2)
    assert seal(command) == play(command, "4")["commitment"]
    assert "not what the commitment was made to" in problem(command, "--commitment", first)


def test_an_unsealed_draw_rests_on_the_hosts_word_and_cannot_be_sealed_afterwards(command, tmp_path):
    assert "has not been sealed" in command("run", "event.toml", "--beacon", "4", code=2)
    command("run", "event.toml", "--out", "out")
    assert "without a seal" in command("seal", "event.toml", code=2)
    assert "without a seal" in command("run", "event.toml", "--beacon", "4", code=2)
    assert command("verify", "out")["draw"]["rests_on"] == "host"
    assert "rests on the host's word" in (tmp_path / "out/index.html").read_text()


def test_a_chosen_seed_rests_on_the_hosts_word_even_when_sealed_on_a_server(command, tmp_path):
    write(tmp_path, KEYS + "seed = 1\n", ENTRANTS)
    with ServerThread(tmp_path / "server.db") as server:
        flags = ("--server", server.address, "--token", server.host.tokens.operator)
        commitment = seal(command, *flags)
        play(command, "4", *flags)
    draw = command("verify", "out", "--commitment", commitment, "--beacon", "4")["draw"]
    assert (draw["rests_on"], "chose the seed" in draw["message"]) == ("host", True)
    assert "rests on the host's word" in (tmp_path / "out/index.html").read_text()
