"""Tests rematches, private matches, and the lobby's list of a player's own matches."""

import re

from playwright.sync_api import expect

from gnome_api.v1.tournament_service_pb2 import CreateTournamentRequest
from tests.web import browser as web
from tests.web.browser import button, region, your_move


def resign(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_text("This match", exact=True).click()
    button(page, "Resign").click()


def test_a_private_match_is_watched_by_link_and_played_again_by_both_players(visit, served):
    host = visit(served.web_url)
    button(host, re.compile("Gnome Wars")).click()
    host.get_by_label("Your name").fill("Ada")
    host.get_by_label("Seat 1", exact=True).select_option("A friend, by link")
    host.get_by_label("Private").check()
    button(host, "Start the match").click()
    invite = host.get_by_label("Invite for seat 1").input_value()
    to_watch = host.get_by_label("Link for spectators").input_value()
    friend = visit(invite, web.PHONE)
    web.take_seat(friend, "Bo")
    friend.locator(".stage").wait_for()

    stranger = visit(to_watch.partition("&token")[0])
    expect(stranger.get_by_role("alert")).to_contain_text("private")
    stranger.goto(invite)
    expect(stranger.get_by_role("alert")).to_contain_text("has been used")
    stranger.goto(to_watch)
    expect(stranger.get_by_role("log")).to_contain_text("Bo joins")
    resign(host)
    stranger.get_by_role("link", name="Replay and check").click()
    expect(region(stranger, "Verdict")).to_contain_text("Valid")

    button(host, "Play again").click()
    expect(host.get_by_text("This match is private")).to_be_visible()
    button(friend, "Join the rematch").tap()
    for page in (host, friend):
        expect(page.locator(".stage .players .name")).to_have_text(["Bo", "Ada"])


def test_my_matches_lists_a_turn_before_a_result_and_a_clock_counts_days(visit, served):
    page = visit(served.web_url)
    page.get_by_label("Clock").select_option("3 days for each move")
    button(page, "Start the match").click()
    expect(page.get_by_role("timer")).to_have_text("2 d 23 h")
    waiting = page.url
    page.get_by_role("link", name="Play", exact=True).click()
    button(page, re.compile("Gnome Wars")).click()
    button(page, "Start the match").click()
    resign(page)
    page.get_by_role("link", name="Lobby").click()

    rows = region(page, "My matches").get_by_role("listitem")
    expect(rows).to_have_text([re.compile(r"sweet.*20\d\d.*your turn"), re.compile("Wars.*you did not win")])
    expect(page).to_have_title("Your turn (1) · Gnome rules")
    rows.first.get_by_role("link").click()
    expect(your_move(page)).to_be_visible()
    assert page.url.startswith(waiting)


def test_a_tournament_seat_on_a_second_device_leads_back_to_the_tournament(visit, served, client):
    definition = """
        game = "wars"
        format = "swiss"
        rounds = 2
        entrants = [{ name = "Fern", person = true }, { name = "Moss", bot = "passive" }]
    """
    link = client.call(CreateTournamentRequest(definition=definition), web.operator(served)).tokens[0].link
    first = visit(link)
    expect(region(first, "You")).to_contain_text("Fern, you stand joint 1st of 2")
    button(first, "Take my seat in match 1").click()
    your_move(first).wait_for()
    second = visit(first.get_by_label("Link to my seat").input_value())
    your_move(second).wait_for()
    second.goto(link)
    second.get_by_role("link", name="Back to match 1").click()
    resign(second)
    expect(second.get_by_role("link", name="Back to the tournament")).to_be_visible()
