"""Tests that the page teaches a game, states its terms, and makes only the moves that it announces."""

import re

from playwright.sync_api import expect

from tests.servers import Table
from tests.web import browser as web
from tests.web.browser import button, your_move

NEWCOMER = {"click-guard": "off"}


def test_the_form_and_the_invite_state_the_terms(visit, served):
    page = visit(served.web_url)
    expect(page.get_by_text("Deals: 3").first).to_be_visible()
    expect(button(page, "Start the match")).to_be_in_viewport(ratio=1)
    page.get_by_label("Seats").select_option("4")
    page.get_by_label("Seat 1").select_option("A friend, by link")
    page.get_by_label("Clock").select_option("3 min + 2 s a move")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Teams").select_option("yes")
    stated = re.compile("Partners:.* against .*3 minutes for the match.*If your time runs out")
    expect(page.get_by_role("list", name="Terms")).to_contain_text(stated)
    button(page, "Start the match").click()
    page.goto(page.get_by_label("Invite for seat 1").input_value())
    button(page, "Take this seat as well").wait_for()
    expect(page.get_by_role("list", name="Terms")).to_contain_text(stated)
    expect(page.get_by_role("list", name="Terms")).to_contain_text(re.compile(r"Deals: \d+ How many deals"))


def test_the_guide_is_open_until_dismissed_and_a_selected_card_says_what_it_does(seated):
    page, _ = seated("sweet", settings=NEWCOMER, seed="order", bots=["", "passive", "passive"])
    how_to_win = page.locator(".guide").get_by_text("The highest total")
    expect(how_to_win).to_be_in_viewport()
    button(page, "Got it").click()
    page.reload()
    button(your_move(page), "fire").click()
    expect(how_to_win).to_be_hidden()
    web.usable_cards(page).first.click()
    expect(your_move(page)).to_contain_text("Blocks a")


def test_a_forced_move_is_played_against_bots_by_default(visit, served):
    page = visit(served.web_url, settings=NEWCOMER)
    button(page, re.compile("The Gnome Awakens")).click()
    page.get_by_text("Options", exact=True).click()
    blue_cards_and_a_green_die = (
        'colour_die = ["green"]\ndeck = [{ colour = "blue", number = 1, count = 20 }]'
    )
    page.get_by_label("Your own scenario or options").fill(blue_cards_and_a_green_die)
    page.get_by_label("Your name").fill("Ada")
    button(page, "Start the match").click()
    button(page, "Keep my hand and roll").click()
    expect(page.get_by_role("log")).to_contain_text("Ada ends")


def test_among_people_a_forced_move_is_played_only_when_asked_and_after_the_usual_thought(seated):
    options = 'colour_die = ["green"]\ndeck = [{ colour = "blue", number = 1, count = 20 }]'
    settings = NEWCOMER | {"thinking/play": "[1500]"}
    page, _ = seated("awakens", settings=settings, seed="board", bots=["", "passive"], scenario_text=options)
    button(page, "Keep my hand and roll").click()
    expect(your_move(page)).to_contain_text("You have no card to play")
    page.get_by_text("This match", exact=True).click()
    asked_at = page.evaluate("performance.now()")
    page.get_by_label("Play my only legal move for me").check()
    expect(page.get_by_role("log")).to_contain_text("Ada ends")
    assert page.evaluate("performance.now()") - asked_at >= 1200


def test_not_blocking_holds_for_the_rest_of_the_turn_and_no_longer(visit, served, client):
    table = Table(client, seed="block14")

    def play(*moves):
        for move in moves:
            table.move(lambda _, move=move: move)

    play("pick fire", "pick sea", "pick light", "draw")
    play("lay wild-gnome light-bow-dagger fire-bow-shield sea-bow-dagger", "pass", "block light-bow-dagger")
    play("keep light-bow-dagger", "lay joker fire-bow-shield fire-sword-shield fire-sword-dagger")
    play("pass", "pass", "end", "draw")
    play("lay wild-element sea-bow-shield forest-bow-dagger forest-bow-dagger", "pass")
    page = visit(served.web_url)
    web.sit(page, table.seats[0].ticket)
    button(page, "Do not block this turn").click()
    expect(page.get_by_text("You are not blocking this turn.")).to_be_visible()
    play("lay joker sea-bow-shield sea-sword-dagger sea-sword-dagger", "pass")
    expect(page.get_by_role("log").get_by_text("Player 0 does not block")).to_have_count(2)
    play("end", "draw", "lay element sea-bow-dagger sea-bow-dagger sea-sword-dagger")
    expect(button(your_move(page), "Let it stand")).to_be_visible()


def test_a_banner_says_that_moves_were_made_after_a_time_out(seated):
    page, _ = seated("sweet", bots=["", "passive", "passive"], clock={"grace_ms": 400})
    expect(page.get_by_text(re.compile("Your time ran out, so .* made for you"))).to_be_visible()
