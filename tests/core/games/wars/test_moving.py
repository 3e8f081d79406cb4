"""Tests of paths, and of the unit orders that find them."""

import pytest

from gnome_core.games.wars import events
from gnome_core.games.wars.rules.melee import formed_up
from tests.core.games.wars.table import (
    FAR_FOE,
    after,
    at,
    changed,
    dead,
    down,
    events_of,
    legal,
    places,
    refusal,
    refused,
    table,
)


def test_w9_a_gnome_has_12in_or_6in_if_it_fires():
    state = table("regular 10,10 12,10", "regular 10,30")
    assert legal(state, "orders 0 to 10,22; 1 fire 2 to 12,4")
    assert refused(state, "orders 0 to 10,22.01") == ("TOO_FAR", "W9")
    assert refused(state, "orders 0 to 10,16.01 then fire 2") == ("TOO_FAR", "W9")


def test_a_refusal_names_the_figure_the_rule_and_the_measurement():
    found = refusal(table("rifleman 10,10; officer 12,10"), "orders 0 to 10,23.2")
    assert str(found) == "rifleman 0 would move 13.2in and has 12in. (W9)"
    assert found.details == {"figure": "0", "measured": "1320", "allowed": "1200"}


def test_w2_a_path_has_at_most_eight_legs_each_rounded_up():
    state, zigzag = table("regular 10,10"), "11,11 12,10 " * 4
    assert events_of(events.UnitMoved, state, f"orders 0 to {zigzag}")[0].moves[0].cost == 8 * 142
    assert refused(state, f"orders 0 to {zigzag} 12,10.1") == ("BAD_PATH", "W2")


@pytest.mark.parametrize(
    ("kind", "foot", "bear"),
    [
        ("fence", 600, 400),
        ("shrub", 600, 400),
        ("ditch", 600, 400),
        ("stone_wall", 800, None),
        ("wall", None, None),
        ("window", None, None),
        ("door", 400, None),
    ],
)
def test_w3_what_each_barrier_costs(kind, foot, bear):
    line = f"{kind} 0,12 20,12"
    riding = after(table("bear-rider 10,10", FAR_FOE, line), "declare move")
    for state, cost in ((table("regular 10,10", FAR_FOE, line), foot), (riding, bear)):
        if cost:
            assert events_of(events.UnitMoved, state, "orders 0 to 10,14")[0].moves[0].cost == cost
        else:
            assert refused(state, "orders 0 to 10,14") == ("BLOCKED", "W3")
    gun = table("artilleryman 10,8; gun 10,10", FAR_FOE, line)
    assert refused(gun, "orders gun to 10,14") == ("BLOCKED", "W3")


def test_w5_where_a_base_may_go():
    state = table("regular 2,2 4,2", FAR_FOE, "fence 0,6 2,6", "stone_wall 2,6 4,6")
    assert legal(state, "orders 0 to 0.5,2")
    assert refused(state, "orders 0 to 0.49,2") == ("OFF_TABLE", "W5")
    assert legal(state, "orders 0 to 5,2")
    assert refused(state, "orders 0 to 4.99,2") == ("OVERLAP", "W5")
    assert legal(down(state, 1), "orders 0 to 4,2")
    assert refused(state, "orders 0 to 1,6 1,7") == ("BAD_PATH", "W5")
    assert events_of(events.UnitMoved, state, "orders 0 to 2,7")[0].moves[0].cost == 500 + 400
    assert refused(table("regular 2,2", "regular 6,2"), "orders 0 to 8,2") == ("BLOCKED", "W5")


def test_w44_figures_may_swap_places_and_pass_their_own_gun_only():
    assert places(after(table("regular 2,2 4,2"), "orders 0 to 4,2; 1 to 2,2")) == ["4,2", "2,2"]
    assert refused(table("regular 2,2 4,2"), "orders 0 to 3,5; 1 to 3,5.5") == ("OVERLAP", "W5")
    assert refused(table("regular 2,2"), "orders 0 to 2,2") == ("BAD_PATH", "W44")
    gun = "artilleryman 30,30; gun 6,2"
    assert legal(table("regular 2,2", friends=[gun]), "orders 0 to 9,2")
    assert refused(table("regular 2,2", gun), "orders 0 to 9,2") == ("BLOCKED", "W5")


def test_w11_russians_without_an_officer_do_not_advance():
    led = table("rifleman 10,10 12,10; officer 14,10", "regular 10,30")
    state = dead(led, 2)
    assert legal(led, "orders 0 to 10,10.01")
    assert refused(state, "orders 0 to 10,10.01") == refused(state, "assault 1") == ("NO_OFFICER", "W11")
    assert legal(state, "orders 0 to 10,9; 1 fire 3")
    assert places(after(state, "advance to 10,20")) == places(state)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("orders 9 to 3,3", ("NO_SUCH_FIGURE", "W39")),
        ("orders 0 fire 9", ("NO_SUCH_FIGURE", "W39")),
        ("orders 2 to 3,3", ("WRONG_UNIT", "W7")),
        ("unit 1: hold", ("WRONG_UNIT", "W7")),
        ("orders 0 to 3,3; 0 to 4,4", ("ORDERED_TWICE", "W10")),
        ("orders 1 to 3,3", ("NOT_STANDING", "W6")),
        ("orders 0 to 9999,-9999", ("OFF_TABLE", "W5")),
        ("orders gun to 3,3", ("NO_CREW", "W26")),
        ("advance to objective 0", ("NO_SUCH_PLACE", "W39")),
        ("advance to 80,1", ("OFF_TABLE", "W5")),
        ("assault unit 999999", ("NO_SUCH_UNIT", "W39")),
        ("fire at unit 0", ("BAD_TARGET", "W43")),
        ("fire at unit 1", ("OUT_OF_RANGE", "W12")),
        ("take cover", ("NO_COVER", "W48")),
        ("charge unit 1", ("BAD_CHARGE", "W32")),
        ("done", ("WRONG_PHASE", "W10")),
    ],
)
def test_absurd_orders_are_refused(text, verdict):
    assert refused(down(table("regular 2,2 4,2"), 1), text) == verdict


def test_w48_an_advance_goes_round_a_building_and_in_at_its_door():
    house = {"corners": ["8,8", "14,12"], "doors": ["14,10"]}
    state = table("regular 12,7", buildings=[house])
    (move,) = events_of(events.UnitMoved, state, "advance to 11,10")[0].moves
    assert (len(move.path), move.path[-1]) == (3, at(11, 10))
    assert move.path[0].x > 1400


def test_w48_only_an_assault_makes_contact_and_the_medic_stays_out():
    state = table("regular 10,10 12,10; medic 14,10", "regular 10,18 12,18 14,18")
    assert not events_of(events.MeleesChanged, state, "advance to unit 1")
    (melee,) = events_of(events.MeleesChanged, state, "assault unit 1")[0].melees
    assert {contact.mover for contact in melee.contacts} == {0, 1}


@pytest.mark.parametrize("count", range(3, 9))
def test_w48_forming_up_gives_close_order_next_turn(count):
    state = table("rifleman " + " ".join(f"{10 + 2 * i},10" for i in range(count - 1)) + "; officer 8,10")
    assert not formed_up(state, 0)
    assert formed_up(changed(after(state, "form up"), *range(count), moved=False), 0)


def test_w48_cover_is_taken_on_the_far_side_and_fire_is_spread():
    state = table("regular 10,10 12,10", "regular 10,22 12,22", "stone_wall 8,13 14,13")
    shots = events_of(events.ShotFired, state, "take cover and fire at unit 1")
    assert sorted((each.target, each.cover) for each in shots) == [(2, "open"), (3, "open")]
    assert {each.at.y for each in after(state, "take cover").standing(0)} == {1230}


def test_w48_a_gun_and_its_crew_move_together():
    moved = after(table("artilleryman 10,8.3; gun 10,10"), "advance to 10,30")
    assert (moved.units[0].gun.at, places(moved)) == (at(10, 16), ["10,14.3"])
    assert places(after(table("regular 10,20"), "withdraw")) == ["10,8"]


def test_w9_a_refusal_says_how_much_of_the_cost_is_for_barriers():
    found = refusal(table("rifleman 10,10", FAR_FOE, "stone_wall 0,12 20,12"), "orders 0 to 10,19")
    assert found.message == "rifleman 0 would move 13in, 4in of it for terrain, and has 12in."


def test_w32_gnomes_on_foot_are_told_to_assault():
    assert refusal(table("regular 10,10"), "charge unit 1").message.startswith("Only riders charge.")


def test_w44_a_path_touches_at_most_forty_barriers():
    doors = [f"door 0,{11.05 + n / 10:.2f} 20,{11.05 + n / 10:.2f}" for n in range(41)]
    state = table("regular 10,10", FAR_FOE, *doors)
    assert legal(state, "orders 0 to 10,15.04")
    assert refused(state, "orders 0 to 10,15.06") == ("BAD_PATH", "W44")
    assert places(after(state, "advance to 10,20")) == ["10,15"]


def test_w48_fire_is_spread_over_a_target_of_more_than_twelve():
    ours, theirs = (" ".join(["regular", *(f"{x},{y}" for x in range(10, 50, 2))]) for y in (10, 20))
    shots = events_of(events.ShotFired, table(ours, theirs), "fire at unit 1")
    assert sorted(each.target for each in shots) == list(range(20, 40))
