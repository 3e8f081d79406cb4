"""The places where revision 2 went back to the printed text, each under both revisions."""

import pytest

import gnome_core as gnomes
from gnome_core.audit.explanation import cited_rules
from gnome_core.games.wars import GAME, events
from gnome_core.text.rulebook import rules_in
from tests.core.games.wars.table import (
    FAR_FOE,
    after,
    dead,
    events_after,
    events_of,
    legal,
    preview,
    refusal,
    refused,
    table,
)
from tests.play import play_on

both = pytest.mark.parametrize("rules", [1, 2])
CREW = "artilleryman 10,8; gun 10,10"


@pytest.mark.parametrize(
    ("rules", "kind", "needed"),
    [(1, "stone_wall", 1), (1, "window", 1), (2, "stone_wall", 3), (2, "window", 4)],
)
def test_w15_every_barrier_that_an_egg_crosses_counts(rules, kind, needed):
    state = table("grenadier 15,9", "regular 15,14", f"{kind} 0,10 30,10", rules=rules)
    assert preview(state, "orders 0 fire 1").figures[0].targets[0].needed == needed
    (throw,) = events_of(events.EggThrown, state, "orders 0 fire 1")
    assert (throw.roll.needed if throw.roll else 1) == needed


def test_w11_the_officer_must_be_within_command_range():
    def far(**keys):
        return table("rifleman 5,5; officer 65,1", "regular 5,40", **keys)

    assert legal(far(rules=1), "orders 0 to 5,17")
    assert refused(far(), "orders 0 to 5,17") == ("NO_OFFICER", "W11")
    assert "has no officer within 12in" in refusal(far(), "orders 0 to 5,17").message
    assert legal(far(command_range=60), "orders 0 to 5,17")
    assert legal(table("rifleman 5,5; officer 18,5", "regular 5,40"), "orders 0 to 5,17; 1 to 30,5")
    late = table("rifleman 5,5; officer 18.01,5", "regular 5,40")
    assert refused(late, "orders 0 to 5,17; 1 to 8,5") == ("NO_OFFICER", "W11")
    assert [each.figure for each in preview(late, "advance to unit 1").orders.figures] == [1]


def test_w11_an_advance_is_judged_by_the_enemy_nearest_to_its_end():
    old, new = (table("rifleman 5,10", "regular 5,5 5,28", rules=rules) for rules in (1, 2))
    assert legal(old, "orders 0 to 5,22")
    assert refused(new, "orders 0 to 5,22") == ("NO_OFFICER", "W11")
    assert legal(old, "orders 0 to 5,13")
    assert legal(new, "orders 0 to 5,13")


def morale_events(standing, rules):
    """Unit 1 has lost half of its figures, and its card comes next."""
    count = len(standing.split())
    fallen = " ".join(f"{40 + 2 * n},40" for n in range(count))
    state = table("regular 70,2", f"rifleman {standing} {fallen}", rules=rules)
    happened = events_after(dead(state, *range(1 + count, 1 + 2 * count)), "hold")
    return [type(each) for each in happened if isinstance(each, events.StoodFirm | events.MoraleChecked)]


def test_w23_more_than_half_in_close_order_is_enough():
    four_and_two = "10,10 11.5,10 13,10 14.5,10 10,11.5 11.5,11.5"
    assert morale_events(four_and_two, 1) == [events.MoraleChecked]
    assert morale_events(four_and_two, 2) == [events.StoodFirm]
    half = "10,10 11.5,10 10,11.5 11.5,11.5 20,10 24,10 28,10 32,10"
    assert morale_events(half, 2) == [events.MoraleChecked]


def test_w32_bears_may_make_contact_by_an_ordinary_move_but_do_not_fire():
    old, new = (after(table("bear-rider 10,5", "regular 10,15", rules=n), "declare move") for n in (1, 2))
    assert refused(old, "orders 0 to 10,12") == ("CONTACT", "W32")
    assert refused(old, "assault unit 1") == ("BAD_CHARGE", "W32")
    assert events_of(events.BoutFought, new, "orders 0 to 10,12")
    assert events_of(events.BoutFought, new, "assault unit 1")
    assert GAME.parse("assault unit 1") in GAME.choices(new)
    assert (
        refused(new, "orders 0 fire 1 to 10,12")
        == refused(new, "orders 0 to 10,12 then fire 1")
        == ("CONTACT", "W32")
    )


@pytest.mark.parametrize(("rules", "gaps", "cost"), [(1, 0, 700), (2, 1, 500)])
def test_w33_crossing_a_ditch_leaves_a_path(rules, gaps, cost):
    state = table("bear-rider 10,10", FAR_FOE, "ditch 0,12 20,12", friends=["regular 10,8"], rules=rules)
    state = after(after(state, "declare move"), "orders 0 to 10,20")
    assert len(state.gaps) == gaps
    assert preview(state, "orders 2 to 10,13").figures[0].cost == cost


@pytest.mark.parametrize(("rules", "provoker"), [(1, 0), (2, None)])
def test_w34_w49_only_enemy_fire_provokes_bears(rules, provoker):
    state = table(CREW, FAR_FOE, friends=["bear-rider 50,10"], rules=rules)
    state = after(state, "shell 50,10", 6, 1, 1, 1)
    assert state.units[2].provoked_by == provoker
    rolls = events_of(events.TemperTested, after(state, "hold"), "declare hold")
    assert [each.roll.purpose for each in rolls] == ([] if provoker is None else ["shot_at"])
    hostile = table(CREW, FAR_FOE, foes=["bear-rider 50,10"], rules=rules)
    assert after(hostile, "shell 50,10", 6, 1, 1, 1).units[2].provoked_by == 0


@pytest.mark.parametrize(("rules", "caught"), [(1, (0,)), (2, (2,))])
def test_w28_w30_a_blast_catches_any_part_of_a_base_and_the_crew_like_anyone(rules, caught):
    state = table("artilleryman 2.5,5; gun 5,5", "regular 5,15", friends=["rifleman 6.1,6.1"], rules=rules)
    happened = events_after(state, "canister 1 1", 1, 1, 2, 2, 6, 6)
    assert [each.caught for each in happened if isinstance(each, events.BlastStruck)] == [caught]
    assert events.FiguresDied(caught) in happened


def rulebook(rules):
    return {rule.id: rule for rule in rules_in(gnomes.find_game("wars", rules).rulebook)}


@both
def test_w26_a_shell_needs_a_line_of_sight_as_in_the_core_game(rules):
    assert refused(table(CREW, FAR_FOE, "wall 20,0 20,20", rules=rules), "shell 50,10") == (
        "OUT_OF_SIGHT",
        "W26",
    )
    assert "C" in rulebook(rules)["W26"].mark


def test_revision_1_keeps_its_own_words_and_none_of_the_later_rules():
    old, new = rulebook(1), rulebook(2)
    assert list(old) == [f"W{n}" for n in range(1, 51)]
    assert all(
        old[id].text != new[id].text for id in ("W11", "W15", "W23", "W28", "W30", "W32", "W33", "W34", "W49")
    )
    text = gnomes.find_game("wars", 1).rulebook
    assert not [
        word
        for word in ("command_range", "woods", "`deploy`", "revision", *new.keys() - old.keys())
        if word in text
    ]


@pytest.mark.parametrize(("rules", "words"), [(1, "nearest standing enemy closer"), (2, "command_range")])
def test_explain_quotes_the_revision_that_was_played(rules, words):
    match = gnomes.load(play_on(gnomes.new_match("wars", seed="x", rules=rules), until=6).save())
    assert words in cited_rules(match.game, ["W11"])[0].text


@pytest.mark.parametrize(
    ("options", "key"),
    [
        ({"armies": ["swiss"]}, "armies"),
        ({"command_range": 9}, "command_range"),
        ({"budget": 900}, "budget"),
        ({"areas": [{"kind": "woods", "points": ["1,9", "2,9", "1,10"]}]}, "areas"),
        ({"profiles": [{"name": "rifleman", "save": 5}]}, "profiles[0].save"),
    ],
)
def test_revision_1_refuses_the_new_keys(options, key):
    assert gnomes.new_match("wars", options=options).prompt
    with pytest.raises(gnomes.Refusal, match="needs rules revision 2") as caught:
        gnomes.new_match("wars", options=options, rules=1)
    assert caught.value.details["field"] == key


def test_revision_1_has_two_seats_and_no_deployment():
    with pytest.raises(gnomes.Refusal, match="is for 2, not 4"):
        gnomes.new_match("wars", seats=4, rules=1)
    match = gnomes.new_match("wars", seed="x", rules=1)
    assert match.validate(match.prompt.seat, "deploy").code == "MALFORMED"
