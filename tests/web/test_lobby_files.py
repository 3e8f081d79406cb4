"""Chooses scenarios and armies in the lobby, and reads the rules of a match's own revision."""

import json

from playwright.sync_api import expect

from tests.web import browser as web
from tests.web.browser import button

ARMY = 'name = "Mine"\r\nunits = [{ name = "Few", figures = { rifleman = 2 } }]'


def header_of(page, client):
    page.locator(".stage").wait_for()
    return json.loads(client.get_match(page.url.rpartition("/")[2]).header)


def test_armies_are_chosen_by_name_or_brought_as_files(visit, served, client):
    page = visit(served.web_url, web.PHONE)
    page.get_by_role("button", name="Gnome Wars").tap()
    page.locator("[name=scenario]").select_option("pitched")
    expect(page.get_by_text("Any two armies deploy")).to_be_visible()
    page.locator("[name='army.1']").select_option("swiss")
    expect(page.get_by_text("riflemen and halberdiers")).to_be_visible()
    expect(page.locator("[name='army.0']")).to_have_value("russian")

    page.locator("[name='army.0']").select_option(label="from a file…")
    button(page, "Start the match").tap()
    expect(page.get_by_role("alert")).to_contain_text("Choose a file")
    web.give(page, "File: Army of seat 0", ARMY.replace("rifleman", "riflemen").encode())
    page.get_by_text("a.jsonl").wait_for()
    button(page, "Start the match").tap()
    expect(page.get_by_role("alert")).to_contain_text("rifleman")
    web.give(page, "File: Army of seat 0", ARMY.encode("utf-16"))
    expect(page.locator("[name='army.0.text']")).to_have_value(ARMY)
    assert web.fits(page)
    button(page, "Start the match").tap()
    options = header_of(page, client)["options"]
    assert [options["title"], *(army["name"] for army in options["armies"])] == [
        "Pitched battle",
        "Mine",
        "Swiss",
    ]


def test_a_scenario_is_brought_as_a_file(visit, served, client):
    page = visit(served.web_url)
    page.locator("[name=scenario]").select_option(label="from a file…")
    web.give(page, "File: Scenario", b"\xff\xd8\xff")
    expect(page.get_by_role("alert")).to_contain_text("is not text")
    web.give(page, "File: Scenario", b"\xef\xbb\xbfdeals = 7")
    page.locator(".picker", has_text="a.jsonl").wait_for()
    button(page, "Start the match").click()
    assert header_of(page, client)["options"]["deals"] == 7


def test_a_match_quotes_the_rules_of_its_own_revision(seated):
    page, _ = seated("wars", rules=1, bots=["", "passive"])
    page.get_by_text("Rules", exact=True).click()
    expect(page.locator(".rule").last).to_contain_text("W50")
    expect(page.locator(".rule", has_text="command_range")).to_have_count(0)
