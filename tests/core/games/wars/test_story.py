"""The story that is told over the events, and the maps and previews of the terminal."""

import re

import pytest

import gnome_core as gnomes
from gnome_core.games.wars import GAME, Charge, Hold
from gnome_core.games.wars.events import FiguresDied
from tests.core.games.wars.table import after, down, events_after, last_card, preview, table


def shown_after(state, text, *faces):
    return [each for each in events_after(state, text, *faces) if GAME.show(each, None)]


def told(state, text, *faces):
    return [each for each in GAME.story(shown_after(state, text, *faces), state, ["Ada", "Bo"]) if each]


def test_a_move_and_its_volley_are_one_passage_that_counts_hits_and_saves():
    state = table("regular 10,5 12,5 14,5", "bear-rider 10,20 13,20 16,20")
    orders = "orders 0 to 10,11 then fire 3; 1 to 12,11 then fire 4; 2 to 14,11 then fire 5"
    assert told(state, orders, 6, 2, 6, 4, 6, 5)[0] == (
        "Unit 0 advance 6in and fire at Unit 1: 3 hits, 1 saved."
        " Bear-rider 4 and bear-rider 5 of Unit 1 are shot down."
    )


@pytest.mark.parametrize(
    ("to", "deed"),
    [("10,4", "fall back 6in"), ("15,10", "move 5in"), ("10,18", "advance 8in into melee with Unit 1")],
)
def test_a_move_is_told_by_its_heading(to, deed):
    assert told(table("regular 10,10", "regular 10,21"), f"orders 0 to {to}", *[3, 3] * ("melee" in deed))[
        0
    ] == (f"Unit 0 {deed}.")


def test_a_blast_and_untreated_wounds_in_one_entry_are_told_apart():
    state = last_card(down(table("artilleryman 10,3; gun 10,5", "regular 10,44 30,44 40,44"), 2))
    # The shell is a direct hit, drifts 5 - 1 inches, and the spinner points north.
    assert told(state, "shell 10,40", 5, 5, 91)[:2] == [
        "Unit 0 fire a shell, which drifts 4in north and catches 1 of Unit 1."
        " Regular 1 of Unit 1 is killed by the blast.",
        "Regular 2 of Unit 1 dies of its wounds, untreated.",
    ]


def test_a_fallen_bear_that_survives_a_blast_dies_of_its_wounds():
    state = last_card(down(table("artilleryman 10,3; gun 10,5", "bear-rider 10,40 40,44"), 1))
    assert told(state, "shell 10,40", 5, 1, 1, 2)[:2] == [
        "Unit 0 fire a shell, which lands on its mark and catches 1 of Unit 1, 1 saved.",
        "Bear-rider 1 of Unit 1 dies of its wounds, untreated.",
    ]


def test_a_declaration_is_told_with_its_rolls():
    state = table("bear-rider 10,5", "regular 10,20")
    assert told(state, "declare charge unit 1", 2, 5) == ["Unit 0 mean to charge Unit 1, and gain 5in."]
    assert told(state, "declare move", 1) == ["Unit 0 mean to move, but the bears will not move."]


@pytest.mark.parametrize(("rules", "menu"), [(1, (Hold(), Charge(1))), (2, (Charge(1), Hold()))])
def test_the_charge_is_offered_first_once_it_is_rolled(rules, menu):
    state = after(table("bear-rider 10,5", "regular 10,20", rules=rules), "declare charge unit 1", 2, 5)
    assert (GAME.choices(state), GAME.prompt(state).default) == (menu, Hold())


def test_only_a_game_that_tells_a_story_has_one_in_its_updates():
    for game, has_story in (("wars", True), ("sweet", False)):
        updates = gnomes.new_match(game, seed="story").updates(None)
        assert {bool(each["events"][0]["story"]) for each in updates} == {has_story}


@pytest.mark.parametrize("scenario", GAME.scenarios)
@pytest.mark.parametrize("request_", ["", "numbers"])
def test_a_map_leaves_a_line_for_the_prompt_on_a_screen_of_80_by_24(scenario, request_):
    lines = GAME.draw_map(gnomes.new_match("wars", scenario=scenario).view(), request_, False).splitlines()
    assert len(lines) <= 23
    assert max(map(len, lines)) <= 80


def test_a_map_names_every_figure_and_a_close_up_only_those_nearby():
    view = gnomes.new_match("wars").view()

    def named(request):
        return sorted(map(int, re.findall(r"[A-Za-z]([0-9]+)", GAME.draw_map(view, request, False))))

    assert named("numbers") == [each.id for each in view.figures]
    assert set(view.units[0].figures) <= set(named("Unit 0")) < set(named("numbers"))


def test_a_preview_is_put_into_words_and_a_shell_is_named_by_its_target():
    state = table("regular 10,5 12,5", "regular 10,20")
    view = GAME.view(state, 0)
    assert list(GAME.describe_preview(view, preview(state, "orders 0 to 10,11 then fire 2"))) == [
        "regular 0: to 10,11 for 6in of 6in; fires at regular 2, 8in away, needs 3: down 66.7%",
        "regular 1: stays",
        "It is legal.",
    ]
    state = table("artilleryman 10,3; gun 10,5", "regular 10,44", foes=["regular 60,44"])
    captions = [GAME.caption(GAME.view(state, 0), each) for each in GAME.choices(state)]
    assert list(filter(None, captions)) == ["at Unit 1", "at Unit 2"]


def test_the_dead_of_several_units_are_told_apart():
    state = table("regular 10,5", "regular 10,20")
    assert GAME.story([FiguresDied((0, 1))], state, ["Ada", "Bo"])[0].startswith(
        "Regular 0 of Unit 0 and regular 1 of Unit 1 die"
    )
