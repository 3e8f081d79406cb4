"""Tests of cards, morale, the medic phase and victory."""

from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.games.wars import GAME, events
from gnome_core.games.wars.state import Treating
from gnome_core.values import put
from tests.core.games.wars.table import (
    FAR_FOE,
    after,
    at,
    changed,
    dead,
    down,
    events_of,
    last_card,
    legal,
    places,
    refused,
    statuses,
    table,
)
from tests.play import play_on


def test_w7_each_unit_with_someone_standing_is_drawn_once_a_turn():
    match = play_on(gnomes.new_match("wars", seed="cards", options={"turns": 2}), "passive")
    cards = [each.unit for each in match.events() if isinstance(each, events.CardDrawn)]
    assert sorted(cards[:6]) == sorted(cards[6:]) == [0, 1, 2, 3, 4, 5]
    assert cards[:6] != cards[6:]
    assert after(dead(table("regular 1,1", foes=["regular 9,9"]), 1), "hold").drawn == (0, 2)


def test_w42_a_view_holds_the_whole_state():
    match = play_on(gnomes.new_match("wars", seed="open"), until=12)
    assert GAME.resample(match.view(None), gnomes.QuickChance(1)) == match.state


def test_w8_a_unit_at_half_strength_checks_and_may_run_off_the_table():
    full = table("regular 1,1", "regular 10,34.5 20,34.49 30,30; regular-officer 40,30")
    assert not events_of(events.MoraleChecked, dead(full, 3), "hold")
    assert events_of(events.MoraleChecked, dead(full, 2, 3), "hold", 3)[0].passed
    routed = after(dead(full, 3, 4), "hold", 3)
    assert places(routed, 1)[:2] == ["10,46.5", "20,46.49"]
    assert (statuses(routed)[1:3], routed.turn) == (["dead", "standing"], 2)
    crew = table("regular 1,1", "artilleryman 10,30 12,30; gun 11,32")
    assert not events_of(events.MoraleChecked, dead(crew, 1), "hold")


def test_w23_close_order_spares_the_check_unless_the_unit_moved_on_its_last_card():
    lost = " ".join(f"{x},40" for x in range(20, 25))
    state = table("regular 1,1", f"rifleman {lost} 10,20 11.4,20 10,21.4; priest 30,30")
    state = dead(state, 1, 2, 3, 4, 5)
    assert events_of(events.StoodFirm, state, "hold") == [events.StoodFirm(1)]
    assert events_of(
        events.MoraleChecked,
        replace(state, units=put(state.units, 1, replace(state.units[1], moved=True))),
        "hold",
    )
    assert events_of(events.MoraleChecked, dead(state, 6, 7, 8), "hold")


def rounds(ours, theirs=FAR_FOE, *barriers, fallen=(1,), **keys):
    return after(last_card(down(table(ours, theirs, *barriers, **keys), *fallen)), "hold")


def test_w24_a_priest_has_18in_for_walking_and_treating():
    state = rounds("priest 10,10; rifleman 10,26.5 10,5", fallen=(1, 2))
    assert state.phase == Treating(0, 1800, ())
    assert legal(state, "treat 1 via 10,25")
    assert refused(state, "treat 1 via 10,25.01") == ("TOO_FAR", "W24")
    assert refused(state, "treat 1 via 10,24.99") == ("OUT_OF_RANGE", "W24")
    close = rounds("priest 10,10; rifleman 10,11.5 10,5", fallen=(1, 2))
    assert after(close, "treat 1").phase == Treating(0, 1500, ())


def test_w24_a_priest_avoids_contact_and_treats_only_friends_on_foot_on_his_side_of_a_wall():
    state = rounds(
        "priest 10,10; rifleman 10,15", "regular 14,15 30,30", friends=["bear-rider 6,10"], fallen=(1, 3, 4)
    )
    assert refused(state, "treat 1 via 11.2,15") == ("CONTACT", "W24")
    assert (
        refused(state, "treat 3")
        == refused(state, "treat 4")
        == refused(state, "treat 0")
        == ("BAD_PATIENT", "W24")
    )
    walled = rounds("priest 10,10; rifleman 10,11.2", FAR_FOE, "wall 8,10.6 12,10.6")
    assert refused(walled, "treat 1 via 10.1,10") == ("BLOCKED", "W24")
    assert len(events_of(events.MedicMoved, walled, "treat 1")[0].move.path) > 1


def test_w25_w6_five_on_a_d8_revives_and_the_untreated_die():
    state = rounds("priest 10,10; rifleman 10,12 20,20 22,20 24,20")
    assert [statuses(after(state, *each))[1] for each in (("treat 1", 5), ("treat 1", 4), ("done",))] == [
        "standing",
        "dead",
        "dead",
    ]
    assert refused(changed(state, 2, at=at(10, 12.9)), "treat 1") == ("OVERLAP", "W25")
    assert refused(changed(state, 5, at=at(10, 15)), "treat 1") == ("CONTACT", "W25")


def test_w50_the_fallen_are_not_in_a_patients_way():
    state = rounds("priest 10,10; rifleman 10,12 20,20", fallen=(1, 2))
    piled = changed(state, 2, at=at(10, 12.5))
    assert refused(after(piled, "treat 1", 8), "treat 2") == ("OVERLAP", "W25")


def test_w39_the_scores_decide_at_the_turn_limit():
    objectives = [
        {"name": "Held", "at": "10,13.5"},
        {"name": "Too far", "at": "13.51,10"},
        {"name": "Shared", "at": "7,10"},
    ]
    state = table(
        "regular 10,10 20,20", "regular 4,10 30,30", foes=["bear-rider 40,40"], turns=1, objectives=objectives
    )
    outcome = GAME.outcome(after(last_card(down(state, 1, 3, 4)), "hold"))
    assert outcome == gnomes.Outcome((1, 2), (1 + 3 + 5, 1), (0,), "turn limit")
    assert GAME.outcome(after(last_card(table("regular 1,1", turns=1)), "hold")).winners == ()


def test_w39_a_side_with_nobody_standing_loses_whatever_the_score():
    state = last_card(table("regular 10,10 12,10 14,10", "regular 10,20"))
    outcome = GAME.outcome(after(dead(state, 1, 2), "orders 0 fire 3", 6))
    assert outcome == gnomes.Outcome((1, 2), (1, 2), (0,), "wiped out")
    lone = last_card(dead(table("artilleryman 10,8.3; gun 10,10", "regular 10,20"), 1))
    lone = changed(lone, 1, status=lone.figures[0].status, at=at(10, 11.5))
    assert GAME.outcome(after(lone, "canister 1 1", 1, 1, 2, 2, 6, 6)) == gnomes.Outcome(
        (1, 1), (1, 4), (), "wiped out"
    )


def test_w40_resigning_loses_at_once():
    assert gnomes.new_match("wars").resign(0).outcome == gnomes.Outcome((2, 1), (0, 0), (1,), "conceded")


def test_w7_a_revived_unit_has_no_card_until_the_next_turn():
    state = rounds("priest 10,10; rifleman 10,12")
    assert GAME.view(replace(state, drawn=(0,)), 0).deck == ()
