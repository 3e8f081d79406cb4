"""Tests what the viewer's verdict rests on, and how it is worded."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import gnome_core as gnomes
from gnome_core.log.lifecycle import Abort, Forfeit
from gnome_core.log.records import HOST
from tests.core.audit.hosts import Hosted
from tests.play import finished
from tests.servers import ServerProcess, Table, gnomes_command
from tests.web import browser as web
from tests.web.browser import button, region

DISPUTES = Path(__file__).parents[2] / "examples/disputes"
RECEIPTS = Path(__file__).parents[1] / "logs/receipts"
TEXT = {path.stem: path.read_text() for path in [*DISPUTES.iterdir(), *RECEIPTS.iterdir()]}


@pytest.fixture
def page(visit, served):
    page = visit(f"{served.web_url}/#/log")
    page.locator(".drop").wait_for()
    return page


def drop(page, *names):
    """Drops sample files, and waits until they are listed."""
    web.drop(page, **{name: TEXT[name] for name in names})
    for name in names:
        button(page, "Remove The host's key" if name == "host-key" else f"Remove {name}").wait_for()
    return region(page, "Verdict")


def test_evidence_adds_up_until_it_is_removed(page):
    drop(page, "cy-receipts", "host-key")
    verdict = drop(page, "rewritten")
    expect(verdict).to_contain_text(re.compile("Invalid.*another history.*The host is to blame"))
    drop(page, "seat-0.receipts", "rewritten")
    expect(verdict).to_contain_text("Invalid")
    expect(page.get_by_role("list", name="Files in use").get_by_role("listitem")).to_have_count(4)
    web.drop(page, other="ab" * 32)
    expect(page.get_by_role("alert")).to_contain_text("another key than the one in use")
    button(page, "Remove seat-0.receipts").click()
    button(page, "Remove cy-receipts").click()
    expect(verdict).to_contain_text(re.compile("Valid.*the one that was expected"))


def test_a_second_log_of_the_match_is_held_against_the_first(page):
    expect(drop(page, "ending-a")).to_contain_text(re.compile("Valid.*No key was given"))
    verdict = drop(page, "ending-b")
    expect(verdict).to_contain_text(re.compile("Invalid.*two histories"))
    web.drop(page, another=finished("sweet").export().decode())
    expect(verdict).to_contain_text(re.compile("Valid.*not a log of this match"))
    button(page, "Judge ending-a").click()
    expect(verdict).to_contain_text("two histories")


def test_a_damaged_file_is_refused_beside_a_log_and_a_key_may_be_utf_16(page):
    damaged = TEXT["cy-receipts"].replace('"seq"', '"sec"')
    web.drop(page, damaged=damaged, rewritten=TEXT["rewritten"])
    expect(page.get_by_role("alert")).to_contain_text(
        "damaged: It cannot be read as a log, receipts or a key"
    )
    verdict = drop(page, "rewritten")
    web.drop(page, note="Hello")
    expect(page.get_by_role("alert")).to_contain_text("note: It cannot be read")
    web.give(page, "Add receipts, the host's key or another log", TEXT["host-key"].encode("utf-16"))
    expect(verdict).to_contain_text(re.compile("Valid.*the one that was expected"))


def test_an_unfinished_log_that_the_host_signed_says_so(page):
    web.drop(page, log=Hosted("sweet").log.decode())
    expect(region(page, "Verdict")).to_contain_text(
        re.compile("Unfinished.*signed as ended.*No key was given")
    )


def test_the_intact_receipts_of_a_file_with_half_a_line_count(page):
    report = gnomes.verify(TEXT["match"], TEXT["cut-short.receipts"])
    expect(drop(page, "cut-short.receipts", "match").get_by_role("note")).to_have_text(list(report.warnings))
    assert report.warnings


def test_a_browser_keeps_the_ending_and_holds_its_receipts_against_a_dropped_log(seated, client):
    page, created = seated("sweet", bots=["", "passive", "passive"])
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_text("This match", exact=True).click()
    button(page, "Resign").click()
    page.get_by_role("link", name="Replay and check").wait_for()
    saved = json.loads(page.evaluate("id => localStorage[`gnomes/match/${id}`]", created.match_id))
    *lines, closing = client.export_log(created.match_id).decode().splitlines(keepends=True)
    assert saved["receipts"][-1]["endSignature"] == json.loads(closing)["signature"]
    page.get_by_role("link", name="Check a log").click()
    page.locator(".drop").wait_for()
    web.drop(page, cut="".join([*lines[:4], closing]))
    verdict = region(page, "Verdict")
    expect(verdict).to_contain_text(re.compile("Invalid.*cut off.*does not show who is to blame"))
    expect(button(page, "Go to the first fault")).to_have_count(0)
    button(page, "Remove This browser's receipts").click()
    expect(verdict).to_contain_text(gnomes.verify("".join([*lines[:4], closing])).missing)
    expect(verdict).to_contain_text("Unfinished")


def test_a_fault_is_told_with_its_rule_and_without_a_path(page):
    rule = gnomes.verify(TEXT["illegal-move"]).fault.rule
    expect(drop(page, "illegal-move").locator(".rule")).to_contain_text(re.compile(rf"^{rule} .{{40}}"))
    button(page, "Remove illegal-move").click()
    fault = gnomes.verify(TEXT["rigged-dice"]).fault
    verdict = drop(page, "rigged-dice")
    expect(verdict).to_contain_text(fault.message)
    expect(verdict).not_to_contain_text(fault.path)


def test_a_check_that_was_stopped_offers_no_jump(page):
    web.drop(page, log=TEXT["honest"].rsplit("\n", 2)[0])
    expect(region(page, "Verdict")).to_contain_text("Cannot be checked")
    expect(button(page, "Go to the first fault")).to_have_count(0)


def test_interventions_and_warnings_stand_beside_the_verdict(page):
    match = Hosted("sweet", keyed=(), clock=None, names=("Ada", "Bo", "Cy"))
    log = match.do(HOST, Forfeit(1, "<b>out of time")).do(HOST, Abort("Rain")).log
    web.drop(page, log=log.decode())
    verdict = region(page, "Verdict")
    expect(verdict).to_contain_text("Valid, but decided by the host")
    expect(verdict.get_by_role("list", name="Interventions").get_by_role("listitem")).to_have_text(
        ["Entry 4 The host forfeited Bo: <b>out of time", "Entry 5 The host aborted the match: Rain"]
    )
    expect(verdict.get_by_role("note")).to_have_text([gnomes.verify(log).warnings[0]])
    button(page, "Entry 4").click()
    expect(page.locator(".stage")).to_have_attribute("data-seq", "4")


def test_no_hand_is_shown_while_another_seats_view_loads(visit, served):
    page = visit(f"{served.web_url}/#/log?at=20&seat=0")
    web.give(page, "Log", finished("sweet").export())
    hand, held = page.locator(".near .hand .card").first, []
    expect(hand).to_be_visible()
    page.route("**/ReplayMatch", lambda route: held.append(route))
    with page.expect_request("**/ReplayMatch"):
        page.get_by_label("Eyes of").select_option("1")
    expect(hand).to_be_hidden()
    expect(page.get_by_label("Eyes of")).to_be_visible()
    held[0].continue_()
    expect(hand).to_be_visible()


def test_six_people_who_open_one_link_together_all_get_it(visit, tmp_path):
    with ServerProcess(tmp_path, web=True) as server, server.client() as client:
        table = Table(client)
        table.finish()
        pages, held = [visit(server.web_url) for _ in range(6)], []
        for page in pages:
            page.route("**/VerifyLog", lambda route: held.append(route), times=1)
            with page.expect_request("**/VerifyLog"):
                page.goto(f"{server.web_url}/#/replay/{table.seats[0].ticket.match_id}")
        page.locator(".loading").wait_for()
        assert len(held) == 6
        for route in held:
            route.continue_()
        for page in pages:
            expect(region(page, "Verdict")).to_contain_text("Valid")


def test_the_offline_page_is_judged_with_receipts_and_a_key(visit, tmp_path):
    flags = ["--receipts", DISPUTES / "cy-receipts.jsonl", "--host-key", TEXT["host-key"].strip()]
    ran = gnomes_command("replay", DISPUTES / "rewritten.jsonl", "--html", tmp_path / "a.html", *flags)
    verdict = region(visit(ran.stdout.strip()), "Verdict")
    expect(verdict).to_contain_text(re.compile("Invalid.*another history.*The host is to blame"))
