"""Plays, watches and replays plug-in games, which the page shows as text."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests import plugins
from tests.cli.tournament.hosts import field, tournament, write
from tests.servers import ServerProcess, gnomes_command
from tests.web import browser as web
from tests.web.browser import button, region, your_move

# Its id is also a property of every JavaScript object, and it has one option of each kind.
VARIANT = """
import gnome_nim
from gnome_core import kit

class Options(gnome_nim.Options):
    fast: bool = True
    handicap: int = 0
    motto: str = "none"
    heaps: tuple[int, ...] = ()

class Variant(gnome_nim.Nim):
    id, title = "constructor", "Variant"
    schema = kit.Schema(Options, gnome_nim.Take, gnome_nim.Events, gnome_nim.Events, gnome_nim.State)

GAME = Variant()
"""


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    entry_points = {"nim": "gnome_nim:GAME", "constructor": "variant:GAME"}
    return plugins.install(tmp_path_factory.mktemp("site"), entry_points, variant=VARIANT)


@pytest.fixture(scope="module")
def server(tmp_path_factory, env):
    with ServerProcess(tmp_path_factory.mktemp("server"), web=True, env=env) as server:
        yield server


def match_id(page):
    return re.search(r"#/match/(\w+)", page.url)[1]


def expect_stones(page, count):
    expect(page.get_by_role("group", name="Text view")).to_contain_text(re.compile(rf"Stones: {count}\b"))


def expect_whole_replay(page, stones):
    expect(region(page, "Verdict")).to_contain_text("Valid")
    expect_stones(page, 0)
    page.get_by_label("Timeline").press("Home")
    page.get_by_label("Eyes of").select_option(index=1)
    expect_stones(page, stones)


@pytest.mark.parametrize("screen", [web.LAPTOP, web.PHONE], ids=["laptop", "phone"])
def test_nim_is_played_watched_and_replayed_as_text(visit, server, screen):
    page = visit(server.web_url, screen)
    button(page, re.compile("Nim with a die")).click()
    assert web.fits(page)
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Stones").fill("9")
    button(page, "Start the match").click()
    expect_stones(page, 9)
    expect(page).to_have_title(re.compile("^Your move · Nim with a die"))
    expect(button(your_move(page), "take 1")).to_be_in_viewport()
    expect(page.get_by_text("Rules", exact=True)).to_have_count(0)
    assert web.fits(page)

    spectator = visit(f"{page.url}?watch=1", screen)
    expect_stones(spectator, 9)
    expect(spectator.get_by_role("heading", name="Nim with a die")).to_be_visible()
    for bar in web.prompts(page):
        bar.get_by_role("button").last.click()
    expect(region(spectator, "Result")).to_contain_text("wins!")
    expect_stones(spectator, 0)

    page.get_by_role("link", name="Replay and check").click()
    expect_whole_replay(page, 9)


def test_the_form_sends_each_kind_of_simple_option(visit, server):
    page = visit(server.web_url)
    button(page, re.compile("Variant")).click()
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Fast").select_option("no")
    page.get_by_label("Handicap").fill("-2")
    page.get_by_label("Motto").fill("true")
    expect(page.get_by_label("Heaps")).to_have_count(0)
    button(page, "Start the match").click()
    expect_stones(page, 21)
    with server.client() as client:
        options = json.loads(client.get_match(match_id(page)).header)["options"]
    assert options == {"stones": 21, "fast": False, "handicap": -2, "motto": "true", "heaps": []}


def test_the_offline_viewers_have_the_text_view(visit, env, tmp_path):
    write(tmp_path, 'game = "nim"\nformat = "swiss"\nrounds = 1', field(2))
    tournament(tmp_path, "run", "event.toml", "--out", "out", env=env)
    gnomes_command(
        "replay", "out/logs/match-00001.jsonl", "--html", "a.html", cwd=tmp_path, env=env, check=True
    )
    for address in ("a.html", "out/viewer.html#/match-00001"):
        expect_whole_replay(visit(f"{tmp_path.as_uri()}/{address}"), 21)
