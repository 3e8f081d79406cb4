"""The library alone, and how its costs grow with the log."""

import tracemalloc

import gnome_core as gnomes
from tests.benchmarks.measure import Figure, in_turns, long_match, random_play, rate, submitting


def bench_random_play():
    yield Figure(
        "sweet: random play through the game functions", rate(random_play("sweet", 100)), "commands/s", 50_000
    )


def bench_submit_as_the_log_grows():
    """Stretches of 2,000 commands, long enough to hold the same mix of moves."""
    early, late = submitting(long_match(), 100, 2000), submitting(long_match(), 10_000, 2000)
    found = in_turns(15, early=lambda: rate(early, 1), late=lambda: rate(late, 1))
    name = "sweet: a command's cost from entry 10,000, against entry 100"
    yield Figure(name, found["early"] / found["late"], "times", at_most=1.2)


def bench_verify():
    log = long_match().export()
    yield Figure("sweet: verify", rate(lambda: gnomes.verify(log).entries), "entries/s", 10_000)


def bench_ten_times_the_log():
    def peak_per_entry(log):
        tracemalloc.start()
        entries = gnomes.load(log).seq
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / entries

    usual, long = long_match(3).export(), long_match(30).export()
    found = in_turns(
        9,
        usual=lambda: rate(lambda: gnomes.load(usual).seq),
        long=lambda: rate(lambda: gnomes.load(long).seq, 1),
    )
    name = "sweet: loading ten times the log,"
    yield Figure(f"{name} time for each entry", found["usual"] / found["long"], "times", at_most=1.2)
    yield Figure(
        f"{name} memory for each entry", peak_per_entry(long) / peak_per_entry(usual), "times", at_most=1.2
    )
