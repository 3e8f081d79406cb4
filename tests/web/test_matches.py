"""Tests creating, joining, watching and returning to matches in the browser."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import closing

from playwright.sync_api import expect

from gnome_api.v1 import tournament_service_pb2 as tournaments
from gnome_api.v1.match_service_pb2 import AbortMatchRequest
from tests.cli.tournament.hosts import SHORT, toml
from tests.servers import GNOMES, ServerProcess, eventually
from tests.web import browser as web
from tests.web.browser import button, region, your_move

MARKUP = "<img src=x onerror=alert(1)><b>Eve"


def test_a_friend_joins_by_link_and_each_sees_only_their_own_hand(visit, served):
    host = visit(served.web_url)
    host.get_by_label("Your name").fill(MARKUP)
    host.get_by_label("Seat 1").select_option("A friend, by link")
    host.get_by_label("Clock").select_option("10 min + 5 s a move")
    host.get_by_text("Options", exact=True).click()
    host.get_by_label("Deals").fill("101")
    button(host, "Start the match").click()
    expect(host.get_by_role("alert")).to_contain_text("deals")
    host.get_by_label("Deals").fill("02")
    button(host, "Start the match").click()
    invite = host.get_by_label("Invite for seat 1").input_value()

    expect(host.get_by_text("opens only on this computer")).to_be_visible()

    friend = visit(invite, web.PHONE)
    web.take_seat(friend, "W" * 64)
    expect(region(friend, "Status")).to_contain_text(f"Waiting for {MARKUP}")
    expect(friend.get_by_text("Deal 1 of 2", exact=True)).to_be_visible()
    expect(friend.get_by_role("timer").first).to_have_text(re.compile(r"9:\d\d"))
    assert (friend.locator("img").count(), web.fits(friend)) == (0, True)
    button(your_move(host), "sea").click()
    expect(your_move(friend).get_by_role("button")).to_have_text(["light", "fire", "forest"])

    friend.goto(invite)
    expect(friend).to_have_url(re.compile(r"#/match/\w+\?seat=1$"))
    expect(friend.get_by_role("listitem").filter(has_text="you")).to_contain_text("WWW")
    assert friend.get_by_text("you", exact=True).bounding_box()["height"] < 25

    stranger = visit(invite)
    expect(stranger.get_by_role("alert")).to_contain_text("This invite has been used by WWW")
    expect(stranger.get_by_label("Your name")).to_have_count(0)
    stranger.get_by_role("link", name="Just watch").click()
    expect(stranger.get_by_role("log")).to_contain_text(MARKUP)
    assert [page.locator(".hand .card").count() for page in (host, friend, stranger)] == [5, 5, 0]


def test_a_table_is_measured_in_inches_and_two_seats_at_one_screen_have_two_names(visit, served):
    page = visit(served.web_url)
    button(page, re.compile("Gnome Wars")).click()
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Seat 1", exact=True).select_option("Me")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Width in inches").fill("60")
    button(page, "Start the match").click()
    expect(page.get_by_role("group", name="Battlefield")).to_have_attribute("viewBox", re.compile(" 6080 "))
    expect(page.locator(".players .name")).to_have_text(["Ada", "Seat 1"])


def test_a_refused_move_is_shown_with_its_rule_and_the_menu_plays_another(seated):
    page, _ = seated("sweet", bots=["", "passive", "passive"])
    button(your_move(page), "fire").click()
    expect(your_move(page)).to_contain_text("Draw")
    page.locator(".menu summary").click()
    page.get_by_label("Type a move").fill("take four fi-b-d fi-b-d")
    page.keyboard.press("Enter")
    expect(your_move(page).get_by_role("alert")).to_contain_text(re.compile("S10.*top four discards"))
    page.get_by_label("Type a move").fill("")
    button(page.locator(".menu"), "draw").click()
    expect(page.get_by_role("log")).to_contain_text("Ada draws")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_seat_comes_back_after_a_reload_and_a_restart_and_checks_its_receipt(visit, tmp_path):
    with ServerProcess(tmp_path, web=True) as server:
        with server.client() as client:
            created = client.create_match("wars", bots=["", "passive"])
        page = visit(web.invite_link(server, created))
        web.take_seat(page)
        asked = your_move(page).get_attribute("data-prompt")
        page.reload()
        expect(your_move(page)).to_have_attribute("data-prompt", asked)

        server.kill()
        expect(page.get_by_text("Reconnecting…")).to_be_visible()
        expect(region(page, "Result")).to_have_count(0)
        button(page, "Give the order").click()
        server.start()
        expect(page.locator(f"[data-prompt]:not([data-prompt='{asked}'])")).to_be_visible()
        expect(page.get_by_text("Reconnecting…")).to_have_count(0)
        expect(page.get_by_role("log").get_by_text("Ada joins")).to_have_count(1)

        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_text("This match", exact=True).click()
        with page.expect_download() as saved:
            button(page, "Save my receipts").click()
        join, move = map(json.loads, saved.value.path().read_text().splitlines())
        assert (len(join["entropy"]), len(join["public_key"]), "entropy" in move) == (64, 64, False)
        button(page, "Resign").click()
        page.get_by_role("link", name="Replay and check").click()
        expect(region(page, "Verdict")).to_contain_text(re.compile("Valid.*3 checked"))
        expect(page.get_by_role("note")).to_have_count(0)

        page.evaluate(
            "([key, entropy]) => (localStorage[key] = localStorage[key].replaceAll(entropy, '0'.repeat(64)))",
            [f"gnomes/match/{created.match_id}", join["entropy"]],
        )
        page.reload()
        expect(page.get_by_role("note")).to_have_text(re.compile("^Warning: the entropy"))


def test_bots_are_shown_move_by_move_until_skipped(visit, served):
    page = visit(served.web_url, pace="slow")
    button(page, re.compile("The Gnome Awakens")).click()
    page.get_by_label("Seat 0").select_option("Bot: greedy")
    button(page, "Start the match").click()
    page.locator("[data-seq='3']").wait_for()
    expect(region(page, "Result")).to_have_count(0)

    def skipped_to_the_end():
        button(page, "Skip ahead").evaluate_all("buttons => buttons[0]?.click()")
        return region(page, "Result").count()

    eventually(skipped_to_the_end)


def test_hidden_tabs_leave_the_browser_its_six_connections(seated):
    page, _ = seated("sweet", bots=["", "passive", "passive"])
    your_move(page).wait_for()
    for _ in range(6):
        tab = page.context.new_page()
        tab.goto(page.url)
        your_move(tab).wait_for()
        tab.evaluate(
            "Object.defineProperty(document, 'hidden', { value: true });"
            "document.dispatchEvent(new Event('visibilitychange'))"
        )
    expect(tab).to_have_title(re.compile("^Your move"))
    button(your_move(page), "fire").click()
    expect(your_move(page)).to_contain_text("Draw")


def test_an_unknown_address_shows_an_error(visit, served):
    page = visit(f"{served.web_url}/#/match/nothing")
    expect(page.get_by_role("alert")).to_contain_text("nothing")
    page.goto(f"{served.web_url}/#/%zz")
    expect(page.get_by_role("alert")).to_have_text("There is no such page.")


def test_standings_follow_a_running_tournament(visit, served, client):
    entrants = {MARKUP: "greedy", "Fern": "passive", "Moss": "passive", "Absent": None}
    definition = toml(f'name = "Toadstool Cup"\nformat = "round-robin"\n{SHORT}', entrants)
    id = client.call(
        tournaments.CreateTournamentRequest(definition=definition), web.operator(served)
    ).tournament_id
    page = visit(served.web_url, web.PHONE)
    region(page, "Tournaments").locator(f"[href$='{id}']").click()
    expect(page.get_by_text("running", exact=True)).to_be_visible()

    leaving = tournaments.WithdrawEntrantRequest(tournament_id=id, entrant="Absent", reason="Went home")
    client.call(leaving, web.operator(served))
    expect(region(page, "Rulings")).to_contain_text("Withdrawn Absent Went home")
    expect(page.get_by_text("finished", exact=True)).to_be_visible()
    final = client.call(tournaments.GetTournamentRequest(tournament_id=id)).tournament
    expect(page.get_by_role("rowheader")).to_contain_text([each.name for each in final.standings])
    assert (page.locator("img").count(), web.fits(page)) == (0, True)


def test_standings_show_a_seal_an_abort_and_what_an_amendment_changed(visit, served, client):
    def operate(request):
        return client.call(request, web.operator(served))

    definition = toml(f'format = "swiss"\nrounds = 1\n{SHORT}', {"A": "passive", "B": "passive", "C": None})
    sealed = operate(tournaments.SealTournamentRequest(definition=definition))
    id = sealed.tournament_id
    page = visit(served.web_url, web.PHONE)
    region(page, "Tournaments").locator(f"[href$='{id}']").click()
    expect(page.locator(".seal")).to_contain_text(f"{sealed.commitment}. It is waiting for its beacon.")
    operate(tournaments.MixBeaconRequest(tournament_id=id, beacon="4 8"))
    token = operate(tournaments.ListEntrantTokensRequest(tournament_id=id)).tokens[0].token
    with closing(client.stream(tournaments.WatchAssignmentsRequest(), token)) as stream:
        seats = (each.assignment for each in stream if each.HasField("assignment"))
        operate(AbortMatchRequest(match_id=next(seats).match_id, reason=MARKUP))
        expect(region(page, "Rulings")).to_contain_text(f"Aborted match 1 {MARKUP}")
        again = next(seats)
    client.join(again.match_id, again.invite).resign()
    expect(page.get_by_text("finished", exact=True)).to_be_visible()
    operate(tournaments.AmendResultRequest(tournament_id=id, match=2, scores=[77, 0, 0], reason="Miscounted"))
    page.reload()
    expect(region(page, "Rulings")).to_contain_text(re.compile(r"Miscounted.*score from -?\d+ to 77"))
    assert (page.locator("img").count(), web.fits(page)) == (0, True)


def test_the_demo_opens_a_browser_on_a_live_match(visit, tmp_path):
    opened = tmp_path / "opened"
    opener = f"{sys.executable} -c \"import sys; open(sys.argv[1], 'w').write(sys.argv[2])\" {opened} %s"
    command = [*GNOMES, "demo", "awakens", "--web"]
    with subprocess.Popen(command, env=os.environ | {"BROWSER": opener}, stdout=subprocess.DEVNULL) as demo:
        try:
            page = visit(eventually(lambda: opened.exists() and opened.read_text()))
            seq = page.locator(".stage").get_attribute("data-seq")
            expect(page.locator(".stage")).not_to_have_attribute("data-seq", seq)
            demo.send_signal(signal.SIGINT)
            assert demo.wait(30) == 0
        finally:
            demo.kill()


def test_a_server_with_an_api_key_asks_for_it_once(visit, tmp_path):
    with ServerProcess(tmp_path, "--api-key", "open-sesame-open-sesame", web=True) as server:
        page = visit(server.web_url)
        page.get_by_label("API key").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("key")
        page.get_by_label("API key").fill(" open-sesame-open-sesame ")
        page.keyboard.press("Enter")
        button(page, "Start the match").click()
        your_move(page).wait_for()
        page.reload()
        expect(your_move(page)).to_be_visible()
