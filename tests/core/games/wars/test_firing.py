"""Tests of small arms and the howitzer."""

import pytest

from gnome_core import Roll
from gnome_core.games.wars import events
from tests.core.games.wars.table import (
    after,
    at,
    changed,
    dead,
    down,
    events_after,
    events_of,
    legal,
    preview,
    refused,
    statuses,
    table,
)

CREW = "artilleryman 10,8.3 8.5,9 11.5,9; gun 10,10"


def facing(profile, gap, *barriers):
    radius = 1 if profile.startswith("bear") else 0.5
    state = table(f"{profile} 10,5", f"regular 10,{5.5 + radius + gap:.2f}", *barriers)
    return after(state, "declare move") if radius == 1 else state


@pytest.mark.parametrize(
    ("profile", "dice", "bands"),
    [
        ("rifleman", 1, {6: 3, 12: 3, 12.01: 4, 24: 4, 24.01: 5, 36: 5}),
        ("officer", 2, {6: 3, 6.01: 4, 12: 4}),
        ("bear-rider", 1, {6: 3, 6.01: 4, 12: 4, 12.01: 5, 24: 5}),
    ],
)
def test_w12_each_band_includes_its_limit(profile, dice, bands):
    for gap, needed in bands.items():
        (shot,) = events_of(events.ShotFired, facing(profile, gap), "orders 0 fire 1", *[needed] * dice)
        assert (shot.roll, shot.hits) == (Roll(6, (needed,) * dice, 0, needed, "shot"), dice)
        assert not events_of(events.FigureFell, facing(profile, gap), "orders 0 fire 1", *[needed - 1] * dice)
    assert refused(facing(profile, max(bands) + 0.01), "orders 0 fire 1") == ("OUT_OF_RANGE", "W12")


def test_w13_cover_is_taken_off_the_roll_and_a_seven_is_refused():
    for kind, modifier in (("fence", -1), ("stone_wall", -2), ("window", -2), ("door", -2)):
        (shot,) = events_of(
            events.ShotFired, facing("rifleman", 10, f"{kind} 0,10 20,10"), "orders 0 fire 1", 4
        )
        assert (shot.roll.modifier, shot.hits) == (modifier, modifier == -1)
    assert refused(facing("rifleman", 30, "door 0,10 20,10"), "orders 0 fire 1") == ("CANNOT_HIT", "W13")
    assert refused(facing("rifleman", 10, "wall 10,10 20,10"), "orders 0 fire 1") == ("OUT_OF_SIGHT", "W3")


def test_w4_a_shooter_ignores_its_own_cover_and_only_the_best_counts():
    def cover(gap, *barriers):
        return events_of(events.ShotFired, facing("rifleman", gap, *barriers), "orders 0 fire 1")[0].cover

    assert cover(10, "fence 0,6.5 20,6.5") == "open"
    assert cover(10, "fence 0,6.51 20,6.51") == "light"
    assert cover(10, "fence 0,8 20,8", "door 0,9 20,9", "shrub 0,10 20,10") == "hard"
    assert cover(8, "fence 9,5 10.5,15") == "light"  # It runs close by both.


def test_w15_an_egg_needs_a_roll_only_against_cover():
    assert events_after(facing("grenadier", 8), "orders 0 fire 1")[:2] == (
        events.EggThrown(0, 1, 800, None, 1),
        events.FigureFell(1),
    )
    assert refused(facing("grenadier", 8.01), "orders 0 fire 1") == ("OUT_OF_RANGE", "W15")
    for kind, needed in (("fence", 3), ("stone_wall", 3), ("door", 4), ("window", 4)):
        (egg,) = events_of(
            events.EggThrown, facing("grenadier", 8, f"{kind} 0,10 20,10"), "orders 0 fire 1", 3
        )
        assert (egg.roll, egg.hits) == (Roll(6, (3,), 0, needed, "egg"), needed == 3)


def test_w10_early_shots_then_moves_then_late_shots():
    state = table("regular 10,10 20,10 30,10", "regular 10,20 20,20")
    order = "orders 2 to 30,11 then fire 4; 1 to 20,17; 0 fire 3 to 10,9"
    kinds = [type(each).__name__ for each in events_after(state, order, 3)]
    assert kinds[:5] == ["ShotFired", "FigureFell", "UnitMoved", "MeleesChanged", "ShotLost"]


def test_w43_only_standing_enemies_are_shot_and_overkill_is_lost():
    state = table("regular 10,10 12,10", "regular 10,20 12,20")
    assert events_of(events.ShotLost, state, "orders 0 fire 2; 1 fire 2", 6) == [events.ShotLost(1, 2)]
    assert (
        refused(state, "orders 0 fire 1")
        == refused(down(state, 2), "orders 0 fire 2")
        == ("BAD_TARGET", "W43")
    )


def test_w14_locked_figures_neither_move_nor_fire_nor_are_aimed_at():
    state = changed(table("regular 10,10 12,10", "regular 10,20 12,20"), 0, 2, locked=True)
    for order in ("0 to 10,9", "0 fire 3", "1 fire 2"):
        assert refused(state, f"orders {order}") == ("LOCKED", "W14")


def test_w26_a_gun_needs_crew_within_an_inch_and_moves_six():
    state = table("artilleryman 10,7.5 12.51,10; gun 10,10", "regular 10,20")
    assert preview(state, "hold").gun.crew == (0,)
    assert legal(state, "orders gun to 4,10; 0 to 4,8")
    assert refused(state, "orders gun to 3.99,10") == ("TOO_FAR", "W26")
    assert refused(state, "canister 1 2") == ("NO_CREW", "W27")
    assert refused(dead(state, 0), "canister 1 1") == ("NO_CREW", "W26")
    assert refused(table(CREW, "regular 9,30", "wall 0,20 20,20"), "shell 10,40") == ("OUT_OF_SIGHT", "W26")


def test_w27_canister_takes_the_nearest_first_within_24in():
    state = table(CREW, "regular 10,35.51 10,30 10,23.5 16,24", "wall 12,17 14,17")
    (shot,) = events_of(events.CanisterFired, state, "canister 1 2", 3, 3, 3, 3, 2, 2, 2, 2)
    assert (shot.range, shot.roll.needed, shot.hits) == (1200, 3, 4)
    assert [each.figure for each in events_of(events.FigureFell, state, "canister 1 1", 3, 3, 3, 3)] == [5, 4]
    assert (
        events_of(events.CanisterFired, table(CREW, "regular 10,23.51"), "canister 1 1")[0].roll.needed == 4
    )
    assert refused(table(CREW, "regular 10,35.51"), "canister 1 1") == ("OUT_OF_RANGE", "W27")


def test_w28_rerolled_ones_that_make_twelve_blow_up_the_gun():
    state = table(CREW, "regular 10,20 40,40 42,40", friends=["regular 30,5"])
    assert statuses(after(state, "canister 1 1", 1, 1, 6, 2, 6, 5))[:4] == ["standing"] * 3 + ["down"]
    blown = after(state, "canister 1 1", 1, 1, 6, 2, 6, 6)
    assert (statuses(blown)[:4], blown.units[0].gun.destroyed) == (["dead"] * 3 + ["standing"], True)


def test_w29_duds_direct_hits_and_misses():
    state = table(CREW)

    def fired(aim, *faces):
        (shell,) = events_of(events.ShellFired, state, f"shell {aim}", *faces)
        return shell.flight, shell.landed

    assert fired("59,10", 2) == ("dud", None)
    assert fired("59,10", 5, 3, 91) == ("direct", at(59, 12))
    assert fired("59.01,10", 5, 6, 6, 271) == ("miss", at(59.01, -2))
    assert fired("35.01,10", 6, 1, 17) == ("direct", at(35.01, 10))
    assert refused(state, "shell 35,10") == ("OUT_OF_RANGE", "W29")
    strict = table(CREW, howitzer_dead_zone=True)
    assert refused(strict, "shell 46.99,10.1") == ("OUT_OF_RANGE", "W29")
    assert legal(strict, "shell 47,10")


def test_w30_w6_a_blast_kills_friend_and_foe_unless_a_wall_saves_them():
    wall = "stone_wall 49,9 49,11"
    state = table(
        CREW, "regular 50,12 50,7.99 48.5,10 51.5,10 60,30 62,30 64,30", wall, friends=["regular 1,1"]
    )
    state = changed(down(state, 10), 10, at=at(50, 10))
    assert events_of(events.FiguresDied, state, "shell 50,10", 6, 1, 1, 4) == [events.FiguresDied((3, 6, 10))]
    assert events_of(events.FiguresDied, state, "shell 50,10", 6, 1, 1, 3) == [
        events.FiguresDied((3, 5, 6, 10))
    ]


def test_w47_a_bear_that_is_saved_takes_the_next_hit_and_shells_are_aimed_on_the_table():
    state = table(CREW, "bear-rider 10,20 10,23 10,26")
    saves = events_of(events.HideTested, state, "canister 1 1", 3, 3, 3, 2, 3, 4, 1)
    assert [(each.figure, each.saved) for each in saves] == [(3, True), (3, False), (4, True)]
    assert refused(state, "shell 72.01,10") == ("OFF_TABLE", "W47")
