from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gnome_core import QuickChance
from gnome_core.tournament import events
from gnome_core.tournament.evolve import initial
from gnome_core.tournament.pairing import estimates, swiss
from gnome_core.tournament.pairing.seating import table_sizes
from gnome_core.tournament.scoring.standings import standings
from tests.core.tournament.events import after_round, by_chance, checked_evolve, plan, play, played

SIZES = st.sampled_from([(2,), (3,), (4,), (4, 3), (4, 2), (4, 3, 2), (7, 6, 5, 4, 3, 2), (9, 2)])


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


def splits(field, capacities):
    """Yields every way to seat the field, by brute force."""
    if not capacities:
        yield []
        return
    for table in combinations(field, capacities[0]):
        for rest in splits([each for each in field if each not in table], capacities[1:]):
            if not rest or len(rest[0]) != len(table) or table < rest[0]:
                yield [table, *rest]


@st.composite
def fields(draw, smallest, largest):
    field = draw(st.integers(smallest, largest))
    met = {pair: draw(st.sampled_from([0, 0, 1, 1, 2])) for pair in combinations(range(field), 2)}
    return {
        one: swiss.History(
            draw(st.integers(0, 6)),
            draw(st.integers(0, 1)),
            draw(st.integers(-2, 2)),
            {other: met[min(one, other), max(one, other)] for other in range(field) if other != one},
        )
        for one in range(field)
    }


def costs(histories, tables):
    pairs = [(histories[a], histories[b], b) for a, b in meetings(tables)]
    return sum(one.met[b] for one, _, b in pairs), sum(
        (one.points - two.points) ** 2 for one, two, _ in pairs
    )


@pytest.mark.slow
@given(fields(2, 9))
def test_swiss_pairs_are_the_best_that_brute_force_finds(histories):
    lowest = min(each.points for each in histories.values())

    def cost(tables):
        resting = [histories[each] for each in histories if not any(each in table for table in tables)]
        rematches, gaps = costs(histories, tables)
        balances = [(histories[a].seat_balance, histories[b].seat_balance) for a, b in tables]
        return (
            sum(each.byes for each in resting),
            rematches,
            gaps + sum((each.points - lowest) ** 2 for each in resting),
            sum(min(abs(a), abs(b)) for a, b in balances if a * b > 0),
        )

    tables, byes = swiss.pair(histories, (2,), QuickChance(1))
    assert sorted([*byes, *(each for table in tables for each in table)]) == sorted(histories)
    assert cost(tables) == min(map(cost, splits(list(histories), [2] * (len(histories) // 2))))


@given(fields(4, 10), st.sampled_from([(4, 3), (3,), (4,)]))
def test_swiss_tables_are_the_best_that_brute_force_finds(histories, sizes):
    tables, byes = swiss.pair(histories, sizes, QuickChance(1))
    capacities, seated = table_sizes(len(histories), sizes), [each for each in histories if each not in byes]
    assert sorted(map(len, tables)) == sorted(capacities)
    assert all(histories[bye].byes <= histories[each].byes for bye in byes for each in seated)
    assert costs(histories, tables) == min(costs(histories, split) for split in splits(seated, capacities))


@pytest.mark.parametrize(
    ("field", "sizes", "tables"),
    [
        (39, (4, 3), [4] * 9 + [3]),
        (5, (4, 3), [4]),
        (6, (4, 3), [3, 3]),
        (9, (4, 3), [3] * 3),
        (7, (4,), [4]),
    ],
)
def test_tables_are_the_largest_filled_out_with_the_next_size(field, sizes, tables):
    assert table_sizes(field, sizes) == tables


@pytest.mark.slow
@pytest.mark.parametrize(("field", "sizes", "rounds"), [(39, (4, 3), 5), (64, (4, 3), 7), (301, (2,), 6)])
def test_a_large_swiss_has_no_rematch_and_no_second_bye(field, sizes, rounds):
    state = play(plan("swiss", field, sizes, rounds), by_chance(1))
    assert max(meetings(played(state)).values()) == 1
    assert max(each.byes for each in standings(state)) <= 1


def test_a_swiss_gives_every_entrant_both_sides():
    state = play(plan("swiss", 32, rounds=6), by_chance(2))
    assert set(Counter(first for first, _ in played(state)).values()) <= {2, 3, 4}


@pytest.mark.parametrize("field", range(2, 12))
def test_a_round_robin_of_two_seats_has_each_pair_once_and_even_sides(field):
    tables = played(play(plan("round-robin", field)))
    assert meetings(tables) == Counter(combinations(range(field), 2))
    firsts = Counter(first for first, _ in tables)
    assert all(abs(2 * firsts[each] - (field - 1)) <= 1 for each in range(field))


@pytest.mark.parametrize("size", [3, 4])
@pytest.mark.parametrize("field", [4, 5, 6, 7, 8, 12, 13, 20, 39])
def test_a_round_robin_of_larger_tables_is_balanced(field, size):
    tables = played(play(plan("round-robin", field, (size,))))
    met, seats = meetings(tables), Counter(place for table in tables for place in enumerate(table))
    assert len(met) == field * (field - 1) // 2
    assert max(met.values()) - min(met.values()) <= 2
    assert (len(seats), len(set(seats.values()))) == (field * size, 1)
    assert len(tables) <= field * (2 + field // (size * (size - 1)))


def test_thirteen_entrants_meet_exactly_once_at_tables_of_four():
    assert set(meetings(played(play(plan("round-robin", 13, (4,))))).values()) == {1}


def test_a_knockout_gives_its_byes_to_the_top_seeds_who_meet_in_the_final():
    state = play(plan("knockout", 6))
    drawn = [([tuple(sorted(table)) for table in each.tables], each.byes) for each in state.rounds]
    assert drawn == [([(2, 5), (3, 4)], (0, 1)), ([(0, 3), (1, 2)], ()), ([(0, 1)], ())]


@given(st.integers(4, 70), SIZES)
def test_the_strongest_wins_a_knockout_alone_after_one_final_table(field, sizes):
    state = play(plan("knockout", field, sizes))
    assert (len(list(state.rounds)[-1].tables), list(state.rounds)[-1].byes) == (1, ())
    assert [each.name for each in standings(state) if each.rank == 1] == ["e0"]


def test_a_drawn_knockout_match_goes_to_the_better_seed():
    assert standings(play(plan("knockout", 4), lambda _: [0, 0]))[0].name == "e0"


def test_a_gauntlet_seats_the_challenger_everywhere_and_copies_a_lone_opponent():
    assert played(play(plan("gauntlet", 2, (3,), games_per_pairing=3))) == [(0, 1, 1), (1, 1, 0), (1, 0, 1)]


FORMATS = st.sampled_from(["swiss", "round-robin", "knockout", "gauntlet"])


@given(FORMATS, st.integers(4, 14), SIZES, st.integers(1, 3), st.integers(1, 9))
def test_the_estimate_is_what_is_played_and_byes_are_spread(format, field, sizes, games, at_once):
    planned = plan(format, field, sizes, 4, games_per_pairing=games, concurrency=at_once)
    state = play(planned, by_chance(field))
    assert (len(played(state)), len(state.rounds)) == (estimates.matches(planned), planned.rounds)
    byes = [each.byes for each in standings(state)]
    assert max(byes) - min(byes) <= 1 or format == "knockout"


@settings(max_examples=150)
@given(FORMATS, st.integers(4, 12), SIZES, st.sets(st.integers(0, 3), min_size=1), st.integers(0, 9))
def test_a_withdrawn_entrant_starts_no_match_and_the_tournament_still_ends(
    format, field, sizes, leavers, when
):
    state = initial(plan(format, field, sizes, 4, concurrency=2), b"seed")
    state = play(state, by_chance(when), lambda now: len(played(now)) >= when or now.finished)
    before = {each.number for each in state.fixtures if each.started}
    for leaver in () if state.finished else sorted(leavers):
        state = checked_evolve(
            state, (events.Withdrawn if leaver % 2 else events.Disqualified)(leaver, "gone")
        )
    state = play(state, by_chance(when))
    later = [each for each in state.fixtures if each.started and each.number not in before]
    assert not leavers & {entrant for each in later for entrant in each.entrants}
    assert len(standings(state)) == field


def test_the_seed_decides_the_first_round():
    planned = plan("swiss", 16)
    drawn = [play(initial(planned, seed), until=after_round(1)).rounds for seed in (b"a", b"a", b"b")]
    assert drawn[0] == drawn[1] != drawn[2]
