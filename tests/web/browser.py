"""Starts Chromium, and has helpers that use the page as a player would."""

import json
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from gnome_server.hosting.tokens import Tokens
from gnome_server.store.sqlite.schema import read_secrets
from tests.programs import program

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}
TIMEOUT_MS = 30_000
PRACTISED = {"click-guard": "off", "automatic-with-bots": "off"} | {
    f"learned/{game}": "yes" for game in ("sweet", "awakens", "wars")
}
"""The settings of a player who needs no introduction, never waits, and makes every move themselves."""

expect.set_options(timeout=TIMEOUT_MS)


@contextmanager
def chromium():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def visitor(browser, url, screen=LAPTOP, pace="instant", settings=PRACTISED):
    """Opens a page in a new browser profile. The test fails if the page throws or contacts another host."""
    motion = "reduce" if pace == "instant" else "no-preference"
    with browser.new_context(reduced_motion=motion, **screen) as context:
        context.set_default_timeout(TIMEOUT_MS)
        saved = {f"gnomes/{name}": value for name, value in {"pace": pace, **settings}.items()}
        context.add_init_script(f"if (location.host) Object.assign(localStorage, {json.dumps(saved)})")
        page, thrown, asked = context.new_page(), [], []
        page.on("pageerror", thrown.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and thrown.append(said.text))
        page.on("request", lambda request: asked.append(urlsplit(request.url)))
        page.goto(url)
        yield page
        assert not thrown
        assert {each.netloc for each in asked} <= {urlsplit(url).netloc, ""}
        assert not any(each.query for each in asked)


def invite_link(server, created, seat=0):
    return f"{server.web_url}/#/join/{created.match_id}/{created.invites[seat]}"


def take_seat(page, name="Ada"):
    page.get_by_label("Your name").fill(name)
    button(page, "Take my seat").click()


def sit(page, ticket):
    """Hands the page a seat that a Python client took without a signing key."""
    names = {"matchId": "match_id", "hostKey": "host_key", "seat": "seat", "token": "token"}
    held = {"tickets": [{name: getattr(ticket, field) for name, field in names.items()}]}
    page.evaluate(
        "([id, held]) => { localStorage[`gnomes/match/${id}`] = held; location.hash = `/match/${id}` }",
        [ticket.match_id, json.dumps(held)],
    )
    page.locator(".stage").wait_for()


def operator(server):
    return Tokens(read_secrets(server.db).token_key).operator


def button(within, name):
    return within.get_by_role("button", name=name, exact=isinstance(name, str))


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def give(page, label, content):
    file = {"name": "a.jsonl", "mimeType": "text/plain", "buffer": content}
    page.get_by_label(label, exact=True).set_input_files(file)


def drop(page, **files):
    """Drops files, given as texts by name, on the page's heading, which is far from any field."""
    page.locator("header.top").evaluate(
        """(place, files) => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
            place.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        files,
    )


def focused(page):
    return page.locator(":focus")


def your_move(page):
    return page.locator("[data-prompt]")


def prompts(page):
    """Yields the bar of each prompt in turn, until the match is over. The caller must answer each."""
    answered = 0
    while True:
        bar = page.locator(f".actions.over, [data-prompt]:not([data-prompt='{answered}'])")
        if not (answered := bar.get_attribute("data-prompt")):
            return
        yield bar


def usable_cards(page):
    return page.locator(".hand button.usable")


def answer_sweet(page, bar):
    """Selects cards until they make a move, and then presses the first button."""
    while usable_cards(page).count() and not bar.locator(".offer").count():
        usable_cards(page).first.click()
    bar.get_by_role("button").first.click()


def answer_awakens(page, bar):
    if usable_cards(page).count():
        usable_cards(page).first.click()
        if (places := page.get_by_role("group", name="Board").get_by_role("button")).count():
            places.last.click()
            bar.locator(".primary").last.click()
            return
    bar.get_by_role("button").first.click()


def on_field(page, x, y):
    """Converts a point of the battlefield, given in inches, to screen coordinates."""
    return page.get_by_role("group", name="Battlefield").evaluate(
        "(svg, [x, y]) => { const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());"
        " return [at.x, at.y] }",
        [x * 100, y * -100],
    )


def drag(page, start, end):
    page.mouse.move(*on_field(page, *start))
    page.mouse.down()
    page.mouse.move(*on_field(page, *end), steps=3)
    page.mouse.up()


def measured(page):
    """Locates the draft's measurements, which appear once the server has previewed the newest draft."""
    return page.locator(".measures[aria-busy=false]")


def fits(page):
    """Returns True if the page does not scroll sideways."""
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
