"""A ladder's ratings, its pairings, and how it ends."""

from collections import Counter
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openskill.models import PlackettLuce

from gnome_core import QuickChance, Refusal
from gnome_core.log.canonical import canon
from gnome_core.tournament import decider, events, formats
from gnome_core.tournament.definition.reader import read_definition
from gnome_core.tournament.evolve import initial
from gnome_core.tournament.pairing import ladder
from gnome_core.tournament.plan import Entrant, Kind
from gnome_core.tournament.scoring.skill import UNIT, Skill, rate
from gnome_core.tournament.scoring.standings import standings
from tests.core.tournament.events import by_name, checked_evolve, eventful, play, table

SKILLS = st.builds(Skill, st.integers(-50 * UNIT, 100 * UNIT), st.integers(UNIT // 10, 25 * UNIT // 3))
NEWCOMER = events.Entered(Entrant("new", Kind.BUILT_IN, "random"), "late")


def ladder_of(field, **keys):
    return read_definition(table(field, format="ladder", **keys)).plan


def after(matches):
    return lambda state: state.matches_played >= matches


def idle(state):
    return not state.playing and decider.next_event(state) is None


def noisy():
    """The entrant listed earlier is stronger, and beats the next one about two times in three."""
    dice = QuickChance(3)
    return lambda entrants: [dice.below(100) - 20 * entrant for entrant in entrants]


@settings(max_examples=60)
@given(st.lists(st.tuples(SKILLS, st.integers(1, 4)), min_size=2, max_size=4))
def test_the_decimal_rating_agrees_with_openskill(seats):
    skills, places = zip(*seats, strict=True)
    model = PlackettLuce(tau=0.0)
    theirs = model.rate([[model.rating(s.mu / UNIT, s.sigma / UNIT)] for s in skills], ranks=list(places))
    for ours, (rating,) in zip(rate(skills, places), theirs, strict=True):
        assert (ours.mu / UNIT, ours.sigma / UNIT) == pytest.approx((rating.mu, rating.sigma), abs=1e-5)


def test_pairing_revision_2_gives_the_recorded_ladder():
    """Never change this digest: add a pairing revision instead."""
    logged, states = zip(*eventful(ladder_of(11, rounds=30)), strict=True)
    assert sha256(canon([logged, list(states[-1].records)])).hexdigest()[:16] == "c0ffccd383c67f31"


def test_it_finds_the_true_order_and_ranks_by_a_cautious_rating():
    found = standings(play(ladder_of(8), noisy(), after(400)))
    assert [each.name for each in found] == [f"e{n}" for n in range(8)]
    for each in found:
        assert each.points == pytest.approx(each.rating - 3 * each.rating_sigma, abs=1e-3)


def test_rivals_are_close_in_rating_and_an_uncertain_entrant_plays_the_most():
    skills = {n: Skill(n * UNIT, UNIT) for n in range(40)} | {20: Skill(20 * UNIT)}
    tables = ladder.pair(skills, list(skills), (), 2, QuickChance(1))
    (busiest, seats), (_, next_most) = Counter(each for pair in tables for each in pair).most_common(2)
    assert (len(tables), busiest, seats >= 2 * next_most) == (20, 20, True)
    assert max(abs(a - b) for a, b in tables if 20 not in (a, b)) <= 4


@settings(max_examples=60)
@given(st.lists(SKILLS, min_size=4, max_size=30), st.sets(st.integers(0, 29)), st.integers(2, 4))
def test_every_table_is_full_and_a_person_has_at_most_one(field, people, size):
    tables = ladder.pair(dict(enumerate(field)), range(len(field)), people, size, QuickChance(1))
    seats = Counter(each for one in tables for each in one)
    assert {len(set(each)) for each in tables} == {size}
    assert all(seats[person] <= 1 for person in people)


def test_a_new_version_starts_afresh_and_is_not_rated_for_the_old_ones_matches():
    state = play(ladder_of(4), noisy(), lambda state: state.matches_played >= 20 and len(state.playing) == 8)
    state = checked_evolve(state, events.Updated(0, Kind.BUILT_IN, "better", "greedy"))
    state = play(state, noisy(), after(state.matches_played + 8))
    assert (by_name(state)["e0"].played, by_name(state)["e0"].rating) == (0, 25)
    assert by_name(play(state, noisy(), after(state.matches_played + 1)))["e0"].played == 1


def test_an_amendment_gives_the_ratings_that_the_true_result_would_have():
    scores = iter([[0, 1, 2, 3], [3, 2, 1, 0], [3, 2, 1, 0]])
    true = play(ladder_of(4), lambda _: next(scores), after(3))
    wrong = play(ladder_of(4), lambda _: [3, 2, 1, 0], after(3))
    mended = checked_evolve(wrong, events.Amended(1, (4, 3, 2, 1), (0, 1, 2, 3), "misread"))
    assert mended.records == true.records != wrong.records


def test_it_waits_for_enough_entrants_and_rests_once_the_ratings_are_settled(monkeypatch):
    monkeypatch.setattr(formats, "_MATCHES_TO_SETTLE", 5)
    state = initial(ladder_of(2, concurrency=1), b"seed")
    assert idle(state)
    state = play(checked_evolve(state, NEWCOMER), until=idle)
    assert (state.matches_played, state.finished) == (5, False)
    state = play(checked_evolve(state, events.Updated(0, Kind.BUILT_IN, "better", "greedy")), until=idle)
    assert (state.matches_played, state.finished) == (10, False)


def test_closing_plays_out_what_is_paired_even_in_a_pause():
    state = checked_evolve(play(ladder_of(40), until=after(3)), events.Paused("lunch"))
    closed = checked_evolve(state, events.Closed("term is over"))
    for ruling in (events.Closed("again"), NEWCOMER):
        with pytest.raises(Refusal):
            decider.check(closed, ruling)
    assert play(closed).matches_played == len(state.fixtures) > 8


def test_it_ends_by_itself_at_the_limit_on_matches(monkeypatch):
    monkeypatch.setattr(formats, "MAX_MATCHES", 15)
    assert play(ladder_of(16, games_per_pairing=2)).matches_played == 14
