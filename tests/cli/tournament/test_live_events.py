"""Events that change as they run: a ladder that leads to a final, and a club's evening."""

import asyncio
import json
import os
import pty
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from gnome_cli.tournament.definition_file import read_source
from gnome_cli.tournament.launch import Launch, program_hash
from gnome_client import AsyncClient, attend, take_seat
from gnome_core.tournament import stages
from tests.cli.tournament.hosts import EXAMPLES, SHORT, field, in_background, write
from tests.release.running import printed, run, scratch_folder
from tests.server.endpoints import fetch
from tests.servers import GNOMES, eventually, gnomes_command

PYTHON = [sys.executable, "-S"]
SWISS = f'{SHORT}format = "swiss"\nrounds = 2\nentrants = "club.csv"\n'
FINAL = f'{SHORT}format = "knockout"\nentrants_from = {{ results = "groups", top = 3 }}\n'


def host(action, *arguments):
    return printed(f"tournament {action}", *arguments)[0]


def refusal(capsys, *arguments):
    assert run("tournament", *arguments)[0] == 2
    return capsys.readouterr().err


def add_program(folder):
    """The program writes down which folder each match was played from."""
    Path(folder).mkdir()
    note = f"open('../{folder}.played', 'a').write('.')\n"
    Path(folder, "bot.py").write_text(note + (EXAMPLES / "bots/first.py").read_text())


def has_played(folder):
    return lambda: Path(f"{folder}.played").exists()


@pytest.fixture
def here():
    with scratch_folder() as folder:
        yield folder


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    """A ladder that gains a program and a new version of it, is killed, and is resumed after an edit."""
    with scratch_folder() as folder:
        Path("roster.csv").write_text("Name;Bot\nHouse;passive\nGuest;passive\n")
        Path("ladder.toml").write_text(f'{SHORT}format = "ladder"\nentrants = "roster.csv"\nconcurrency = 1')
        with in_background(folder, "tournament", "run", "ladder.toml") as running:
            assert any("finish" in line for line in running.stderr)
            assert "Another `run`" in gnomes_command("tournament", "run", "ladder.toml", cwd=folder).stderr
            for version in ("one", "two"):
                add_program(version)
                host("enter", "ladder.toml", "Ada", "--folder", version, "--", *PYTHON, "bot.py")
                eventually(has_played(version))
        Path("two/weights.txt").write_text("new")
        with in_background(folder, "tournament", "run", "ladder.toml", "--out", "groups") as running:
            assert any("Ada now plays as version 3" in line for line in running.stderr)
            eventually(lambda: host("status", "ladder.toml")["versions"][-1]["history"])
            host("replay", "ladder.toml", "--match", 1, "--reason", "power cut")
            host("finish", "ladder.toml")
            assert running.wait(60) == 0
        return shutil.copytree(folder, tmp_path_factory.mktemp("ladder"), dirs_exist_ok=True)


def test_a_ladder_takes_programs_and_versions_survives_a_kill_and_recounts(ladder):
    results = json.loads((ladder / "groups/standings.json").read_bytes())
    assert host("verify", ladder / "groups")["verdict"] == "valid"
    assert not any(match["forfeits"] for match in results["matches"])
    assert len({each["hash"] for each in results["versions"] if each["name"] == "Ada"}) == 3
    played = [each.get("versions", [1] * 3)[each["names"].index("Ada")] for each in results["matches"]]
    assert (played, set(played)) == (sorted(played), {1, 2, 3})
    assert played.count(1) == len((ladder / "one.played").read_text())
    assert results["matches"][0]["status"] == "replayed"
    ada = next(each for each in results["standings"] if each["name"] == "Ada")
    assert results["versions"][-1]["history"][-1]["rating"] == ada["rating"]
    lines = re.findall(
        r'<polyline class="c\d( earlier)?" points="(.*?)"><title>(.*?)<',
        (ladder / "groups/index.html").read_text(),
    )
    assert [title for earlier, _, title in lines if not earlier] == [
        "House, version 1",
        "Guest, version 1",
        "Ada, version 3",
    ]
    assert all(0 <= float(each) <= 100 for _, points, _ in lines for each in re.split("[ ,]", points))


def test_a_final_is_seeded_with_the_latest_versions_and_verify_checks_the_link(ladder, here):
    shutil.copytree(ladder, here, dirs_exist_ok=True)
    Path("final.toml").write_text(FINAL)
    Path("two.played").unlink()
    final, groups = host("run", "final.toml", "--out", "final"), host("verify", "groups")
    found = host("verify", "final", "--earlier", "groups")
    assert (found["verdict"], found["warnings"], has_played("two")()) == ("valid", [], True)
    assert final["entrants_from"]["seq"] == groups["seq"]
    (problem,) = host("verify", "final", "--earlier", "final")["problems"]
    assert Path(problem["file"]) == Path("final/tournament.jsonl")
    shutil.copy("final/tournament.jsonl", "final/earlier.jsonl")
    assert "not the finished log" in host("verify", "final")["problems"][0]["message"]


def test_a_final_keeps_its_entrants_after_a_ruling_in_the_earlier_stage(ladder, here, capsys):
    shutil.copytree(ladder, here, dirs_exist_ok=True)
    Path("final.toml").write_text(FINAL)
    first = host("run", "final.toml", "--out", "final")
    assert 'href="earlier.jsonl"' in Path("final/index.html").read_text()
    host("disqualify", "ladder.toml", "House", "--reason", "copied")
    host("run", "ladder.toml", "--out", "groups")
    capsys.readouterr()
    assert host("run", "final.toml", "--out", "final")["tournament_id"] == first["tournament_id"]
    assert "keeps the entrants that it began with" in capsys.readouterr().err
    found = host("verify", "final", "--earlier", "groups")
    assert (found["verdict"], "changed its leaders" in str(found["warnings"])) == ("valid", True)
    Path("final.toml").write_text(f'name = "again"\n{FINAL}')
    assert "only 2 entrants are left" in host("check", "final.toml")["message"]


def test_a_final_that_was_seeded_in_another_order_is_invalid(ladder, here, monkeypatch):
    shutil.copytree(ladder, here, dirs_exist_ok=True)
    Path("final.toml").write_text(FINAL)
    with monkeypatch.context() as dishonest:
        dishonest.setattr(stages, "qualifiers", lambda state, true=stages.qualifiers: true(state)[::-1])
        host("run", "final.toml", "--out", "final")
    assert "not this tournament's entrants" in host("verify", "final")["problems"][0]["message"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("top = 3", "top = 4", "only 3 entrants are left"),
        ('"groups"', '"group"', "Run that stage with --out first"),
        ("", "", 'the command of "Ada" is not known here'),
    ],
)
def test_a_final_that_cannot_be_seeded_says_why(ladder, here, old, new, words):
    shutil.copytree(ladder / "groups", "groups")
    Path("final.toml").write_text(FINAL.replace(old, new))
    assert words in host("check", "final.toml")["message"]


def test_a_late_entrant_is_named_as_it_was_typed(here):
    Path("club.toml").write_text(SWISS)
    Path("club.csv").write_text("name,command\nMoss,sh\nFern,sh\nSage,sh\n")
    checked = read_source("club.toml").with_programs({"fern": Launch(("sh",)), "McReed": Launch(("sh",))})
    assert checked.origins.places == [f'entrant "{name}"' for name in ("Moss", "Fern", "Sage", "McReed")]


def test_a_mistake_in_a_roster_is_named_by_its_line(here):
    Path("club.toml").write_text(SWISS)
    Path("club.csv").write_text("name,bot\nMoss,greedy\n\nFern,greedy\nmoss,random\n")
    expected = 'club.csv, line 5, name: "moss" is already the name of club.csv, line 2.'
    assert host("check", "club.toml")["message"] == expected


def test_editing_the_file_never_changes_a_token_in_silence(here, capsys):
    Path("club.toml").write_text(SWISS)
    Path("club.csv").write_text(roster := "name,remote\nMoss,x\nFern,x\nSage,x\n")
    host("invite", "club.toml")
    Path("club.csv").write_text(roster + "Reed,x\n")
    first = host("invite", "club.toml")["tokens"]
    assert "and so has every token" in capsys.readouterr().err
    late = host("enter", "club.toml", "Late", "--remote")
    Path("club.csv").write_text(roster)
    assert host("invite", "club.toml")["tokens"] == [*first, {"name": "Late", "token": late["token"]}]
    assert "these are the tokens that it began with" in capsys.readouterr().err
    assert "exactly one of" in refusal(capsys, "enter", "club.toml", "Oak")
    assert "no file" in refusal(capsys, "enter", "club.toml", "Oak", "--", *PYTHON, "typo.py")
    assert "Only a ladder" in refusal(capsys, "finish", "club.toml")


def test_an_evening_with_a_late_arrival_and_a_drop_out(here):
    Path("club.toml").write_text(SWISS)
    Path("club.csv").write_text("name,person\nMoss,x\nFern,x\nSage,x\n")
    people = host("invite", "club.toml")["tokens"]

    async def play_evening(address):
        async def play(assignment):
            await (await take_seat(client, assignment)).play(lambda update: update.snapshot.prompt.default)

        async with asyncio.timeout(60), AsyncClient(address, receipts=False) as client:
            await asyncio.gather(*(attend(client, each["token"], play) for each in people))

    with in_background(here, "tournament", "run", "club.toml", "--out", "out") as running:
        assert any(people[-1]["link"] in line for line in running.stderr)
        people.append(host("enter", "club.toml", "Late", "--person"))
        page, id, token = re.fullmatch(r"(.+)/#/tournament/(\w+)\?token=(.+)", people[-1]["link"]).groups()
        assert (id in token, people[0]["link"].startswith(page), urlopen(page).status) == (True, True, 200)
        host("withdraw", "club.toml", people.pop(0)["name"], "--reason", "caught the last bus")
        asyncio.run(play_evening(Path("club.db.address").read_text()))
        assert running.wait(60) == 0
    found = {each["name"]: (each["played"], each["status"]) for each in host("verify", "out")["standings"]}
    assert (found["Late"], found["Fern"], found["Moss"]) == ((1, "active"), (2, "active"), (1, "withdrawn"))


def test_a_hash_covers_the_command_and_the_programs_own_files_and_nothing_else(here):
    add_program("own")
    own, loose = Launch(("python3", "bot.py"), "own"), Launch(("python3", "own/bot.py"))

    def changed_by(path):
        before = [program_hash(each, here) for each in (own, loose)]
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text("new")
        return [program_hash(each, here) != old for each, old in zip((own, loose), before, strict=True)]

    assert (changed_by("own/bot.py"), changed_by("own/lib/weights")) == ([True, True], [True, False])
    for path in ("own/__pycache__/bot.pyc", "own/.git/HEAD", "cup.db"):
        assert changed_by(path) == [False, False]
    assert program_hash(Launch(("python3", "bot.py", "--fast"), "own"), here) != program_hash(own, here)


def test_at_a_terminal_the_page_outlasts_an_event_with_people(tmp_path):
    write(tmp_path, f'{SHORT}format = "swiss"\nrounds = 1\njoin_timeout = 0.1\n', field(2))
    with (tmp_path / "event.toml").open("a") as file:
        file.write('[[entrants]]\nname = "Fern"\nperson = true\n')
    ours, theirs = pty.openpty()
    command = [*GNOMES, "tournament", "run", "event.toml", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=theirs) as run:
        os.close(theirs)
        try:
            said = b""
            while b"Ctrl-C stops it" not in said:
                said += os.read(ours, 4096)
            assert fetch(re.search(rb"page is at (\S+)", said)[1].decode()).status == 200
            run.terminate()
            assert (json.load(run.stdout)["status"], run.wait(30)) == ("finished", 0)
        finally:
            run.kill()
            os.close(ours)
