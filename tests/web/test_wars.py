"""Deploys, pairs, aims and corrects drafts in Gnome Wars by pointing."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.web import browser as web
from tests.web.browser import button, region, your_move
from tests.web.test_games import FIELD, figure, played

MELEE = """
width = 36
depth = 24
turns = 1
profiles = [{ name = "champion", melee_die = 10 }]
units = [
    { name = "Reds", side = 0, figures = { champion = 11 }, at = [18, 9], ranks = 2, spacing = 0 },
    { name = "Blues", side = 1, figures = { rifleman = 7 }, at = [18, 13.2], ranks = 1, spacing = 0 },
]
"""
GUNS = """
width = 36
depth = 48
turns = 1
units = [
    { name = "Beetroot", side = 0, roster = "howitzer", at = [18, 5] },
    { name = "Blues", side = 1, figures = { rifleman = 3 }, at = [18, 42], ranks = 1 },
]
"""
ALONE = {"seed": "alone", "bots": ["", "passive"]}


def view(client, created):
    return client.get_match(created.match_id).snapshot.view.wars


def point(page, x, y):
    page.mouse.click(*web.on_field(page, x, y))
    web.measured(page).wait_for(state="attached")


def about(page):
    return page.get_by_label("Who this is")


def order(page):
    return page.get_by_label("Order", exact=True).locator(":checked")


def give_the_order(page):
    prompt = your_move(page).get_attribute("data-prompt")
    button(page, "Give the order").click()
    page.locator(f"[data-prompt='{prompt}']").wait_for(state="detached")


def near(at, x, y):
    return abs(at.x - 100 * x) + abs(at.y - 100 * y) < 20


def test_an_army_is_deployed_in_ranks_figure_by_figure_and_from_the_menu(seated, client):
    page, created = seated("wars", scenario="pitched", **ALONE)
    expect(page.locator("[data-ghost]")).to_have_count(14)
    expect(page.locator(".zone, .woods, .pond")).to_have_count(2 + 3 + 2)
    expect(figure(page, 0)).to_have_count(0)
    field = page.locator(".frame").bounding_box()

    page.get_by_label("Unit", exact=True).select_option(label="Bear Guards")
    expect(page.locator("[data-ghost]")).to_have_count(5)
    point(page, 10, 12)
    expect(page.get_by_role("alert")).to_contain_text("not be wholly in its zone")
    expect(button(page, "Give the order")).to_be_disabled()
    assert page.locator(".frame").bounding_box() == field
    page.get_by_label("Ranks").select_option("1")
    web.measured(page).wait_for(state="attached")
    web.drag(page, (10, 12), (10, 3.5))
    expect(page.get_by_role("alert")).to_have_count(0)
    give_the_order(page)

    button(page, "Figure by figure").click()
    point(page, 40, 2)
    point(page, 42, 2)
    give_the_order(page)

    page.locator(".spot").first.wait_for()
    point(
        page,
        *page.locator(".spot").last.evaluate(
            "({transform: {baseVal: [{matrix}]}}) => [matrix.e / 100 + .3, -matrix.f / 100]"
        ),
    )
    expect(order(page)).to_have_text(re.compile(r"Deploy \d"))
    give_the_order(page)

    figures = view(client, created).figures
    assert near(figures[16].at, 10, 3.5)
    assert len({each.at.y for each in figures[14:19]}) == 1
    assert near(figures[0].at, 40, 2)
    assert near(figures[1].at, 42, 2)


def test_a_phone_shows_whose_unit_is_whose_and_who_a_figure_is(visit, served, client):
    options = {"wars": {"turns": 1, "armies": [{"name": "swiss"}, {"name": "german"}]}}
    bots = ["passive", "passive", "passive", ""]
    created = client.create_match(
        "wars", seats=4, seed="four", bots=bots, scenario="pitched", options=options
    )
    page = visit(web.invite_link(served, created, 3), web.PHONE)
    web.take_seat(page)
    expect(your_move(page)).to_contain_text("Deploy Machine Gun")
    expect(region(page, "passive-1 and Ada")).to_contain_text(
        re.compile("passive-1.*Uhlans.*Ada.*Machine Gun")
    )
    give_the_order(page)
    expect(your_move(page)).to_contain_text("Machine Gun: point")
    figure(page, 38).tap()
    expect(your_move(page)).to_contain_text("Musketier 38: point")
    assert figure(page, 38).bounding_box()["x"] - figure(page, 39).bounding_box()["x"] >= 24
    at = view(client, created).figures[38].at
    for east in (-6, 6):
        page.touchscreen.tap(*web.on_field(page, at.x / 100 + east, 27.5))
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)

    button(page, re.compile("Uri Rifles \\d")).tap()
    expect(about(page)).to_contain_text("6 × marksman")
    expect(figure(page, 0)).to_be_in_viewport()
    figure(page, 0).tap()
    expect(about(page)).to_contain_text(re.compile("Figure 0, marksman.*needs alphorn.*passive-0"))
    expect(figure(page, 0).get_by_text("0", exact=True)).to_be_visible()
    assert web.fits(page)


def test_two_attackers_are_put_on_one_foe_and_the_odds_are_the_players_own(seated, client):
    page, created = seated("wars", scenario_text=MELEE, **ALONE)
    page.get_by_label("Order", exact=True).select_option(label="Assault Blues")
    give_the_order(page)
    bouts = page.get_by_role("list", name="Bouts").get_by_role("listitem")
    expect(bouts).to_have_count(7)
    # A d10 beats a d6 in 39 of 60 throws, and loses in 15.
    expect(bouts.last).to_have_text("G6v17You win 65%, lose 25%")
    for id in (4, 17, 5, 17):
        figure(page, id).click()
    expect(bouts.last).to_contain_text("G45v17")
    for id in (11, 6):
        button(page, f"Pair figure {id}").click()
    expect(bouts.first).to_contain_text("6v11")
    give_the_order(page)
    assert "17 v 4 5" in played(client, created)[-1]


def test_those_who_are_left_out_of_a_melee_are_shown_and_can_be_swapped_in(seated):
    page, _ = seated("wars", scenario_text=MELEE.replace("rifleman = 7", "rifleman = 2"), **ALONE)
    page.get_by_label("Order", exact=True).select_option(label="Assault Blues")
    give_the_order(page)
    unpaired = page.get_by_role("listitem").filter(has_text="Unpaired").get_by_role("button")
    spare = unpaired.last.inner_text()
    unpaired.last.click()
    button(page, "Pair figure 11").click()
    expect(page.get_by_role("listitem").filter(has_text="v11")).to_contain_text(f"{spare}v11")
    expect(unpaired.first).to_have_text("0")
    web.measured(page).wait_for(state="attached")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_shell_follows_the_pointer_to_an_enemy_and_a_gun_takes_its_crew(seated, client):
    page, created = seated("wars", scenario_text=GUNS, **ALONE)
    before = view(client, created).figures
    page.get_by_label("Order", exact=True).select_option(label="Shell Blues")
    figure(page, 3).click()
    expect(order(page)).to_have_text("Shell, as drawn")
    expect(web.measured(page)).to_contain_text("dud: 33%")

    web.drag(page, (18, 5), (22, 7))
    expect(page.locator("[data-ghost]")).to_have_count(4)
    give_the_order(page)
    after = view(client, created)
    assert near(after.units[0].gun.at, 22, 7)
    assert all(
        near(after.figures[id].at, before[id].at.x / 100 + 4, before[id].at.y / 100 + 2) for id in range(3)
    )


def test_a_drawn_plan_survives_stray_clicks_and_a_reload_and_can_be_undone(seated, client):
    page, created = seated("wars", scenario_text=FIELD, **ALONE)
    web.measured(page).wait_for(state="attached")
    ghosts, figures = page.locator("[data-ghost]"), view(client, created).figures
    for each in figures[:3]:
        web.drag(page, (each.at.x / 100, 6), (each.at.x / 100, 3))
    button(page, "Deselect").click()
    point(page, 5, 12)
    figure(page, 6).click()
    page.reload()
    expect(ghosts).to_have_count(3)
    button(page, "Start over").click()
    expect(ghosts).to_have_count(0)
    for left in (3, 2):
        button(page, "Undo").click()
        expect(ghosts).to_have_count(left)
    give_the_order(page)
    assert re.fullmatch(r"orders 0 to \S+; 1 to \S+", *played(client, created))


def test_a_refusal_goes_when_the_draft_changes(seated):
    page, _ = seated("wars", scenario_text=FIELD, **ALONE)
    page.get_by_text("All moves").click()
    typed = page.locator(".menu input")
    typed.fill("orders 2 to 1,1")
    typed.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("W9")
    page.get_by_text("Rule W9").click()
    expect(page.get_by_role("alert")).to_contain_text("12in of movement")
    point(page, 18, 3)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_phone_goes_to_the_figures_that_still_stand_and_only_they_glow(seated):
    scenario = """
    width = 72
    depth = 24
    turns = 1
    weapons = [{ name = "sure", dice = 8, spread = 3, bands = [{ to = 12, needs = 2 }] }]
    profiles = [{ name = "sniper", weapon = "sure", move = 0 }]
    rosters = [{ name = "five", figures = { rifleman = 5 } }]
    units = [
        { name = "Reds", side = 0, roster = "five", positions = [[3,5], [5,5], [66,5], [68,5], [70,5]] },
        { name = "Blues", side = 1, figures = { sniper = 1 }, at = [3, 12] },
    ]
    """
    page, _ = seated("wars", web.PHONE, seed="b", bots=["", "greedy"], scenario_text=scenario)
    your_move(page).wait_for()
    expect(figure(page, 0)).to_have_text(re.compile("down"))
    expect(page.locator(".glow")).to_have_count(3)
    expect(figure(page, 3)).to_be_in_viewport()
    expect(page.locator(".aftermath .shot")).to_have_count(2)


def test_the_viewer_draws_a_thrown_blast_and_the_commanders(visit, served):
    log = (Path(__file__).parents[1] / "logs/revision-2-wars/oddities.jsonl").read_bytes()
    burst = next(seq for seq, line in enumerate(log.splitlines()) if b"egg_burst" in line)
    page = visit(f"{served.web_url}/#/log")
    web.give(page, "Log", log)
    page.get_by_role("slider").fill(str(burst))
    expect(page.locator(".aftermath [fill='#f08c1a']")).to_have_count(1)
    expect(region(page, "Seat 0 and Seat 2")).to_contain_text(re.compile("Seat 2.*Guards"))
    figure(page, 19).click()
    expect(about(page)).to_contain_text(re.compile("Figure 19.*of Lancers.*played by Seat 1"))
