"""Woods, ponds, and the keys of profiles and weapons that revision 2 added."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core.games.wars import GAME, Declaring, Point, events
from gnome_core.games.wars.rules import odds
from gnome_core.games.wars.table.areas import length_inside, polygon
from gnome_core.games.wars.table.geometry import touches
from tests.core.games.wars.harness import ODDITIES
from tests.core.games.wars.table import (
    FAR_FOE,
    after,
    at,
    dead,
    down,
    events_after,
    events_of,
    last_card,
    legal,
    places,
    preview,
    refused,
    statuses,
    table,
)

KIT = {key: ODDITIES[key] for key in ("weapons", "profiles")}
SQUARE = ["8,12", "14,12", "14,16", "8,16"]


def area(kind, *points):
    return {"kind": kind, "points": list(points)}


def target(state, text):
    return preview(state, text).figures[0].targets[0]


@pytest.mark.parametrize("corners", [SQUARE, SQUARE[::-1]])
def test_w55_woods_cost_double_and_count_once_where_they_overlap(corners):
    woods = [area("woods", *corners), area("woods", "8,14", "14,14", "14,17", "8,17")]
    state = table("regular 10,10", areas=woods)
    assert [
        preview(state, f"orders 0 to {end}").figures[0].cost for end in ("10,12", "10,13", "10,18", "2,10")
    ] == [200, 400, 1300, 800]
    assert legal(state, "orders 0 to 10,17")
    assert refused(state, "orders 0 to 10,17.01") == ("TOO_FAR", "W9")
    assert places(after(state, "advance to 10,40")) == ["10,17"]


@pytest.mark.parametrize(
    ("shooter", "foe", "cover"),
    [
        ("10,5", "10,14", "light"),
        ("10,5", "10,20", "light"),
        ("10,14", "10,20", "open"),
        ("9,13", "13,15", "light"),
        ("5,5", "5,20", "open"),
    ],
)
def test_w55_woods_give_light_cover_except_against_a_shot_out_of_them(shooter, foe, cover):
    assert (
        target(
            table(f"regular {shooter}", f"regular {foe}", areas=[area("woods", *SQUARE)]), "orders 0 fire 1"
        ).cover
        == cover
    )


def test_w55_w15_an_egg_needs_3_in_woods():
    assert (
        target(
            table("grenadier 10,14", "regular 10,20", areas=[area("woods", *SQUARE)]), "orders 0 fire 1"
        ).needed
        == 3
    )


@given(st.tuples(*[st.integers(0, 12)] * 4))
def test_a_segment_touches_a_polygon_just_when_it_touches_a_side_or_lies_inside(ends):
    corners = [Point(3, 2), Point(10, 4), Point(5, 9)]
    a, b, shape = Point(*ends[:2]), Point(*ends[2:]), polygon(corners)
    sides = list(zip(corners, corners[1:] + corners[:1], strict=True))
    inside = all((q.x - p.x) * (a.y - p.y) > (q.y - p.y) * (a.x - p.x) for p, q in sides)
    assert shape.touches(a, b) == (inside or any(touches(a, b, p, q) for p, q in sides))
    assert length_inside([shape], a, b) == length_inside([shape, shape], b, a)


def test_w56_a_pond_cannot_be_entered_but_can_be_shot_across_and_gone_round():
    state = table("regular 10,10", "regular 10,24", areas=[area("pond", *SQUARE)])
    assert refused(state, "orders 0 to 10,13") == refused(state, "orders 0 to 10,18") == ("BLOCKED", "W56")
    assert target(state, "orders 0 fire 1").cover == "open"
    assert places(after(state, "advance to 10,18")) == ["10,18"]
    with pytest.raises(gnomes.Refusal, match="stands in a pond"):
        table("regular 10,13", areas=[area("pond", *SQUARE)])


def test_w57_a_greatcoat_is_light_cover_that_adds_to_no_other():
    def shot(shooter, *barriers):
        found = target(table(f"{shooter} 10,10", "greatcoat 10,16", *barriers, **KIT), "orders 0 fire 1")
        return found.cover, found.needed

    assert shot("regular") == shot("regular", "fence 0,15 20,15") == ("light", 4)
    assert shot("regular", "stone_wall 0,15 20,15") == ("hard", 5)
    assert shot("grenadier") == ("open", 1)
    assert (
        preview(table("artilleryman 10,8; gun 10,10", "greatcoat 10,16", **KIT), "canister 1 1").gun.needed
        == 4
    )


def test_w58_a_saving_throw_must_cancel_every_hit():
    state = table("officer 10,10", "guard 10,15; regular 60,40 62,40", **KIT)
    assert statuses(after(state, "orders 0 fire 1", 3, 3, 5, 6))[1] == "standing"
    assert statuses(after(state, "orders 0 fire 1", 3, 3, 5, 4))[1] == "down"
    assert not events_of(events.SaveRolled, state, "orders 0 fire 1", 1, 1)
    assert target(state, "orders 0 fire 1").odds.exact == "56/81"  # This is 1 − (1 − 2/3 × 2/3)².
    assert [each.saved for each in events_of(events.SaveRolled, state, "assault unit 1", 8, 1, 5)] == [True]


def test_w58_thick_skin_comes_before_the_saving_throw():
    profiles = [{"name": "ironclad", "bear": True, "save": 4}]
    state = table("officer 10,10", "ironclad 10,15", profiles=profiles)
    saves = events_of(events.HideTested | events.SaveRolled, state, "orders 0 fire 1", 3, 3, 3, 4, 4)
    assert [(each.roll.faces, each.saved) for each in saves] == [((3, 4), False), ((4,), True)]


@pytest.mark.parametrize(
    ("standing", "needed"),
    [("switzer 10,10 14,10", 5), ("switzer 10,10; guard 14,10", 2), ("switzer 10,10; officer 14,10", 3)],
)
def test_w59_a_unit_checks_on_its_best_morale_number(standing, needed):
    state = dead(table("regular 70,2", f"{standing}; regular 40,40 42,40", **KIT), 3, 4)
    assert events_of(events.MoraleChecked, state, "hold", 6)[0].roll.needed == needed


def test_w60_the_swiss_neither_advance_nor_attack_without_an_alphorn():
    state = table("switzer 10,10", "regular 10,20", friends=["alphorn 70,2"], foes=["alphorn 60,40"], **KIT)
    silent = down(state, 2)
    for order in ("orders 0 to 10,12", "orders 0 fire 1", "fire at unit 1", "assault unit 1"):
        assert legal(state, order)
        assert refused(silent, order) == ("NOT_IN_PLAY", "W60")
    assert places(after(silent, "withdraw")) == ["10,0.5"]
    gunners = table("switzer 10,8; gun 10,10", "regular 10,20", **KIT)
    assert refused(gunners, "canister 1 1") == refused(gunners, "shell 60,10") == ("NOT_IN_PLAY", "W60")
    assert events.FigureFell(0) in events_after(
        table("regular 10,10", "switzer 10,20", **KIT), "assault unit 1", 1, 6
    )


def test_w61_cavalry_moves_18_and_adds_a_d10_with_no_temper_or_thick_skin():
    state = table("lancer 10,5", "regular 10,36", honey=["30,30"], **KIT)
    assert state.phase == Declaring(0)
    happened = events_after(state, "declare charge unit 1", 10)
    assert [type(each) for each in happened] == [events.IntentDeclared, events.ChargeRolled, events.Awaited]
    assert happened[1].roll.sides == 10
    charging = after(state, "declare charge unit 1", 10)
    assert refused(charging, "orders 0 to 10,33.01") == ("TOO_FAR", "W32")
    fight = events_after(charging, "orders 0 to 10,33", 1, 6)
    assert next(each for each in fight if isinstance(each, events.BoutFought)).blow.roll.sides == 10
    assert events.FigureFell(0) in fight
    assert GAME.view(dead(state, 0), 0).scores == (0, 2)


def test_w61_cavalry_pays_for_barriers_and_leaves_no_gap():
    state = after(
        table("lancer 10,5", FAR_FOE, "fence 0,8 20,8", "stone_wall 0,11 20,11", "door 15,4 15,6", **KIT),
        "declare move",
    )
    assert after(state, "orders 0 to 10,17").gaps == ()
    assert refused(state, "orders 0 to 10,17.01") == ("TOO_FAR", "W31")
    assert refused(state, "orders 0 to 18,5") == ("BLOCKED", "W3")


def test_w62_hits_spread_to_the_nearest_comrades_and_then_go_round_again():
    state = table("greatcoat 10,10", "regular 10,15 12,15 13.01,15 60,40", foes=["regular 9,15"], **KIT)
    assert events_of(events.HitsSpread, state, "orders 0 fire 1", 3, 3, 3) == [
        events.HitsSpread(0, (1, 2, 1))
    ]
    assert statuses(after(state, "orders 0 fire 1", 3, 3, 1))[1:4] == ["down", "down", "standing"]
    assert statuses(after(state, "orders 0 fire 1", 3, 1, 1))[1:4] == ["down", "standing", "standing"]
    assert target(state, "orders 0 fire 1").threatened == (2,)


@pytest.mark.parametrize("place", [0, 1])
def test_w62_the_odds_of_shared_hits_match_a_count_of_the_dice(place):
    falls = 0
    for faces in product(range(1, 7), repeat=5):
        taken = len(range(len([face for face in faces[:3] if face >= 4]))[place::2])
        if any(save < 5 for save in faces[3 : 3 + taken]):
            falls += 1
    assert odds.shot(3, 4, False, 5, 2, place) == Fraction(falls, 6**5)


WIDE = KIT | {"weapons": [ODDITIES["weapons"][0], ODDITIES["weapons"][1] | {"blast": 8}]}


def test_w63_a_blast_kills_friend_and_foe_and_the_dead_neither_move_nor_fire():
    state = table("guard 10,10; regular 13.5,16", "regular 10,16 10,20.5 10,21.51 60,40", **WIDE)
    happened = events_after(state, "orders 0 fire 2; 1 to 18,16 then fire 4")
    assert happened[1:4] == (
        events.EggBurst(0, at(10, 16), 800, (1, 2, 3)),
        events.FiguresDied((1, 2, 3)),
        events.ShotLost(1, 4),
    )
    assert target(state, "orders 0 fire 2").threatened == (1, 3)


def test_w63_a_throw_that_misses_has_no_blast_and_a_unit_order_spares_friends():
    fenced = table("guard 10,10", "regular 10,16", "fence 0,13 20,13", **KIT)
    assert not events_of(events.EggBurst, fenced, "orders 0 fire 1", 2)
    assert events_of(events.EggBurst, fenced, "fire at unit 1", 3)
    assert refused(table("guard 10,10", "regular 10,14", **WIDE), "fire at unit 1") == ("BAD_TARGET", "W63")


@pytest.mark.parametrize(("face", "revived"), [(4, False), (5, True)])
def test_w64_an_american_medic_rolls_a_d6(face, revived):
    state = after(last_card(down(table("yankee 10,10; regular 11.2,10", **KIT), 1)), "hold")
    assert preview(state, "treat 1").odds[0].exact == "1/3"
    (treated,) = events_of(events.FigureTreated, state, "treat 1", face)
    assert (treated.roll.sides, treated.revived) == (6, revived)
