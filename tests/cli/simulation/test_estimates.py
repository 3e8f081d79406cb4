"""The intervals, against figures from statistical tables and against their own promise of 95%."""

from random import Random

import pytest

from gnome_cli.simulation.estimates import Sample, difference, mean, share


def each_of_one(counts):
    return Sample(counts, [1] * len(counts))


@pytest.mark.parametrize(
    ("wins", "matches", "wilson"), [(50, 100, (0.4038, 0.5962)), (0, 20, (0, 0.1611)), (1, 1, (0.2065, 1))]
)
def test_whole_wins_get_wilsons_interval(wins, matches, wilson):
    found = share(each_of_one([1] * wins + [0] * (matches - wins)))
    assert found.interval == pytest.approx(wilson, abs=1e-4)


def test_playing_a_seed_again_with_the_same_result_does_not_narrow_the_interval():
    wins = [1, 0, 0] * 10
    repeated = Sample([4 * each for each in wins], [4] * 30)
    assert share(repeated).interval == pytest.approx(share(each_of_one(wins)).interval)


def test_a_mean_gets_students_interval():
    """For 1 to 10, the standard error is 0.9574, and t with 9 degrees of freedom is 2.262."""
    assert mean(each_of_one(range(1, 11))).interval == pytest.approx((3.334, 7.666), abs=0.005)
    assert mean(each_of_one(range(1, 10))) == (5, None)


def test_pairing_finds_a_small_change_among_large_differences_between_seeds():
    before = [100 * seed for seed in range(20)]
    after = [each + 1 + seed % 2 for seed, each in enumerate(before)]
    change = difference(each_of_one(after), each_of_one(before))
    assert (change.value, change.could_be_zero) == (1.5, False)


def test_two_fair_seats_are_called_unequal_in_about_one_run_of_twenty():
    dice, alarms = Random(1), 0
    for _ in range(1000):
        wins = [dice.randrange(2) for _ in range(60)]
        if not difference(each_of_one(wins), each_of_one([1 - each for each in wins])).could_be_zero:
            alarms += 1
    assert 30 <= alarms <= 70
