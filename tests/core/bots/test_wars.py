"""Tests the search bot's exact orders, on tables laid out by hand."""

from gnome_core import QuickChance
from gnome_core.bots.builtin import BotInput, search
from gnome_core.games.wars import GAME
from gnome_core.games.wars.bots.appraisal import Appraisal
from tests.core.games.wars.table import after, last_card, table


def answer(state):
    turn = BotInput(GAME.view(state, 0), GAME.choices(state), GAME.prompt(state).default)
    return GAME.notation(search(GAME, turn, QuickChance(0)))


def test_on_the_last_card_a_unit_splits_to_hold_three_objectives():
    objectives = [{"name": f"At {x}", "at": [x, 18]} for x in (6, 18, 30)]
    state = last_card(table("regular 16,18 18,18 20,18", objectives=objectives, turns=1))
    assert GAME.outcome(after(state, answer(state))).scores == (15, 0)


def test_two_shots_go_to_the_two_easiest_targets_in_whichever_units():
    state = last_card(
        table("regular 30,20 32,20", "regular 30,28 60,40", foes=["regular 33,28 62,40"], turns=1)
    )
    assert {each.target for each in GAME.parse(answer(state)).figures} == {2, 4}


def test_a_volley_is_worth_the_chance_that_its_target_falls():
    """Two rifles that hit on 3 or more miss together one time in nine."""
    state = last_card(table("regular 30,20 32,20", "regular 30,28", turns=1))
    assert Appraisal(state, 0).volley(GAME.parse("orders 0 fire 2; 1 fire 2")) == 8000 // 9
