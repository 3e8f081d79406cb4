"""Tests the operator's commands, and the results folder that `--out` writes."""

import csv
import json
import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_cli.errors import UsageError
from gnome_cli.tournament.definition_file import read_source
from gnome_cli.tournament.formatting import number
from gnome_cli.tournament.history_plot import axis_ticks
from gnome_cli.tournament.results import prepare
from gnome_cli.tournament.verification import verify_folder
from gnome_core.tournament import events
from gnome_core.tournament.audit import Known
from gnome_core.tournament.pairing import estimates
from gnome_core.tournament.results import spreadsheet_text
from tests.cli.tournament.hosts import EXAMPLES, SHORT, field, in_background, rewrite_log, tournament, write
from tests.programs import program
from tests.servers import eventually

NAMES = {"=1+1": "greedy", "<img src=x>": "greedy", 'Zoë, "the bold"': "random", "007": "random"}
KEYS = f'{SHORT}format = "swiss"\nrounds = 2\nseed = 1\n'


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    write(folder, KEYS, NAMES | field(3))
    tournament(folder, "run", "event.toml", "--out", "out")
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def problems(folder, key=None):
    return [f"{each.file}: {each.message}" for each in verify_folder(folder / "out", Known(key)).problems]


def test_names_stay_text_in_a_spreadsheet(finished):
    with (finished / "out/standings.csv").open(encoding="utf-8-sig", newline="") as file:
        names = {row["name"] for row in csv.DictReader(file)}
    assert names == {"'=1+1", "'<img src=x>", 'Zoë, "the bold"', "'007", *field(3)}
    assert [spreadsheet_text(each)[0] for each in ("@x", "-1", "+1", "TRUE", "Mar-1", "a;=1", "Marcus")] == [
        *"''''''M"
    ]


def test_verifying_a_tournament_log_as_a_match_log_names_the_right_command(finished):
    report = gnomes.verify((finished / "out/tournament.jsonl").read_bytes())
    assert report.verdict == "cannot_check"
    assert "`gnomes tournament verify` checks its folder" in report.fault.message


def test_the_folder_of_an_interrupted_run_is_distinguished_from_a_wrong_one(tmp_path):
    with pytest.raises(UsageError, match="Name the folder"):
        verify_folder(tmp_path, None)
    prepare(tmp_path, "0" * 32)
    with pytest.raises(UsageError, match="written when the tournament ends"):
        verify_folder(tmp_path, None)


def test_the_page_in_a_browser(finished):
    from playwright.sync_api import sync_playwright

    summary = json.loads((finished / "out/standings.json").read_text())
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.set_viewport_size({"width": 400, "height": 800})
        page.goto((finished / "out/index.html").as_uri())
        assert page.locator("#standings bdi").all_inner_texts() == [
            each["name"] for each in summary["standings"]
        ]
        counts = [
            page.locator(each).count() for each in ("img", "#ratings circle", "#cross-table td", "#matches a")
        ]
        assert counts == [0, 7, 49, 4]
        assert page.evaluate("document.documentElement.scrollWidth") == 400
        assert page.locator("#standings").bounding_box()["width"] < 400
        links = [each.get_attribute("href") for each in page.locator("a").all()]
        page.locator("#matches a").last.click()
        page.get_by_text("Valid").first.wait_for()
        assert "viewer.html#/match-00004" in page.url
    assert all((finished / "out" / link.partition("#")[0]).is_file() for link in links)


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("standings.json", '"played": 2', '"played": 3', "standings[0].played is 3, but the logs give 2"),
        ("standings.csv", "\n1,", "\n2,", "The rank of"),
        ("standings.csv", '"active"', '"withdrawn"', "The status of"),
        ("standings.csv", '"active",', '"active",9', "The tiebreak_buchholz of"),
        ("tournament.jsonl", '"rounds":2', '"rounds":3', "after it was hashed"),
        ("tournament.jsonl", '"ranks":[', '"ranks":[1,', "after it was hashed"),
        ("tournament.jsonl", '{"seed":', "{", "not valid JSON"),
        ("logs/match-00002.jsonl", "pick", "peck", "after it was hashed"),
    ],
)
def test_verify_finds_an_edit(folder, file, old, new, words):
    edit(folder / "out" / file, old, new)
    (problem,) = problems(folder)
    assert (problem.startswith(file), words in problem) == (True, True), problem


def test_verify_finds_a_missing_log_a_swapped_log_and_another_hosts_key(folder):
    assert "does not name the host key" in problems(folder, "0" * 64)[0]
    (folder / "out/logs/match-00001.jsonl").replace(folder / "out/logs/match-00002.jsonl")
    missing, swapped = tournament(folder, "verify", "out", code=1)["problems"]
    assert ("No such file" in missing["message"], "another match" in swapped["message"]) == (True, True)


def test_verify_finds_a_log_that_is_not_the_tournaments(folder):
    for name in ("logs/match-00005.jsonl", "logs/._match-00001.jsonl", "final.JSONL"):
        shutil.copy(folder / "out/logs/match-00001.jsonl", folder / "out" / name)
    assert [each.partition(":")[0] for each in problems(folder)] == ["final.JSONL", "logs/match-00005.jsonl"]


def other_tables(event):
    return replace(event, tables=event.tables[::-1]) if isinstance(event, events.RoundPaired) else event


def other_last_result(event):
    if isinstance(event, events.MatchEnded) and event.match == 4:
        return replace(event, outcome=replace(event.outcome, scores=(99, *event.outcome.scores[1:])))
    return event


def invented_forfeit(event):
    last = isinstance(event, events.MatchEnded) and event.match == 4
    return replace(event, forfeits=(events.Forfeit(0, "hung"),)) if last else event


@pytest.mark.parametrize(
    ("forge", "words"),
    [(other_tables, "not what the plan"), (other_last_result, "outcome"), (invented_forfeit, "forfeits")],
)
def test_verify_catches_the_host_itself_signing_a_lie(folder, forge, words):
    rewrite_log(folder, forge)
    assert words in problems(folder)[0]


def test_results_still_verify_after_windows_has_saved_them(folder):
    for path in (folder / "out").rglob("*.*"):
        path.write_bytes(path.read_text("utf-8-sig").replace("\n", "\r\n").encode("utf-16"))
    assert problems(folder) == []


def test_standings_still_verify_with_their_accents_decomposed(folder):
    edit(folder / "out/standings.json", r"Zo\u00eb", r"Zoe\u0308")
    edit(folder / "out/standings.csv", "Zo\u00eb", "Zoe\u0308")
    assert problems(folder) == []


def test_rulings_after_the_end_are_recounted_from_the_log(folder):
    winner = tournament(folder, "status", env=os.environ | {"GNOMES_DB": "event.db"})["standings"][0]["name"]
    before = json.loads((folder / "out/standings.json").read_text())["matches"][0]
    tournament(folder, "disqualify", "event.toml", winner, "--reason", "<b>peeked</b>")
    tournament(folder, "amend", "event.toml", "--match", 1, "--scores", "1,2", 3, 4, "--reason", "miscount")
    summary = tournament(folder, "run", "event.toml", "--out", "out")
    assert (summary["standings"][-1]["name"], summary["matches"][0]["scores"]) == (winner, [1, 2, 3, 4])
    assert tournament(folder, "verify", "out")["standings"] == summary["standings"]
    amendment = summary["rulings"][-1]
    assert (amendment["seq"], summary["seq"]) == (13, 13)
    assert amendment["change"].startswith(f"{before['names'][0]}: score from {before['scores'][0]} to 1; ")
    assert "stand at entry 13 " in (folder / "out/index.html").read_text()
    assert "<b>peeked" not in (folder / "out/index.html").read_text()


def test_another_tournaments_results_are_not_overwritten(folder):
    edit(folder / "event.toml", "rounds = 2", "rounds = 1")
    assert "another tournament" in tournament(folder, "run", "event.toml", "--out", "out", code=2)
    assert problems(folder) == []


def test_rulings_reach_a_run_in_progress_and_a_changed_file_does_not_resume_it(tmp_path):
    write(tmp_path, KEYS, {"far": None} | field(3))
    with in_background(tmp_path, "tournament", "run", "event.toml") as run:
        eventually(lambda: run.stderr.readline().startswith("Round"))
        address = (tmp_path / "event.db.address").read_text()
        tournament(tmp_path, "pause", "event.toml", "--reason", "lunch")
        tournament(tmp_path, "withdraw", "event.toml", "far", "--reason", "ill")
        eventually(lambda: tournament(tmp_path, "status", "event.toml")["matches_played"])
    edit(tmp_path / "event.toml", "rounds = 2", "rounds = 3")
    assert "has changed since" in tournament(tmp_path, "run", "event.toml", code=2)
    edit(tmp_path / "event.toml", "rounds = 3", "rounds = 2")
    with in_background(tmp_path, "tournament", "run", "event.toml", "--json") as run:
        # It is resumed only now, or it could finish before the run has said where entrants connect.
        line = next(line for line in run.stderr if line.startswith("Remote entrants"))
        tournament(tmp_path, "resume", "event.toml", "--reason", "fed")
        summary = json.loads(run.communicate(timeout=60)[0])
    assert f"connect to {address}." in line
    assert [each["kind"] for each in summary["rulings"]] == ["paused", "withdrawn", "resumed"]
    assert [len(each["names"]) for each in summary["matches"]] == [4, 3]


def test_a_run_killed_again_and_again_plays_and_counts_each_pairing_once(tmp_path):
    write(tmp_path, KEYS + "concurrency = 1\n", NAMES | field(3))
    for delay in (0, 0.02, 0.05):
        with in_background(tmp_path, "tournament", "run", "event.toml", "--out", "out") as run:
            eventually(lambda run=run: run.stderr.readline().startswith("event:"))
            time.sleep(delay)
    summary = tournament(tmp_path, "run", "event.toml", "--out", "out")
    assert [each["played"] for each in summary["standings"]] == [2] * 7
    with closing(sqlite3.connect(tmp_path / "event.db")) as db:
        assert db.execute("SELECT count(*) FROM matches").fetchone() == (4,)
    assert problems(tmp_path) == []


def test_of_two_absent_seats_neither_wins_though_the_game_ends_at_the_first_forfeit(tmp_path):
    write(tmp_path, 'game = "wars"\nformat = "knockout"\njoin_timeout = 0.1\n', {"a": None, "b": None})
    summary = tournament(tmp_path, "run", "event.toml", "--out", "out")
    assert [(each["points"], each["forfeits"]) for each in summary["standings"]] == [(0, 1)] * 2
    assert problems(tmp_path) == []


def test_a_gauntlets_page_has_points_per_match(tmp_path):
    write(tmp_path, f'{SHORT}format = "gauntlet"\n', field(2))
    first = tournament(tmp_path, "run", "event.toml", "--out", "out")["standings"][0]
    page, mean = (tmp_path / "out/index.html").read_text(), number(first["points"] / first["played"])
    assert "<th>Points per match</th><th>Points</th>" in page
    assert f"<td>{mean}</td><td>{number(first['points'])}</td>" in page


def test_an_axis_takes_longer_steps_over_a_wide_range():
    assert list(axis_ticks(0, 0)) == [0, 5]
    assert list(axis_ticks(-4.8, 60.6)) == [-10, 0, 10, 20, 30, 40, 50, 60, 70]


def test_a_scenario_file_is_found_beside_the_tournament_file(tmp_path):
    (inner := tmp_path / "inner").mkdir()
    (inner / "short.toml").write_text("deals = 2")
    write(inner, 'game = "sweet"\nformat = "knockout"\nscenario = "short.toml"\n', field(3))
    tournament(tmp_path, "run", "inner/event.toml", "--out", "out")
    assert '"deals":2' in (tmp_path / "out/logs/match-00001.jsonl").read_text()


# The docs run the others.
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("knockout", "<small>winner"),
        ("league", "own score as points"),
        ("round-robin", "Head-To-Head is how"),
    ],
)
def test_an_example_plays_what_was_estimated(tmp_path, name, words):
    file = EXAMPLES / f"tournaments/{name}.toml"
    summary = tournament(tmp_path, "run", file, "--out", "out")
    assert summary["matches_played"] == estimates.matches(read_source(str(file)).definition.plan)
    page, played = (tmp_path / "out/index.html").read_text(), summary["matches_played"]
    assert page.count('"viewer.html#') == len(list((tmp_path / "out/replays").iterdir())) == played
    assert words in page
    tournament(tmp_path, "run", file, "--out", "out", "--replays", "1")
    page = (tmp_path / "out/index.html").read_text()
    assert (page.count('"viewer.html#'), page.count('"logs/match-')) == (1, played - 1)
    assert problems(tmp_path) == []
