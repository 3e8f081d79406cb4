"""Tests of bear cavalry, both under orders and out of control."""

import pytest
from msgspec.structs import replace

from gnome_core.games.wars import GAME, events
from gnome_core.games.wars.state import Declaring, Intent, Ordering
from tests.core.games.wars.table import (
    FAR_FOE,
    after,
    at,
    dead,
    events_of,
    legal,
    places,
    preview,
    refused,
    statuses,
    table,
)

BEAR = "bear-rider 10,10"


def provoked(state):
    return replace(state, phase=Declaring(0, 1))


def test_w31_a_moving_bear_keeps_its_12in_and_fires_at_minus_one():
    state = after(table(BEAR, "regular 10,17"), "declare move")
    orders = ("orders 0 fire 1", "orders 0 fire 1 to 22,10")
    assert [events_of(events.ShotFired, state, each)[0].roll.modifier for each in orders] == [0, -1]
    assert refused(state, "orders 0 to 22.01,10") == ("TOO_FAR", "W31")


def test_w32_a_charge_adds_a_d8_and_must_near_its_target():
    start = table(BEAR, "regular 10,30")
    state = after(start, "declare charge 1", 2, 5)
    assert events_of(events.BoutFought, state, "orders 0 to 10,27")
    assert events_of(events.BoutFought, state, "charge 1")
    assert refused(state, "orders 0 to 10,27.01") == ("TOO_FAR", "W32")
    assert refused(state, "orders 0 to 11,10") == refused(state, "withdraw") == ("BAD_CHARGE", "W32")
    assert refused(state, "orders 0 fire 1") == refused(state, "fire 1") == ("MAY_NOT_FIRE", "W32")
    assert refused(start, "declare charge") == ("BAD_CHARGE", "W32")
    walking = after(table(BEAR, "regular 10,20", rules=1), "declare move")
    assert refused(walking, "orders 0 to 10,16.5") == ("CONTACT", "W32")


@pytest.mark.parametrize(("kind", "costs"), [("fence", [4, 6]), ("shrub", [4, 6]), ("ditch", [4, 6])])
def test_w33_bears_leave_an_inch_wide_gap(kind, costs):
    state = table(BEAR, FAR_FOE, f"{kind} 0,12 20,12", friends=["regular 10.5,8 10.51,6"])
    state = after(after(state, "declare move"), "orders 0 to 10,20")
    walks = preview(state, "orders 2 to 10.5,13; 3 to 10.51,13").figures
    assert [each.cost for each in walks] == [100 * (costs[0] + 1), 100 * (costs[1] + 3)]


@pytest.mark.parametrize(
    ("honey", "shot_at", "declared", "faces", "rolls", "left"),
    [
        (False, False, "hold", (), [], Intent.HOLD),
        (False, False, "move", (6,), ["grumpy"], Intent.MOVE),
        (False, False, "charge 1", (1,), ["grumpy"], Intent.HOLD),
        (False, True, "move", (1,), ["shot_at"], Intent.HOLD),
        (True, True, "move", (2, 5), ["honey", "shot_at"], Intent.MOVE),
        (True, True, "hold", (2, 6), ["honey", "shot_at"], "rage"),
        (True, True, "move", (1,), ["honey"], "honey"),
    ],
)
def test_w34_the_rolls_stop_at_the_first_that_takes_hold(honey, shot_at, declared, faces, rolls, left):
    state = table(BEAR, honey=["40,10"] if honey else [])
    state, text = provoked(state) if shot_at else state, f"declare {declared}"
    assert [each.roll.purpose for each in events_of(events.TemperTested, state, text, *faces)] == rolls
    then = after(state, text, *faces)
    assert (then.phase == Ordering(0, left)) if isinstance(left, Intent) else (then.units[0].bound == left)


def test_w34_a_miss_provokes_and_halted_bears_may_still_fire():
    assert after(table("regular 10,20", BEAR), "orders 0 fire 1", 1).phase == Declaring(1, 0)
    halted = after(table(BEAR, "regular 10,20"), "declare move", 1)
    assert refused(halted, "orders 0 to 10,11") == refused(halted, "withdraw") == ("MAY_NOT_MOVE", "W34")
    assert legal(halted, "fire 1")


def test_w35_rage_goes_on_from_card_to_card_until_a_bear_is_locked():
    state = after(provoked(table(BEAR, "regular 40,10")), "declare hold", 6)
    assert (places(state), state.units[0].bound) == (["28,10"], "rage")
    assert events_of(events.BearsCalmed, state, "hold") == [events.BearsCalmed(0, "rage")]
    assert events_of(events.UnitDriven, state, "hold")[0].moves[0].path == (at(38.5, 10),)


def test_w36_bears_go_for_the_nearest_honey_and_eat_it():
    state = table(BEAR, honey=["40,10", "10,24"])
    fed = after(state, "declare move", 1)
    assert (places(fed), fed.honey, fed.units[0].bound) == (["10,22"], (at(40, 10),), None)
    hungry = after(table(BEAR, honey=["10,24.01"]), "declare move", 1)
    assert (len(hungry.honey), hungry.units[0].bound) == (1, "honey")


def test_w36_a_friend_in_the_way_is_fought():
    state = table(BEAR, honey=["10,40"], friends=["regular 10,15.1"])
    mauled = after(state, "declare hold", 1, 5, 6)
    assert (places(mauled), statuses(mauled)[2], mauled.melees) == (["10,13.5"], "down", ())
    assert not mauled.figures[0].fought


def test_w41_forced_moves_go_nearest_first_by_quarter_inches():
    state = table("bear-rider 10,7 10,10", FAR_FOE, "stone_wall 0,14.1 20,14.1", honey=["10,40"])
    (driven,) = events_of(events.UnitDriven, state, "declare hold", 1)
    assert [(each.figure, str(each.path[0])) for each in driven.moves] == [(1, "10,14"), (0, "10,12")]
    stuck = after(after(state, "declare hold", 1), "hold")
    assert (stuck.turn, stuck.units[0].bound) == (2, None)


def test_w49_no_brawl_through_a_wall_and_no_rage_at_nobody():
    state = table(BEAR, FAR_FOE, "wall 0,14.1 20,14.1", honey=["10,40"], friends=["regular 10,15.5"])
    assert not events_of(events.Brawled, state, "declare hold", 1)
    calm = after(provoked(dead(table(BEAR, foes=["regular 60,40"]), 1)), "declare move", 6)
    assert (places(calm), calm.units[0].bound, GAME.prompt(calm).seat) == (["10,10"], None, 1)


def test_w37_thick_skin_is_rolled_for_each_hit():
    state = table("regular-officer 10,15", "bear-rider 10,10 30,10 40,10")
    assert statuses(after(state, "orders 0 fire 1", 6, 6, 3, 3))[1] == "standing"
    assert statuses(after(state, "orders 0 fire 1", 6, 6, 3, 4))[1] == "down"
    assert statuses(after(state, "orders 0 to 10,13", 8, 1, 1))[1] == "standing"


def test_w36_a_bear_eats_one_of_two_pots_at_one_point():
    assert after(table(BEAR, honey=["10,20", "10,20"]), "declare move", 1).honey == (at(10, 20),)


def test_w49_bears_that_honey_does_not_bind_leave_it_alone():
    free = after(table(BEAR, honey=["10,20"]), "declare move", 2, 2)
    assert after(free, "orders 0 to 10,20").honey == (at(10, 20),)
