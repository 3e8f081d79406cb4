"""Measures the search bot's strength and speed, on seeds that it was not tuned on.

These samples are small. The files in examples/search/ are the full measurements.
"""

import time
from statistics import fmean, quantiles, stdev

import gnome_core as gnomes
from tests.benchmarks.measure import Figure


class Trial:
    """Plays matches, and keeps the CPU time of each of search's moves."""

    def __init__(self, game, **arguments):
        self.game, self.arguments, self.times = game, arguments, []

    def outcome(self, seed, bots):
        match = gnomes.new_match(self.game, len(bots), seed=f"bench/{seed}", **self.arguments)
        while prompt := match.prompt:
            start = time.process_time()
            command = match.suggest(bots[prompt.seat])
            if bots[prompt.seat] == "search":
                self.times.append(1000 * (time.process_time() - start))
            match = match.submit(prompt.seat, command)
        return match.outcome

    def share(self, seed, seats):
        """Returns the search bot's percentage of first places against greedy bots, from every seat."""
        shares = []
        for seat in range(seats):
            ranks = self.outcome(
                seed, ["search" if each == seat else "greedy" for each in range(seats)]
            ).ranks
            shares.append(100 / ranks.count(1) if ranks[seat] == 1 else 0)
        return fmean(shares)

    def figures(self, name, samples, unit, no_difference):
        mean, margin = fmean(samples), 1.96 * stdev(samples) / len(samples) ** 0.5
        yield Figure(f"{self.game}: {name}, {len(samples)} seeds", mean, unit)
        yield Figure(f"{self.game}: the low end of its 95% interval", mean - margin, unit, no_difference)
        yield Figure(f"{self.game}: a search move, mean", fmean(self.times), "ms")
        slow = quantiles(self.times, n=100)[-1]
        yield Figure(f"{self.game}: a search move, 99th percentile", slow, "ms", at_most=100)


def bench_search_sweet():
    trial = Trial("sweet")
    shares = [trial.share(seed, 3) for seed in range(10)]
    yield from trial.figures("search's wins against two greedy bots", shares, "%", 33.4)


def bench_search_awakens():
    trial = Trial("awakens")
    gains = [
        trial.outcome(seed, ["search"] * 4).scores[0] - trial.outcome(seed, ["greedy"] * 4).scores[0]
        for seed in range(40)
    ]
    yield from trial.figures("search's score less greedy's, 4 seats", gains, "points", 0)


def bench_search_wars():
    trial = Trial("wars", scenario="skirmish")
    shares = [trial.share(seed, 2) for seed in range(40)]
    yield from trial.figures("search's points against greedy, skirmish", shares, "%", 50)
