"""Late entrants, new versions, people, and matches that are played again."""

import pytest

from gnome_core import Refusal
from gnome_core.tournament import decider, entries, events
from gnome_core.tournament.definition.reader import read_definition
from gnome_core.tournament.definition.roster import read_late_entrant
from gnome_core.tournament.plan import Entrant, Kind
from tests.core.tournament.events import after_round, by_name, checked_evolve, plan, play, played, table

LATE = Entrant("Late", Kind.PERSON)


def planned(field=4, **keys):
    return read_definition(table(field, **keys)).plan


def enter(state, entrant, reason=""):
    return checked_evolve(state, entries.entry(state, entrant, reason))


def test_a_late_entrant_to_a_swiss_has_no_points_and_is_not_the_first_to_sit_out():
    state = enter(play(plan("swiss", 4, rounds=2), until=after_round(1)), LATE)
    assert by_name(state)["Late"].points == 0
    late = by_name(play(state))["Late"]
    assert (late.played, late.byes) == (1, 0)


def test_a_late_entrant_to_a_league_plays_only_the_seeds_that_are_still_secret():
    state = play(planned(2, game="awakens", format="league", rounds=3, concurrency=1), until=after_round(1))
    state = play(enter(state, Entrant("Late", Kind.BUILT_IN, "random")))
    assert [each.round for each in state.fixtures if 2 in each.entrants] == [2, 3]


@pytest.mark.parametrize(
    ("keys", "entrant", "words"),
    [
        ({"format": "knockout"}, LATE, "only a swiss, league or ladder"),
        ({"rounds": 1}, LATE, "The last round has been paired"),
        ({"paired_seeds": True}, LATE, "could remember a deal"),
        ({}, Entrant("E0", Kind.REMOTE), '"e0" is already entered, as a built-in entrant'),
    ],
)
def test_an_entry_that_does_not_fit_is_refused(keys, entrant, words):
    with pytest.raises(Refusal, match=words):
        enter(play(planned(**keys), until=played), entrant)


def test_entering_again_changes_nothing_unless_a_remote_bot_gives_a_reason():
    remote = Entrant("Far", Kind.REMOTE)
    state = enter(enter(play(planned(), until=played), LATE), remote)
    for same in (LATE, remote, Entrant("E0", Kind.BUILT_IN, "passive")):
        assert entries.entry(state, same, "") is None
    assert entries.entry(state, remote, "faster") == events.Updated(5, Kind.REMOTE, "faster")
    with pytest.raises(Refusal, match="already out"):
        enter(checked_evolve(state, events.Withdrawn(4, "left")), LATE)


def test_each_match_names_the_versions_that_it_started_with():
    state = play(
        plan("round-robin", 2, games_per_pairing=2, concurrency=1), until=lambda state: state.playing
    )
    state = play(enter(state, Entrant("e0", Kind.PROGRAM, hash="ab" * 32)))
    hashes = [{each.name: each.hash for each in state.players(match)}["e0"] for match in state.fixtures]
    assert ([each.versions for each in state.fixtures], hashes) == ([(), (1, 2)], ["", "ab" * 32])


def test_a_late_entrant_brings_an_army_if_the_others_do():
    entrants = [{"name": name, "bot": "passive", "army": "swiss"} for name in "ab"]
    battle = planned(game="wars", entrants=entrants, rounds=2)
    with pytest.raises(Refusal, match=r"entrant\.army: missing"):
        read_late_entrant(battle, {"bot": "random"})
    late = read_late_entrant(battle, {"bot": "random", "army": "german"})
    assert (
        enter(play(battle, until=played), late).plan.entrants[2].army == late.army != battle.entrants[0].army
    )


def test_people_get_time_to_think_and_play_one_match_at_a_time_at_every_table():
    evening = planned(entrants=[{"name": f"p{n}", "person": True} for n in range(40)], games_per_pairing=2)
    assert (evening.clock.grace_ms, evening.join_timeout_ms) == (60_000, 600_000)
    state = play(evening, until=lambda state: state.playing and decider.next_event(state) is None)
    assert (len(state.playing), len(state.busy())) == (10, 40)


def test_a_replayed_match_counts_for_nothing_and_comes_again_with_a_new_deal():
    state = play(plan("swiss", 2, rounds=2), until=after_round(1))
    state = checked_evolve(state, events.Replayed(1, "power cut"))
    assert (state.matches_played, by_name(state)["e0"].points) == (0, 0)
    with pytest.raises(Refusal, match="already been set aside"):
        decider.check(state, events.Replayed(1, "twice"))
    first, again, _ = (state := play(state)).fixtures
    assert (again.round, again.entrants, again.seed_label) == (1, first.entrants, "again/2")
    with pytest.raises(Refusal, match="over"):
        decider.check(state, events.Replayed(2, "too late"))


def test_a_match_is_not_replayed_without_its_players_or_after_a_knockout_has_moved_on():
    state = play(plan("knockout", 4), until=after_round(1))
    for later, words in (
        (checked_evolve(state, events.Withdrawn(0, "ill")), "already out"),
        (play(state, until=lambda state: state.playing), "next round was drawn"),
    ):
        with pytest.raises(Refusal, match=words):
            decider.check(later, events.Replayed(1, "power cut"))


@pytest.mark.parametrize("clock", ["3d/move", " 3 Days per move", {"move": "72h"}])
def test_a_clock_can_give_days_for_each_move(clock):
    found = planned(clock=clock, join_timeout="1d")
    assert (found.clock.bank_ms, found.clock.grace_ms, found.join_timeout_ms) == (0, 259_200_000, 86_400_000)
