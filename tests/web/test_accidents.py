"""Tests that no move, match or seat is lost by accident."""

import re

from playwright.sync_api import expect

from tests.servers import ServerProcess
from tests.web import browser as web
from tests.web.browser import button, region, your_move

GUARDED = web.PRACTISED | {"click-guard": "on"}
BOTS = ["", "passive", "passive"]
CLICK_EACH_NEW_PROMPT = """() => {
    const shown = () => document.querySelector("[data-prompt]");
    let last = shown().dataset.prompt;
    window.strayClicks = 0;
    new MutationObserver(() => {
        if (!shown() || shown().dataset.prompt === last) return;
        last = shown().dataset.prompt;
        // This timer is due before the guard's, so it fires first however slow the machine is.
        setTimeout(() => ([...shown().querySelectorAll("button")].at(-1).click(), strayClicks++), 200);
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


def answer_next_dialog(page, *, accept):
    page.once("dialog", lambda dialog: dialog.accept() if accept else dialog.dismiss())


def test_a_second_click_or_a_held_key_does_not_answer_the_next_prompt(seated):
    page, _ = seated("sweet", settings=GUARDED, seed="order", bots=BOTS)
    button(your_move(page), "fire").click()
    expect(your_move(page)).to_contain_text("Draw")
    page.evaluate(CLICK_EACH_NEW_PROMPT)
    button(your_move(page), "Draw").click()
    page.wait_for_function("() => strayClicks > 0")
    end = button(your_move(page), "End turn")
    expect(end).to_be_enabled()
    held = "new KeyboardEvent('keydown', { key: 'Enter', repeat: true, bubbles: true, cancelable: true })"
    assert not end.evaluate(f"button => button.dispatchEvent({held})")
    expect(page.get_by_role("log")).not_to_contain_text("Ada ends")
    end.click()
    expect(page.get_by_role("log")).to_contain_text("Ada ends")


def test_the_next_prompt_waits_for_the_receipt_of_the_last_move(seated):
    page, _ = seated("sweet", seed="order", bots=BOTS)
    held = []
    page.route("**/SubmitCommand", lambda route: held.append((route, route.fetch())), times=1)
    button(your_move(page), "fire").click()
    expect(region(page, "Status")).to_contain_text("Your move is waiting")
    expect(your_move(page)).to_have_count(0)
    route, response = held[0]
    route.fulfill(response=response)
    expect(button(your_move(page), "Draw")).to_be_enabled()


def test_in_an_outage_the_move_waits_the_controls_lock_and_the_clock_stops(visit, tmp_path):
    with ServerProcess(tmp_path, web=True) as server:
        with server.client() as client:
            created = client.create_match("sweet", seed="order", bots=BOTS, clock={"bank_ms": 600_000})
        page = visit(web.invite_link(server, created))
        web.take_seat(page)
        your_move(page).wait_for()
        server.kill()
        expect(page.get_by_text("Reconnecting…")).to_be_visible()
        button(your_move(page), "fire").click()
        expect(your_move(page)).to_contain_text("Your move is waiting")
        expect(button(your_move(page), "sea")).to_be_disabled()
        clock = page.get_by_role("timer").first
        stopped_at = clock.inner_text()
        page.wait_for_timeout(1300)
        assert clock.inner_text() == stopped_at
        server.start()
        expect(region(page, "Ada")).to_contain_text("fire")


def test_resigning_is_confirmed(seated):
    page, _ = seated("sweet", bots=BOTS)
    page.get_by_text("This match", exact=True).click()
    answer_next_dialog(page, accept=False)
    button(page, "Resign").click()
    button(your_move(page), "fire").click()
    expect(your_move(page)).to_contain_text("Draw")
    answer_next_dialog(page, accept=True)
    button(page, "Resign").click()
    expect(region(page, "Result")).to_be_visible()


def test_a_host_is_warned_off_an_invite_and_confirms_calling_the_match_off(visit, served):
    page = visit(served.web_url)
    page.get_by_label("Seat 1").select_option("A friend, by link")
    button(page, "Start the match").click()
    invite = page.get_by_label("Invite for seat 1").input_value()
    answer_next_dialog(page, accept=False)
    button(page, "Call it off").click()

    page.goto(invite)
    expect(page.get_by_text("You already have a seat in this match")).to_be_visible()
    page.get_by_role("link", name="Back to my own seat").click()
    answer_next_dialog(page, accept=True)
    button(page, "Call it off").click()
    button(page, "Start the match").wait_for()

    for link, reason in ((invite, "called off"), (invite[:-4], "not valid")):
        page.goto(link)
        expect(page.get_by_role("alert")).to_contain_text(reason)
        expect(page.get_by_label("Your name")).to_have_count(0)


def test_a_browser_that_cannot_keep_a_seat_says_so_and_the_seat_is_carried_to_another(visit, served, client):
    created = client.create_match("sweet", bots=BOTS)
    first = visit(served.web_url)
    first.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('The storage is full.') } }")
    first.goto(web.invite_link(served, created))
    expect(first.get_by_text("This browser cannot save your seat")).to_be_visible()
    web.take_seat(first)
    first.get_by_text("This match", exact=True).click()
    first.get_by_text("Carry my seat to another device").click()
    link = first.get_by_label("Link to my seat").input_value()

    second = visit(link[:-1], web.PHONE)
    expect(second.get_by_role("alert")).to_contain_text("incomplete")
    second.goto(link)
    button(your_move(second), "fire").tap()
    expect(second).to_have_url(re.compile(r"#/match/\w+\?seat=0$"))
    expect(region(first, "Ada")).to_contain_text("fire")


def test_a_second_click_on_back_does_not_end_the_turn(seated):
    options = 'colour_die = ["green"]\ndeck = [{ colour = "green", number = 1, count = 20 }]'
    page, _ = seated("awakens", settings=GUARDED, seed="board", bots=["", "passive"], scenario_text=options)
    button(page, "Keep my hand and roll").click()
    expect(your_move(page)).to_contain_text("Pick a card")
    web.usable_cards(page).first.click()
    button(page, "Road a2 to a3").click()
    is_locked = """async back => {
        const bar = back.closest("[data-prompt]");
        back.click();
        await new Promise(done => setTimeout(done));
        return [...bar.querySelectorAll("button")].find(each => each.textContent === "End turn").disabled;
    }"""
    assert button(page, "Back").evaluate(is_locked)
    expect(button(page, "End turn")).to_be_enabled()
