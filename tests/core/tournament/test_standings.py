"""Checks the standings against figures worked out on paper, and the rulings that change them."""

from collections import Counter
from fractions import Fraction as F
from itertools import cycle
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gnome_core import QuickChance, Refusal
from gnome_core.tournament import decider, events
from gnome_core.tournament.definition.numbers import read_points
from gnome_core.tournament.evolve import initial
from gnome_core.tournament.plan import Sprt, Tiebreak
from gnome_core.tournament.scoring import points, ratings, sprt
from gnome_core.tournament.scoring.standings import standings
from gnome_core.tournament.scoring.totals import Totals
from tests.core.tournament.events import after_round, by_name, checked_evolve, outcome, plan, play, played

TEST = Sprt("0", "100", "1/20", "1/20")


def started(planned):
    return play(planned, until=lambda state: state.playing)


def test_a_place_is_worth_the_share_of_the_table_that_it_beat():
    usual = read_points(None, 4)
    assert points.scale(usual, 4) == (1, F(2, 3), F(1, 3), 0)
    assert points.scale(usual, 3) == (1, F(1, 2), 0)
    assert points.awarded(usual, (1, 1, 3, 4)) == (F(5, 6), F(5, 6), F(1, 3), 0)


@given(st.lists(st.integers(-9, 99), min_size=4, max_size=4).filter(lambda each: len(set(each)) > 1))
def test_the_average_seat_earns_the_same_at_every_size_of_table(worth):
    given = tuple(map(str, sorted(worth, reverse=True)))
    three = points.scale(given, 3)
    assert (sum(three) / 3, list(three)) == (F(sum(worth), 4), sorted(three, reverse=True))


def test_seats_that_forfeit_all_get_last_places_points_whatever_they_scored():
    state = started(plan("swiss", 4, (4,)))
    forfeits = (events.Forfeit(0, "hung"), events.Forfeit(1, "hung"))
    state = checked_evolve(state, events.MatchEnded(1, "", outcome([9, 8, 2, 1]), forfeits))
    found = [by_name(state)[f"e{each}"] for each in state.fixture(1).entrants]
    assert [(each.points, each.wins, each.forfeits) for each in found] == [
        (0, 0, 1),
        (0, 0, 1),
        (1, 1, 0),
        (0.6667, 0, 0),
    ]


def test_tiebreaks_on_paper():
    """e0 beats e1 and e2, e1 beats e2 and e3, e2 beats e3, and e3 beats e0."""
    beats = {(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 0)}
    planned = plan("round-robin", 4, tiebreaks=tuple(Tiebreak))
    state = play(planned, lambda pair: [5, 1] if pair in beats else [1, 5])
    assert [(each.rank, each.name, each.points, each.tiebreaks) for each in standings(state)] == [
        (1, "e0", 2, (4, 3, 1, 2, 11)),
        (2, "e1", 2, (4, 2, -1, 2, 11)),
        (3, "e3", 1, (5, 2, -1, 1, 7)),
        (4, "e2", 1, (5, 1, 1, 1, 7)),
    ]


def test_tied_entrants_share_a_rank_and_a_draw_is_no_win():
    found = standings(play(plan("round-robin", 3), lambda _: [0, 0]))
    assert [(each.rank, each.points, each.wins) for each in found] == [(1, 1, 0)] * 3


def test_a_swiss_bye_is_a_win_that_is_not_played():
    (rested,) = [each for each in standings(play(plan("swiss", 3))) if each.byes]
    assert (rested.points, rested.played, rested.wins) == (1, 0, 0)


def test_a_league_adds_up_scores_on_one_seed_a_round():
    state = play(plan("league", 3, rounds=2), lambda seats: [10 * seats[0]] * 2)
    assert [(each.name, each.points) for each in standings(state)] == [("e2", 40), ("e1", 20), ("e0", 0)]
    assert [each.seed_label for each in state.fixtures] == ["1"] * 3 + ["2"] * 3


def test_ratings_follow_strength_and_grow_more_certain():
    short, long = (standings(play(plan("round-robin", 5, (4,), games_per_pairing=n))) for n in (1, 8))
    assert [each.rating for each in long] == sorted((each.rating for each in long), reverse=True)
    assert all(b.rating_sigma < a.rating_sigma < 25 / 3 for a, b in zip(short, long, strict=True))


def test_intervals_on_paper():
    assert ratings.wilson(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    one_and_three = Totals(played=2, score=F(4), squares=F(10))
    assert ratings.score_margin(one_and_three, revision=1) == pytest.approx(1.96, abs=1e-3)
    assert ratings.score_margin(one_and_three, revision=2) == pytest.approx(12.706, abs=1e-3)


def test_for_wins_and_losses_the_llr_is_walds():
    p = 1 / (1 + 10**-0.25)
    walds = 30 * log(p / 0.5) + 20 * log((1 - p) / 0.5)
    assert sprt.judge(TEST, "", {F(1): 30, F(0): 20}).llr == pytest.approx(walds, abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(("strength", "wrong"), [(0.5, "accepted"), (1 / (1 + 10**-0.25), "rejected")])
def test_the_sprt_errs_about_as_often_as_it_promises(strength, wrong):
    dice, verdicts = QuickChance(1), Counter()
    for _ in range(200):
        samples = Counter()
        while not (trial := sprt.judge(TEST, "", samples)).decided:
            samples[F(sum(dice.below(10_000) < 10_000 * strength for _ in range(2)), 2)] += 1
        verdicts[trial.verdict] += 1
    assert 1 <= verdicts[wrong] <= 17  # 5% of 200 is 10, with a standard deviation of 3.


def test_an_sprt_stops_the_gauntlet_early_and_counts_rounds_in_order():
    planned = plan("gauntlet", 2, rounds=500, sprt=TEST, games_per_pairing=2, concurrency=4)
    state = play(planned, until=lambda now: len(now.playing) == 4)
    for number in (3, 4):
        state = checked_evolve(
            state,
            events.MatchEnded(number, "", outcome([-each for each in state.fixture(number).entrants]), ()),
        )
    assert state.sprt.rounds == 0
    state = play(state)
    assert (state.sprt.verdict, state.sprt.rounds) == ("accepted", 12)  # 12 ln(0.64 / 0.5) > ln 19
    assert len(state.rounds) <= 14


def test_paired_matches_share_a_seed_which_is_revealed_only_when_all_have_ended():
    state = play(plan("swiss", 2, paired_seeds=True, games_per_pairing=4), until=played)
    assert ([each.seed_label[-1] for each in state.fixtures], list(state.revealable)) == (list("0011"), [])
    assert list(play(state, until=lambda now: len(played(now)) == 3).revealable) == [1, 2]


def test_an_aborted_match_is_played_again_on_a_new_seed_and_costs_nobody():
    state = started(plan("swiss", 2))
    state = checked_evolve(state, events.MatchEnded(1, "", None, ()))
    state = play(state)
    first, again = state.fixtures
    assert (again.entrants, again.seed_label != first.seed_label) == (first.entrants, True)
    assert [(each.points, each.played) for each in standings(state)] == [(1, 1), (0, 1)]


def test_nothing_starts_during_a_pause():
    state = initial(plan("swiss", 4), b"")
    state = checked_evolve(state, events.Paused("lunch"))
    assert decider.next_event(state) is None
    state = checked_evolve(state, events.Resumed("fed"))
    assert isinstance(decider.next_event(state), events.RoundPaired)


def test_in_a_round_robin_a_withdrawn_entrants_matches_are_walkovers():
    state = initial(plan("round-robin", 3), b"")
    state = checked_evolve(state, events.Withdrawn(0, "ill"))
    found = [(each.name, each.points, each.played, each.status) for each in standings(play(state))]
    assert found == [("e1", 2, 1, "active"), ("e2", 1, 1, "active"), ("e0", 0, 0, "withdrawn")]


def test_disqualifying_puts_an_entrant_last_in_every_match_even_after_the_end():
    state = play(plan("round-robin", 3))
    state = checked_evolve(state, events.Disqualified(0, "read the database"))
    assert [(each.name, each.points) for each in standings(state)] == [("e1", 2), ("e2", 1), ("e0", 0)]


def test_an_amendment_changes_who_advances_until_the_next_round_is_drawn():
    state = play(plan("knockout", 4), until=after_round(1))
    upset = events.Amended(
        1, tuple(2 if each == 0 else 1 for each in state.fixture(1).entrants), (0, 0), "why"
    )
    state = checked_evolve(state, upset)
    state = play(state)
    assert sorted(state.rounds[1].tables[0]) == [1, 3]
    with pytest.raises(Refusal, match="next round was drawn"):
        checked_evolve(state, upset)


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (events.Paused(" "), "needs a reason"),
        (events.Paused("x" * 257), "up to 256"),
        (events.Resumed("why"), "not paused"),
        (events.Withdrawn(9, "why"), "no entrant 9"),
        (events.Amended(9, (1, 2), (0, 0), "why"), "no match 9"),
        (events.Amended(2, (1, 2), (0, 0), "why"), "no result"),
        (events.Amended(1, (1, 3), (0, 0), "why"), "ranks from 1 to 2"),
        (events.MatchEnded(1, "", outcome([1, 0]), ()), "not being played"),
        (events.MatchEnded(2, "", outcome([1, 0, 0]), ()), "does not fit"),
    ],
)
def test_a_bad_ruling_or_result_is_refused(event, words):
    with pytest.raises(Refusal, match=words):
        decider.check(play(plan("swiss", 4), until=played), event)


@pytest.mark.parametrize("seats", [3, 4])
def test_several_seats_at_a_table_win_no_more_than_one(seats):
    """Seat 0 always wins, so the two entrants are as strong as each other."""
    planned = plan("gauntlet", 2, (seats,), games_per_pairing=seats, tiebreaks=(Tiebreak.HEAD_TO_HEAD,))
    found = standings(play(planned, lambda entrants: range(seats, 0, -1)))
    assert [(each.rank, each.wins, each.tiebreaks) for each in found] == [(1, 1, (0,))] * 2
    assert [each.win_rate for each in found] == [round(1 / seats, 4)] * 2


@pytest.mark.parametrize(
    ("freedom", "printed"), [(1, 12.706), (10, 2.228), (11, 2.201), (30, 2.042), (120, 1.980)]
)
def test_students_t_agrees_with_the_printed_tables(freedom, printed):
    assert ratings.student_t95(freedom) == pytest.approx(printed, abs=5e-4)


def test_a_bye_counts_as_a_win_over_a_dummy_with_the_same_points_from_revision_2():
    """All three meet once and have one bye, so e0, e1 and e2 end with 3, 2 and 1 points."""
    tiebreaks = (Tiebreak.BUCHHOLZ, Tiebreak.SONNEBORN_BERGER)
    old, new = (standings(play(plan("swiss", 3, rounds=3, tiebreaks=tiebreaks, pairing=n))) for n in (1, 2))
    assert [each.tiebreaks for each in old] == [(3, 3), (4, 1), (5, 0)]
    assert [each.tiebreaks for each in new] == [(6, 6), (6, 3), (6, 1)]


def test_equal_results_rate_equally_when_one_entrant_holds_three_seats_from_revision_2():
    def gap(revision):
        """The challenger is second and third in turn, so the other's mean place is 2⅔ and then 2⅓."""
        own = cycle([25, 15, 15, 25])

        def scores(table):
            others = iter([10, 20, 30])
            return [next(others) if each else next(own) for each in table]

        first, second = standings(play(plan("gauntlet", 2, (4,), 40, pairing=revision), scores))
        return abs(first.rating - second.rating)

    assert gap(2) < 1 < 5 < gap(1)
