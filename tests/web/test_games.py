"""Plays each built-in game with the pointer. The moves are read back from the server's log."""

import re
import tomllib

from playwright.sync_api import expect

import gnome_core as gnomes
from tests.web import browser as web
from tests.web.browser import button, region, your_move

FIELD = """
width = 36
depth = 24
turns = 1
rosters = [
    { name = "patrol", figures = { officer = 1, priest = 1, rifleman = 2 } },
    { name = "alone", figures = { priest = 1 } },
]
units = [
    { name = "Reds", side = 0, roster = "patrol", at = [18, 6], ranks = 1 },
    { name = "Blues", side = 1, roster = "patrol", at = [18, 16], ranks = 1 },
]
"""
WITH_CHAPLAIN = FIELD.removesuffix("]\n") + '{ name = "Chaplain", side = 0, roster = "alone", at = [12, 5] }]'


def played(client, created):
    """Returns seat 0's moves in a match that is over."""
    log = client.export_log(created.match_id)
    report = gnomes.verify(log)
    assert report.valid
    assert report.seats[0].unsigned == 0
    match = gnomes.load(log)
    return [match.game.notation(entry.command) for entry in match.entries(len(match.names)) if entry.by == 0]


def test_sweet_is_played_to_its_end_by_pointing_at_cards(seated, client):
    page, created = seated(
        "sweet", seed="SWEETSEED", bots=["", "greedy", "greedy"], scenario_text="deals = 1"
    )
    for bar in web.prompts(page):
        web.answer_sweet(page, bar)
    assert {text.split()[0] for text in played(client, created)} >= {"pick", "take", "lay", "block"}
    expect(region(page, "Result")).to_contain_text("win")


def test_the_second_card_pointed_at_ends_on_top_of_the_pile(seated):
    page, _ = seated("sweet", web.PHONE, seed="order", bots=["", "passive", "passive"])
    button(your_move(page), "fire").tap()
    expect(your_move(page)).to_contain_text("pay for discards")
    cards = page.get_by_role("group", name="Hand").get_by_role("button")
    first = cards.first.get_attribute("aria-label").removesuffix(", joker")
    cards.last.tap()
    cards.first.tap()
    button(page, re.compile("Take the top discard")).tap()
    expect(page.get_by_role("log")).to_contain_text("Ada takes")
    expect(page.locator(".discards .card").last).to_have_attribute("aria-label", first)
    assert web.fits(page)


def test_awakens_is_played_to_its_end_by_pointing_at_the_board(seated, client):
    deck = [
        '{ colour = "yellow", direction = "clockwise", number = 2, count = 4 }',
        *(f'{{ colour = "{colour}", number = 1, count = 4 }}' for colour in ("blue", "green", "pink")),
    ]
    options = f'rounds = 3\nbreaches = 9\ncolour_die = ["blue + green + pink"]\ndeck = [{", ".join(deck)}]'
    page, created = seated("awakens", seed="board", bots=["", "passive"], scenario_text=options)
    for bar in web.prompts(page):
        web.answer_awakens(page, bar)
    cards = {text.split()[1] for text in played(client, created) if text.startswith("play")}
    assert cards == {"clockwise-2", "trap-1", "wall-1", "picnic"}
    expect(page.get_by_role("log").get_by_role("img", name="The arrow die shows").first).to_be_attached()


def test_each_prompt_starts_the_keyboard_at_the_hand_and_arrows_cross_the_board(seated):
    options = 'colour_die = ["blue"]\ndeck = [{ colour = "blue", number = 1, count = 20 }]'
    page, _ = seated("awakens", seed="board", bots=["", "passive"], scenario_text=options)
    button(page, "Keep my hand and roll").press("Enter")
    expect(your_move(page)).to_contain_text("Pick a card")
    for key in ("Tab", "Enter", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
    page.set_viewport_size({"width": 1366, "height": 625})
    expect(your_move(page)).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("The arrow keys go from place to place")).to_be_visible()
    start = web.focused(page).bounding_box()
    page.keyboard.press("ArrowDown")
    assert web.focused(page).bounding_box()["y"] > start["y"]
    spot = web.focused(page).get_attribute("aria-label").split()[-1]
    page.keyboard.press("Enter")
    expect(web.focused(page)).to_have_text("Play trap 1 here")
    page.keyboard.press("Enter")
    expect(page.get_by_role("img", name=f"Trap 1 at {spot}")).to_be_visible()


def figure(page, id):
    return page.locator(f"[data-figure='{id}']")


def test_a_dragged_path_is_measured_refused_corrected_and_played(seated, client):
    page, created = seated("wars", seed="drag", bots=["", "passive"], scenario_text=FIELD)
    expect(your_move(page)).to_contain_text("Reds")
    start = gnomes.new_match("wars", scenario=tomllib.loads(FIELD)).view().figures[2].at
    x, y = start.x / 100, start.y / 100

    web.drag(page, (x, y), (x - 14, y))
    expect(web.measured(page)).to_contain_text("too far")
    expect(page.get_by_role("alert")).to_contain_text("W9")

    web.drag(page, (x, y), (x, y - 2))
    expect(web.measured(page)).to_contain_text("left")
    figure(page, 6).click()
    expect(web.measured(page)).to_contain_text("in the open · hits on 3+ · 67% to fell it")
    expect(page.get_by_role("alert")).to_have_count(0)
    button(page, "Give the order").click()
    region(page, "Result").wait_for()
    (order,) = played(client, created)
    end = re.fullmatch(r"orders 2 to ([\d.]+),([\d.]+) then fire 6", order).groups()
    assert abs(float(end[0]) - x) + abs(float(end[1]) - (y - 2)) < 0.15


def test_a_finger_drags_a_figure_and_not_the_page(seated):
    page, _ = seated("wars", web.PHONE, seed="drag", bots=["", "passive"], scenario_text=FIELD)
    your_move(page).wait_for()
    start = gnomes.new_match("wars", scenario=tomllib.loads(FIELD)).view().figures[2].at
    way = [web.on_field(page, start.x / 100, start.y / 100 + inches) for inches in (0, 2, 4, 6)]
    screen = page.context.new_cdp_session(page)
    for step, (x, y) in enumerate(way):
        kind = "touchMove" if step else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(web.measured(page)).to_contain_text(re.compile(r"^(5\.9\d?|6|6\.0\d)″ left"))
    assert page.evaluate("scrollY") == 0


def test_a_figure_is_moved_by_keyboard(seated, client):
    page, created = seated("wars", seed="keys", bots=["", "passive"], scenario_text=FIELD)
    expect(page.get_by_label("Order", exact=True).locator(":checked")).to_have_text("Hold")
    for _ in range(3):
        figure(page, 0).press("ArrowDown")
    expect(web.measured(page)).to_contain_text("10.5″ left")
    button(page, "Give the order").press("Enter")
    region(page, "Result").wait_for()
    assert re.fullmatch(r"orders 0 to [\d.]+,4.5", *played(client, created))


def test_a_unit_is_ordered_by_pointing_at_a_place_and_an_enemy(seated, client):
    page, created = seated("wars", seed="unit", bots=["", "passive"], scenario_text=FIELD)
    your_move(page).wait_for()
    page.mouse.click(*web.on_field(page, 18, 9))
    figure(page, 7).click()
    expect(web.measured(page)).to_contain_text("3 shots at")
    button(page, "Give the order").click()
    region(page, "Result").wait_for()
    assert re.fullmatch(r"advance to \S+ and fire at unit 1", *played(client, created))


def test_a_melee_is_joined_paired_and_treated_by_pointing(seated, client):
    page, created = seated("wars", seed="fight3", bots=["", "passive"], scenario_text=WITH_CHAPLAIN)
    for bar in web.prompts(page):
        hint = bar.locator(".hint").inner_text()
        if hint.startswith("Reds"):
            figure(page, 7).click()
            button(bar, "Assault Blues").click()
        elif hint.startswith("Pair"):
            for id in (0, 7, 1, 6, 2, 5, 3, 4):
                figure(page, id).press("Enter")
        elif "fallen" in hint:
            button(page, re.compile("of Reds, down")).first.press("Enter")
            expect(web.measured(page)).to_contain_text("revived: 50%")
        button(bar, "Give the order").click()
    moves = played(client, created)
    assert {"assault unit 1", "pair 0 v 7; 1 v 6; 2 v 5; 3 v 4"} < set(moves)
    assert moves[-1].startswith("treat")
