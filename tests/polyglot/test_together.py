"""Clients in three languages play one match, although none of them contains any game rules."""

import json
import random
import subprocess
from contextlib import ExitStack

import pytest

import gnome_core as gnomes
from tests import plugins
from tests.polyglot.conftest import PACKAGE
from tests.programs import program
from tests.servers import ServerProcess, eventually

# These options only save time. A game that is not named here is played with its defaults.
SHORT = {"sweet": "deals = 1"}


@pytest.fixture
def start():
    """Starts a client's process, and ends it with the test."""
    with ExitStack() as stack:

        def start(*command):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            process = stack.enter_context(subprocess.Popen(command, text=True, **pipes))
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def bots(project):
    program("grpc_tools_ruby_protoc")
    return {
        "TypeScript": ("node", project / "bot.mjs"),
        "Ruby": (program("ruby"), PACKAGE.parent / "ruby/bot.rb"),
    }


def output(process):
    stdout, stderr = process.communicate(timeout=200)
    assert process.returncode == 0, stderr
    return stdout, stderr


def tables(game):
    """Returns one match of all three languages or, in a game for two, two matches that cover them."""
    if 3 in gnomes.find_game(game).seat_counts:
        return [("Python", "TypeScript", "Ruby")]
    return [("TypeScript", "Ruby"), ("Ruby", "Python")]


@pytest.mark.parametrize(
    ("game", "languages"), [(game, each) for game in gnomes.GAME_IDS for each in tables(game)]
)
def test_the_clients_play_a_match_to_its_end_and_its_log_verifies(
    game, languages, served, client, bots, start
):
    created = client.create_match(game, len(languages), scenario_text=SHORT.get(game, ""))
    id, invites = created.match_id, dict(zip(languages, created.invites, strict=True))
    running = {
        name: start(*bots[name], served.address, id, invites[name]) for name in bots if name in invites
    }
    if "Python" in invites:
        seat = client.join(id, invites["Python"], "Python")
        seat.play(lambda update: random.choice(update.snapshot.prompt.choices))
    printed = {name: output(process)[0] for name, process in running.items()}

    report = gnomes.verify(client.export_log(id), receipts=printed["Ruby"])
    assert report.valid, report.fault
    assert (bool(report.outcome), report.warnings) == (True, ())
    assert [(each.name, each.signed > 0, each.unsigned) for each in report.seats] == [
        (name, True, 0) for name in languages
    ]
    # Besides its moves, Ruby has a receipt for its join and one for the ending.
    assert report.receipts_checked == report.seats[languages.index("Ruby")].signed + 2
    if "TypeScript" in printed:
        theirs = json.loads(printed["TypeScript"])
        assert (theirs["verdict"], theirs["signedBy"]) == ("intact", report.signed_by)
        assert theirs["signedMoves"] == sum(each.signed for each in report.seats)


def test_the_clients_play_on_after_the_server_is_killed(tmp_path, bots, start):
    with ServerProcess(tmp_path) as server, server.client() as client:
        created = client.create_match("sweet", 3, scenario_text=SHORT["sweet"])
        id, (mine, *invites) = created.match_id, created.invites
        running = [
            start(*bot, server.address, id, invite)
            for bot, invite in zip(bots.values(), invites, strict=True)
        ]
        seat = client.join(id, mine)
        seat.submit(eventually(lambda: (prompt := seat.snapshot().prompt).choices and prompt), "pick fire")
        eventually(lambda: seat.snapshot().seq >= 6)
        server.kill()
        server.start()
        assert seat.play(lambda update: update.snapshot.prompt.default).HasField("outcome")
        (_, states), (receipts, _) = map(output, running)
        assert states.split()[:2] == ["reconnecting", "connected"]
        assert gnomes.verify(client.export_log(id), receipts).valid


def test_the_clients_and_the_checker_handle_a_plug_in_game(tmp_path, bots, start):
    env = plugins.install_nim(tmp_path / "site")
    with ServerProcess(tmp_path, env=env) as server, server.client() as client:
        created = client.create_match("nim", scenario_text="stones = 30")
        running = [
            start(*bot, server.address, created.match_id, invite)
            for bot, invite in zip(bots.values(), created.invites, strict=True)
        ]
        (checked, _), _ = map(output, running)
        report = client.verify_log(client.export_log(created.match_id))
    assert (report.valid, [(each.signed > 0, each.unsigned) for each in report.seats]) == (
        True,
        [(True, 0)] * 2,
    )
    theirs = json.loads(checked)
    assert (theirs["verdict"], theirs["signedMoves"]) == ("intact", sum(each.signed for each in report.seats))


def test_the_ruby_bot_says_in_one_line_why_it_cannot_join(served, bots, start):
    ruby = start(*bots["Ruby"], served.address, "nowhere", "invite")
    _, stderr = ruby.communicate(timeout=60)
    assert (ruby.returncode, len(stderr.splitlines()), "no match" in stderr) == (1, 1, True)
