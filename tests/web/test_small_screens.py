"""Plays the card games by touch at 360 by 640 pixels."""

import re

from playwright.sync_api import expect

from tests.web import browser as web
from tests.web.browser import button, region, your_move

SMALL_CONTROLS = """() => [...document.querySelectorAll("a, button, input, select, summary")]
    .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 24)
    .map((each) => each.outerHTML)"""


def test_sweet_shows_the_hand_the_score_and_whole_names_and_folds_its_discards(seated):
    page, _ = seated("sweet", web.SMALL_PHONE, seats=4, seed="SWEETSEED", bots=["", *["greedy"] * 3])
    your_move(page).get_by_role("button").first.tap()
    web.usable_cards(page).first.tap()
    expect(your_move(page)).to_be_in_viewport(ratio=1)
    for part in (page.get_by_role("group", name="Hand"), region(page, "Ada").locator(".score")):
        box = part.bounding_box()
        assert 0 <= box["y"] <= your_move(page).bounding_box()["y"] - box["height"]
    names = page.locator(".rivals .name")
    assert names.evaluate_all("all => all.map((each) => each.scrollWidth <= each.clientWidth)") == [True] * 3
    assert (page.evaluate(SMALL_CONTROLS), web.fits(page)) == ([], True)
    button(page, re.compile("see all")).tap()
    button(page, re.compile("fold")).tap()
    expect(button(page, re.compile("see all"))).to_be_visible()


def test_a_tap_on_a_road_zooms_in_and_the_wall_waits_to_be_confirmed(seated):
    options = 'colour_die = ["green"]\ndeck = [{ colour = "green", number = 1, count = 20 }]'
    page, _ = seated("awakens", web.SMALL_PHONE, seed="board", bots=["", "passive"], scenario_text=options)
    button(page, "Keep my hand and roll").tap()
    expect(your_move(page)).to_contain_text("Pick a card")
    web.usable_cards(page).first.tap()
    button(page, "Road a2 to a3").tap()
    expect(your_move(page)).to_contain_text("Road a2 to a3")
    meant = button(page, "Road b2 to b3")
    assert min(meant.bounding_box()[side] for side in ("width", "height")) >= 24
    meant.tap()
    walls = page.get_by_role("img", name=re.compile("^Wall 1 between"))
    expect(walls).to_have_count(0)
    button(page, "Play wall 1 here").tap()
    expect(walls).to_have_attribute("aria-label", "Wall 1 between b2 and b3")


def test_the_list_of_armies_scrolls_to_the_unit_whose_card_is_up(seated):
    page, _ = seated("wars", web.SMALL_PHONE, seed="alone", bots=["", "passive"])
    shown = set()
    for bar in web.prompts(page):
        active = page.locator(".roster .unit.up")
        expect(active).to_be_in_viewport(ratio=0.95)
        shown.add(active.get_attribute("title"))
        if len(shown) == 3:
            break
        button(bar, "Give the order").tap()
    assert len(shown) == 3
