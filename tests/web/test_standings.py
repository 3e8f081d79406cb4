"""A tournament's live page, as spectators and as the people who play in it see it."""

import re

from playwright.sync_api import expect

from gnome_api.v1 import tournament_service_pb2 as pb
from tests.cli.tournament.hosts import SHORT, field, toml
from tests.web import browser as web
from tests.web.browser import button, region


def create(served, client, definition):
    return client.call(pb.CreateTournamentRequest(definition=definition), web.operator(served))


def standings(visit, served, created):
    return visit(f"{served.web_url}/#/tournament/{created.tournament_id}", web.PHONE)


def test_a_knockout_has_its_bracket_and_follows_a_ruling_after_the_end(visit, served, client):
    created = create(served, client, toml(f'format = "knockout"\n{SHORT}', field(5)))
    page = standings(visit, served, created)
    expect(region(page, "Bracket")).to_contain_text(re.compile("passive0 had a bye.*Round 2.*winner"))
    expect(region(page, "How the ranking works")).to_contain_text("Wins counts the matches won.")
    expect(page.get_by_text("finished", exact=True)).to_be_visible()
    ruling = pb.DisqualifyEntrantRequest(
        tournament_id=created.tournament_id, entrant="passive1", reason="Odd"
    )
    client.call(ruling, web.operator(served))
    expect(region(page, "Rulings")).to_contain_text("Disqualified passive1 Odd")
    assert web.fits(page)


def test_a_ladder_has_its_history_and_pages_through_every_match(visit, served, client):
    created = create(served, client, toml(f'format = "ladder"\nrounds = 23\n{SHORT}', field(3)))
    page = standings(visit, served, created)
    expect(page.get_by_text("finished", exact=True)).to_be_visible()
    expect(region(page, "History").locator("polyline")).to_have_count(3)
    expect(region(page, "Standings")).not_to_contain_text("break ties")
    expect(region(page, "How the ranking works")).to_contain_text("a new version, starts at 0 points")
    matches = region(page, "Matches")
    expect(matches.locator("small")).to_have_text([f"Match {number}" for number in range(23, 3, -1)])
    button(matches, "Older").click()
    expect(matches.locator("small")).to_have_text(["Match 3", "Match 2", "Match 1"])
    expect(button(matches, "Older")).to_have_count(0)
    assert web.fits(page)


def test_a_hidden_match_has_no_link_until_its_seed_is_done_with(visit, served, client):
    definition = toml('game = "awakens"\nformat = "league"\nrounds = 1\n', {"Quick": "passive", "Slow": None})
    created = create(served, client, definition)
    page = standings(visit, served, created)
    matches = region(page, "Matches")
    expect(matches.get_by_role("listitem")).to_contain_text(["playing · hidden", "Match 1 · hidden"])
    expect(matches.get_by_role("link")).to_have_count(0)
    leaving = pb.WithdrawEntrantRequest(tournament_id=created.tournament_id, entrant="Slow", reason="Left")
    client.call(leaving, web.operator(served))
    expect(matches.get_by_role("link", name="Replay")).to_have_count(2)


def test_one_link_seats_a_person_at_each_match(visit, served, client):
    definition = toml(f'format = "swiss"\nrounds = 2\n{SHORT}', field(2))
    created = create(served, client, f'{definition}\n[[entrants]]\nname = "Fern"\nperson = true\n')
    link = created.tokens[0].link
    expect(visit(link[:-1]).get_by_role("alert")).to_contain_text("This link is not valid.")
    page = visit(link, web.PHONE)
    for number in (1, 2):
        expect(region(page, "You")).to_contain_text("Fern, you stand")
        expect(page).to_have_title(re.compile("^Your match is ready"))
        button(page, f"Take my seat in match {number}").click()
        web.your_move(page).wait_for()
        if number == 1:
            expect(region(visit(link), "You")).to_contain_text("on another device")
            page.go_back()
            page.get_by_role("link", name="Back to match 1").click()
        for bar in web.prompts(page):
            web.answer_sweet(page, bar)
        expect(button(page, "Play again")).to_have_count(0)
        page.get_by_role("link", name="Back to the tournament").click()
    expect(region(page, "You")).to_contain_text("Fern, you finished")
    expect(page.locator("tr[aria-current]")).to_contain_text("Fern")
    assert web.fits(page)
