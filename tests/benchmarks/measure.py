"""A benchmark is a `bench_*` generator of figures, in a `bench_*.py` module."""

import time
from dataclasses import dataclass
from functools import cache
from statistics import median

import gnome_core as gnomes
from tests.play import play_on


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def holds(self):
        return (self.at_least is None or self.value >= self.at_least) and (
            self.at_most is None or self.value <= self.at_most
        )

    def __str__(self):
        bounds = [
            f"{sign} {bound:,}"
            for sign, bound in (("≥", self.at_least), ("≤", self.at_most))
            if bound is not None
        ]
        target = f"target {', '.join(bounds)}: {'met' if self.holds else 'MISSED'}" if bounds else ""
        decimals = 0 if self.value >= 100 else 2
        return f"{self.name:66} {self.value:>10,.{decimals}f} {self.unit:12} {target}".rstrip()


def seconds(work, rounds=5):
    """The median CPU time, which other work on the machine disturbs less than it does the wall clock."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return median(times)


def rate(work, rounds=5):
    """`work` returns how many things it did. This is the median number per second of CPU time."""
    rates = []
    for _ in range(rounds):
        start = time.process_time()
        rates.append(work() / (time.process_time() - start))
    return median(rates)


def random_play(id, matches, **arguments):
    """Work for `rate`: set-up, then prompt, choices, decide and evolve, on fresh deals each time."""
    match = gnomes.new_match(id, **arguments)
    game, initial, chance = match.game, match.at(0).state, gnomes.QuickChance(1)

    def work():
        commands = 0
        for _ in range(matches):
            state, events = initial, game.start(initial, chance)
            while True:
                for event in events:
                    state = game.evolve(state, event)
                if not (question := game.prompt(state)):
                    break
                choices = game.choices(state)
                events = game.decide(state, question.seat, choices[chance.below(len(choices))], chance)
                commands += 1
        return commands

    return work


def in_turns(rounds=5, **measures):
    """Each one's median. Taking turns spreads the machine's moods over all of them alike."""
    found = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: median(each[name] for each in found) for name in measures}


@cache
def long_match(deals=100):
    return play_on(gnomes.new_match("sweet", seed="long", options={"deals": deals}))


def submitting(played, after, count):
    """Work for `rate`: submits a stretch of a played match's commands again."""
    start, entries = played.at(after), played.entries(after)[:count]

    def work():
        match = start
        for entry in entries:
            match = match.submit(entry.by, entry.command)
        return len(entries)

    return work
