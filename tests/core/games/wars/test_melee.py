"""Tests of contact, pairing, the exchange and close order."""

import pytest
from msgspec.structs import replace

from gnome_core.games.wars import GAME, events
from gnome_core.games.wars.rules.melee import in_close_order, melee_dice
from gnome_core.games.wars.state import Intent, Ordering
from tests.core.games.wars.table import after, changed, events_of, legal, refused, statuses, table

SQUARE = "rifleman 10,20 11.4,20 10,21.4 11.4,21.4"


def locked(state, text):
    return [
        melee.figures for each in events_of(events.MeleesChanged, state, text)[:1] for melee in each.melees
    ]


def test_w16_contact_is_within_two_inches_and_cannot_be_walked_past():
    state = table("regular 10,10", "regular 10,16")
    assert (locked(state, "orders 0 to 10,12.99"), locked(state, "orders 0 to 10,13")) == ([], [(0, 1)])
    passing = table("regular 7,12", "regular 10,16")
    assert refused(passing, "orders 0 to 7,20") == ("CONTACT", "W16")
    assert legal(passing, "orders 0 to 6.99,12 6.99,20")
    assert locked(table("regular 10,10", "regular 10,16", "wall 0,15 20,15"), "orders 0 to 10,14") == []
    assert locked(table("regular 10,10", "regular 10,16", "window 0,15 20,15"), "orders 0 to 10,14") == [
        (0, 1)
    ]


def test_w17_those_within_three_inches_are_drawn_in_without_chaining():
    state = table("regular 10,10", "regular 10,16 14,16 16,16 10,20.01", friends=["regular 6,13"])
    assert locked(state, "orders 0 to 10,13") == [(0, 1, 2, 5)]
    walled = table("regular 10,10", "regular 10,16 14,16", "wall 12,15 12,17")
    assert locked(walled, "orders 0 to 10,13") == [(0, 1)]


def test_w17_contacts_that_share_a_drawn_in_figure_are_one_melee():
    order = "orders 0 to 10,13; 1 to 18,13"
    assert locked(table("regular 10,10 18,10", "regular 10,16 18,16"), order) == [(0, 2), (1, 3)]
    assert locked(table("regular 10,10 18,10", "regular 10,16 18,16 14,16"), order) == [(0, 1, 2, 3, 4)]


def test_w18_w45_a_figure_fights_once_a_turn_and_a_locked_unit_is_not_asked():
    state = table("regular 10,10", "regular 10,16", friends=["regular 30,5"])
    assert len(events_of(events.BoutFought, state, "orders 0 to 10,13", 3, 3)) == 1
    tied = after(state, "orders 0 to 10,13", 3, 3)
    assert (tied.drawn, tied.phase) == ((0, 1, 2), Ordering(2, Intent.MOVE))
    assert len(events_of(events.BoutFought, tied, "hold", 3, 3)) == 1
    assert statuses(after(tied, "hold", 4, 3))[:2] == ["standing", "down"]


@pytest.fixture
def brawl():
    """Two figures are locked in melee with five."""
    state = table("regular 10,10 11,10", "regular 9,16 10,16 11,16 12,16 10,17")
    return after(state, "orders 0 to 10,13; 1 to 11,13")


@pytest.mark.parametrize(
    "bouts",
    ["0 v 2 3", "0 v 2; 1 v 3", "0 v 2 3 4; 1 v 5", "0 v 2 3; 1 v 3 4", "0 v 1 2; 3 v 4 5", "2 v 0 1", ""],
)
def test_w19_as_many_fight_as_can_and_nobody_faces_three(brawl, bouts):
    assert refused(brawl, f"pair {bouts}") == ("BAD_PAIRING", "W19")
    assert legal(brawl, "pair 1 v 6 2; 0 v 5 3")


def test_w19_the_oldest_contact_names_the_starter():
    state = table("regular 10,10 11,10", "regular 10,16 11,16", foes=["regular 10,5 11,5"])
    tied = after(after(state, "orders 0 to 10,13; 1 to 11,13"), "pair 0 v 2; 1 v 3")
    joined = after(changed(tied, 0, 1, fought=False), "orders 4 to 10,10; 5 to 11,10")
    assert (GAME.prompt(joined).seat, joined.phase.own, joined.phase.foes) == (0, (0, 1), (4, 5))


def test_w40_the_defaults_are_to_hold_and_to_pair_in_id_order(brawl):
    assert GAME.notation(GAME.prompt(brawl).default) == "pair 0 v 2 4; 1 v 3 5"
    assert GAME.notation(GAME.prompt(table("regular 1,1")).default) == "hold"


def test_w20_the_printed_dice():
    printed = {"officer": (8, 0), "sickle-and-hammer": (8, 0), "bear-officer": (10, 3)}
    printed |= dict.fromkeys(("rifleman", "grenadier", "priest", "artilleryman"), (6, 0))
    printed |= dict.fromkeys(("bear-rider", "bear-musician"), (10, 2))
    for profile, dice in printed.items():
        state = table(f"{profile} 5,5")
        assert melee_dice(state, state.figures[0], 0) == dice


@pytest.mark.parametrize(
    ("faces", "loser"), [((3, 2, 4), 0), ((4, 2, 4), None), ((5, 2, 4), 1), ((5, 4, 2), 2), ((5, 3, 3), 2)]
)
def test_w21_a_pair_uses_its_better_total_and_loses_its_lower_roller(faces, loser):
    state = table("regular 10,10", "regular 10,16 11,16")
    assert events_of(events.BoutFought, state, "orders 0 to 10,13", *faces)[0].loser == loser


@pytest.mark.parametrize(
    ("figures", "ordered"),
    [
        (SQUARE, True),
        ("rifleman 10,20 12,20 10,22", True),
        ("rifleman 10,20 12.01,20 10,22", False),
        ("rifleman 10,20 9.3,21.2 10.7,21.2", True),
        ("rifleman 10,20 8.6,20 11.4,20", False),
        ("rifleman 10,20 11.2,20 8.8,21.2", True),
        ("rifleman 10,20 11.2,20 8.8,21.19", False),
        ("regular 10,20 11.4,20 10,21.4", False),
    ],
)
def test_w22_close_order_needs_two_ranks(figures, ordered):
    state = table(figures)
    assert in_close_order(state, state.figures[0]) == ordered
    moved = changed(state, 1, 2, moved=True)
    assert not in_close_order(moved, moved.figures[0])


def test_w22_w46_defenders_add_one_even_if_a_neighbour_falls_first():
    state = after(table("regular 10,14 11,14", SQUARE), "orders 0 to 10,17; 1 to 11.4,17")
    state = replace(changed(state, 4, 5, fought=True), phase=replace(state.phase, foes=(2, 3)))
    first, second = events_of(events.BoutFought, state, "pair 0 v 2; 1 v 3", 6, 1, 3, 2)[:2]
    assert (first.loser, second.loser, second.against[0].roll.modifier) == (2, None, 1)
    assert melee_dice(state, state.figures[2], starter=1) == (6, 0)
