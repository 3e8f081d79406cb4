"""A battle's story, with its dice folded beneath."""

from playwright.sync_api import expect

from tests.web.browser import your_move

DUEL = """
width = 24
depth = 24
turns = 2
units = [
    { name = "Bears", side = 0, figures = { bear-rider = 4 }, at = [12, 4], ranks = 1 },
    { name = "Blues", side = 1, figures = { regular = 6 }, at = [12, 16], ranks = 1 },
]
"""


def test_the_dice_unfold_beneath_the_story(seated):
    page, _ = seated("wars", seed="story/3", bots=["", "greedy"], scenario_text=DUEL)
    your_move(page).wait_for()
    passage = page.get_by_role("log").get_by_role("group").filter(has_text="fire at Bears")
    save = passage.locator("p").filter(has_text="is saved by thick skin").first
    expect(passage.locator("summary")).to_contain_text("saved")
    expect(save).to_be_hidden()
    passage.locator("summary").click()
    expect(save).to_be_visible()
    expect(passage.locator("summary")).to_be_in_viewport()
    expect(save.locator(".dice")).to_contain_text("1–3")
    expect(save.locator(".die")).to_have_attribute("opacity", "1")
