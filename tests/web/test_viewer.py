"""Tests the dispute viewer, both served and offline."""

import gzip
import re
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect

import gnome_core as gnomes
from gnome_server.wire.offline_viewer import viewer_html, write_viewers
from tests.play import finished, play_on
from tests.servers import gnomes_command
from tests.web import browser as web
from tests.web.browser import button, give, region

DISPUTES = Path(__file__).parents[2] / "examples" / "disputes"
NAMES = ("</script><!--offline-->", "Bramble", "Clover")
MATCH = play_on(gnomes.new_match("sweet", seed="viewer", options={"deals": 1}, names=NAMES), "greedy")


def tampered(seq):
    lines = MATCH.export().splitlines(keepends=True)
    lines[seq] = lines[seq].replace(b'"by":', b'"by":1', 1)
    return b"".join(lines)


def expect_hand(page, seq, seat):
    expect(page.locator(".stage")).to_have_attribute("data-seq", str(seq))
    expect(page.locator(".near .hand .card")).to_have_text(
        [re.compile(" · ".join(str(card).split("-")[1:])) for card in MATCH.at(seq).view(seat).hand]
    )


@pytest.fixture(params=["served", "offline"])
def open_log(request, visit, served, tmp_path):
    def open_log(log, query=""):
        if request.param == "offline":
            (tmp_path / "a.html").write_bytes(viewer_html(log).encode())
            return visit(f"{(tmp_path / 'a.html').as_uri()}#/{query}")
        page = visit(f"{served.web_url}/#/log{query}")
        give(page, "Log", log)
        return page

    return open_log


def test_any_entry_is_shown_as_any_seat_saw_it(open_log):
    page = open_log(b"\xef\xbb\xbf" + MATCH.export().replace(b"\n", b"\r\n"), "?at=20&seat=2")
    expect(region(page, "Verdict")).to_contain_text("Valid")
    expect_hand(page, 20, 2)
    page.get_by_label("Timeline").press("ArrowRight")
    page.get_by_label("Eyes of").select_option(NAMES[0])
    expect_hand(page, 21, 0)
    expect(page).to_have_url(re.compile(r"\?at=21&seat=0$"))
    expect(page.get_by_role("log")).to_contain_text(MATCH.at(21).narrate(0)[-1])
    page.get_by_label("Eyes of").select_option("a spectator")
    expect(page.locator(".near .hand")).to_have_count(0)
    button(page, "Play").click()
    expect(page.locator(".stage")).not_to_have_attribute("data-seq", "21")


def test_a_faulty_log_is_shown_up_to_its_first_fault(open_log):
    page = open_log(tampered(15), "?at=3")
    expect(region(page, "Verdict")).to_contain_text(re.compile("Invalid.*Entry 15"))
    button(page, "Go to the first fault").click()
    expect(page.locator(".stage")).to_have_attribute("data-seq", "14")
    expect(page.get_by_role("alert")).to_contain_text("Entry 15 comes next")


def test_a_file_that_is_no_log_gets_a_verdict_too(open_log):
    expect(region(open_log(b"Dear diary"), "Verdict")).to_contain_text("Cannot be checked")


def test_a_dropped_log_is_checked_against_receipts_and_a_key(visit, served):
    page = visit(f"{served.web_url}/#/log")
    give(page, "Your receipts, if you have any", b'{"seq": 1}')
    expect(page.get_by_role("alert")).to_contain_text("a.jsonl: Receipt 1")
    give(page, "Your receipts, if you have any", b"\xef\xbb\xbf\r\n")
    expect(page.get_by_role("alert")).to_contain_text("a.jsonl: It is empty")
    page.get_by_label("The host's key").fill("ab" * 32)
    web.drop(page, log=MATCH.export().decode())
    expect(region(page, "Verdict")).to_contain_text("does not name the host key")


def test_a_folder_of_logs_shares_one_page(visit, tmp_path):
    logs = {tmp_path / name: game for name, game in (("a #1.jsonl", "awakens"), ("A?#1.jsonl", "wars"))}
    for path, game in logs.items():
        path.write_bytes(finished(game).export())
    links = write_viewers(logs, tmp_path / "site")
    site = (tmp_path / "site").as_uri()
    page = visit(f"{site}/viewer.html#/absent", web.PHONE)
    expect(page.get_by_role("alert")).to_contain_text("replays/absent.js is missing")
    for path, drawing in zip(logs, ("Board", "Battlefield"), strict=True):
        page.goto(f"{site}/{links[path]}")
        expect(page.get_by_role("group", name=drawing)).to_be_visible()
        expect(page.locator(".stage")).to_have_attribute("data-seq", str(finished(logs[path]).seq))
        page.get_by_label("Timeline").press("Home")
        expect(page.locator(".stage")).to_have_attribute("data-seq", "1")
        assert web.fits(page)


def test_replay_writes_the_viewer_even_for_a_faulty_log(tmp_path):
    for log, code in ((MATCH.export(), 0), (tampered(15), 1)):
        (tmp_path / "a.jsonl").write_bytes(log)
        assert gnomes_command("replay", "a.jsonl", "--html", "a.html", cwd=tmp_path).returncode == code
        assert (tmp_path / "a.html").read_bytes() == viewer_html(log).encode()


def test_the_whole_page_is_under_250_kb_gzipped():
    assert len(gzip.compress((files("gnome_server") / "page" / "index.html").read_bytes())) < 250_000
