import gnome_core as gnomes
from tests.benchmarks.measure import Figure, random_play, rate, seconds
from tests.play import play_on


def bench_random_play():
    yield Figure(
        "sweet: random play through the game functions", rate(random_play("sweet", 100)), "commands/s", 50_000
    )


def bench_submit_as_the_log_grows():
    """Stretches of 2,000 commands, long enough to hold the same mix of moves."""
    long = play_on(gnomes.new_match("sweet", seed="long", options={"deals": 100}))

    def cost_from(seq):
        start, entries = long.at(seq), long.entries(seq)[:2000]

        def work():
            match = start
            for entry in entries:
                match = match.submit(entry.by, entry.command)

        return seconds(work, 9) / len(entries)

    early, late = cost_from(100), cost_from(10_000)
    yield Figure("sweet: Match.submit, sealed", 1 / early, "commands/s")
    yield Figure(
        "sweet: a command's cost from entry 10,000, against from entry 100",
        late / early,
        "times",
        at_most=1.2,
    )


def bench_verify():
    log = play_on(gnomes.new_match("sweet", seed="long", options={"deals": 100})).export()
    yield Figure("sweet: verify", rate(lambda: gnomes.verify(log).entries), "entries/s", 10_000)
