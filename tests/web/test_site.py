"""Uses the static site and the example page in Chromium, with no server of ours."""

import gzip
import shutil

import pytest
from playwright.sync_api import expect

import gnome_core as gnomes
from tests.polyglot.conftest import project, run  # noqa: F401
from tests.static_site import ROOT, shared_site, web_host
from tests.web import browser as web
from tests.web.browser import button, region, your_move

DISPUTES = ROOT / "examples/disputes"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return shared_site(tmp_path_factory)


@pytest.fixture(scope="module")
def url(site):
    with web_host(site) as url:
        yield url


def start(page, game, players=(), **options):
    page.get_by_role("link", name="Play", exact=True).click()
    page.get_by_role("group", name="Games").get_by_text(gnomes.find_game(game).title).click()
    for seat, player in enumerate(players):
        page.get_by_label(f"Seat {seat}").select_option(label=player)
    page.locator("form summary").click()
    for name, value in options.items():
        page.locator(f"[name='option.{name}']").fill(str(value))
    button(page, "Start the match").click()
    page.locator(".stage").wait_for()


def play_default(page):
    if not (field := page.get_by_label("Type a move")).is_visible():
        page.get_by_text("All moves").click()
    field.fill(field.get_attribute("placeholder"))
    field.press("Enter")


def checked_log(page):
    """Opens a finished match in the viewer, and returns its log once CPython has verified it too."""
    page.get_by_role("link", name="Replay and check").click()
    expect(region(page, "Verdict")).to_contain_text("Valid")
    region(page, "Verdict").locator("summary").last.click()
    with page.expect_download() as saving:
        button(page, "Save the log").click()
    log = saving.value.path().read_bytes()
    assert gnomes.verify(log).valid
    return gnomes.load(log)


def test_the_site_is_at_most_8_mb_gzipped(site):
    sizes = [len(gzip.compress(path.read_bytes(), 6)) for path in site.rglob("*") if path.is_file()]
    assert 1_000_000 < sum(sizes) <= 8_000_000


def test_each_game_is_played_to_its_end_against_bots(visit, url):
    page = visit(url)
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_label("Your name").wait_for()
    expect(page.get_by_label("Clock")).to_have_count(0)
    for game, options in {"sweet": {"deals": 1}, "awakens": {"rounds": 1}, "wars": {"turns": 1}}.items():
        start(page, game, **options)
        expect(page.get_by_label("Link for spectators")).to_have_count(0)
        for _ in web.prompts(page):
            play_default(page)
        assert checked_log(page).header.game == game
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.get_by_role("link", name="Replay")).to_have_count(3)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_hot_seat_match_survives_a_reload_and_is_shared_by_two_tabs(visit, url):
    page = visit(url)
    start(page, "awakens", ["Me", "A friend, on this screen"], rounds=1)
    handover = page.get_by_role("link", name="Take seat")
    your_move(page).or_(handover).wait_for()
    if handover.count():  # Either seat may be drawn to start.
        handover.click()
        your_move(page).wait_for()
    tabs = [page, page.context.new_page()]
    tabs[1].goto(page.url)
    number = your_move(page).get_attribute("data-prompt")
    expect(your_move(tabs[1])).to_have_attribute("data-prompt", number)

    # Both tabs answer the same prompt at the same moment.
    buttons = [button(tab, "Keep my hand and roll").element_handle() for tab in tabs]
    moment = page.evaluate("Date.now() + 500")
    for each in buttons:
        each.evaluate(
            "(button, moment) => void setTimeout(() => button.click(), moment - Date.now())", moment
        )
    for tab in tabs:
        expect(tab.locator(f"[data-prompt='{number}']")).to_have_count(0)
    story = page.get_by_role("log").inner_text()
    expect(tabs[1].get_by_role("log")).to_have_text(story, use_inner_text=True)

    page.reload()
    expect(page.get_by_role("log")).to_have_text(story, use_inner_text=True)
    while True:
        page.locator(f".actions.over, [data-prompt]:not([data-prompt='{number}'])").or_(handover).wait_for()
        if region(page, "Result").count():
            break
        if handover.count():
            handover.click()
        number = your_move(page).get_attribute("data-prompt")
        play_default(page)
    expect(region(tabs[1], "Result")).to_be_visible()
    assert {entry.by for entry in checked_log(page).entries(after=2)} == {0, 1}

    button(tabs[1], "Play again").click()
    expect(your_move(tabs[1]).or_(tabs[1].get_by_role("link", name="Take seat"))).to_be_visible()


def test_a_dropped_log_is_checked_in_full_even_where_storage_is_forbidden(visit, url, site):
    def read(name):
        return (DISPUTES / name).read_text()

    page = visit(url + "nothing", web.PHONE)
    script = (
        "indexedDB.open = () => { throw new Error('Forbidden') };" + (site / "runtime/host.js").read_text()
    )
    page.context.route("**/host.js", lambda route: route.fulfill(body=script, content_type="text/javascript"))
    page.goto(url)
    expect(page.get_by_role("alert")).to_contain_text("storage is full or turned off")
    page.get_by_role("link", name="Check a log").click()
    page.get_by_label("Log", exact=True).wait_for(state="attached")
    receipts, key = read("cy-receipts.jsonl"), read("host-key.txt")
    for name in ("illegal-move", "rigged-dice", "forged-move", "rewritten", "honest"):
        log = read(f"{name}.jsonl")
        web.drop(page, log=log, receipts=receipts, key=key)
        fault = gnomes.verify(log, receipts, key).fault
        expect(region(page, "Verdict")).to_contain_text(fault.message if fault else "Valid")
        assert web.fits(page)
        web.button(page, "Remove log").click()  # Otherwise it would be held against the next.


@pytest.mark.parametrize(
    ("file", "answer", "cause"),
    [
        ("host.js", {"status": 404}, "host.js did not load"),
        ("rules.zip", {"status": 404}, "rules.zip gave the status 404"),
        ("*.wasm", {"body": "<html>"}, "is damaged or cut short"),
    ],
)
def test_the_page_says_why_the_rules_did_not_load(visit, url, file, answer, cause):
    page = visit(url + "nothing")
    page.context.route(f"**/{file}", lambda route: route.fulfill(**answer))
    page.goto(url)
    expect(page.get_by_role("alert")).to_contain_text(cause)
    expect(button(page, "Try again")).to_be_visible()


def test_the_example_page_plays_a_match(visit, site, project):  # noqa: F811
    folder = shutil.copytree(ROOT / "examples/local-page", project / "local-page")
    shutil.copytree(site / "runtime", folder / "runtime")
    esbuild = ROOT / "clients/local/node_modules/.bin/esbuild"
    run(esbuild, "main.js", "--bundle", "--format=esm", "--outfile=bundle.js", cwd=folder)
    with web_host(folder) as url:
        page = visit(url)
        end, choice = page.get_by_role("heading", name="Final scores"), page.get_by_role("button").last
        while end.or_(choice).inner_text() and not end.count():
            choice.click()
        expect(page.get_by_role("listitem").last).to_contain_text("joins")
