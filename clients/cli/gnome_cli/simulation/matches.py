"""Plays a plan's matches, in this process or in several."""

import signal
import warnings
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from gnome_cli.simulation.plan import Lineup, Plan
from gnome_core import Outcome, new_match
from gnome_core.game import Statistic, Statistics
from gnome_core.games import PluginWarning
from gnome_files import write_atomically


class Result(NamedTuple):
    entries: int
    outcome: Outcome
    statistics: tuple[Statistic, ...]


SeedResults = list[list[Result]]
"""The results of one seed, by variant and then by lineup."""


def play(plan: Plan, jobs: int) -> Iterator[SeedResults]:
    """Yields the seeds in order, so that the number of jobs changes no digit of a result."""
    numbers = range(1, plan.seeds + 1)
    if jobs == 1:
        yield from map(partial(_play_seed, plan), numbers)
        return
    import multiprocessing  # It is slow to import, and one job does not need it.

    chunk_size = max(1, min(20, plan.seeds // (50 * jobs)))
    with multiprocessing.Pool(min(jobs, plan.seeds), _start_worker) as pool:
        yield from pool.imap(partial(_play_seed, plan), numbers, chunk_size)


def _start_worker() -> None:
    """Leaves Ctrl-C to the parent, which ends the workers. The parent has reported broken plug-ins too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", PluginWarning)


def _play_seed(plan: Plan, number: int) -> SeedResults:
    return [[_play_match(plan, lineup, number) for lineup in variant.lineups] for variant in plan.variants]


def _play_match(plan: Plan, lineup: Lineup, number: int) -> Result:
    names = [f"{bot}-{seat}" for seat, bot in enumerate(lineup.bots)]
    seed = f"{plan.seed}/{number}"
    match = new_match(
        plan.game, len(names), seed=seed, options=lineup.options, names=names, rules=lineup.rules
    )
    while prompt := match.prompt:
        match = match.submit(prompt.seat, match.suggest(lineup.bots[prompt.seat]))
    if plan.logs:
        write_atomically(plan.logs / f"{plan.game}-{number:05}-{match.hash[:8]}.jsonl", match.export())
    statistics: tuple[Statistic, ...] = ()
    if isinstance(match.game, Statistics):
        events = [event for entry in match.entries() for event in entry.events]
        statistics = tuple(match.game.statistics(match.state, events))
    assert match.outcome
    return Result(match.seq, match.outcome, statistics)
