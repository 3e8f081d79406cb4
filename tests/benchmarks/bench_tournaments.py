import os
import subprocess
import sys
import time
from functools import partial, reduce
from pathlib import Path
from tempfile import TemporaryDirectory

from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.log.records import SeedSource
from gnome_core.log.signatures import Signer
from gnome_core.tournament import decider, events, log
from gnome_core.tournament.definition.reader import read_definition
from gnome_core.tournament.evolve import evolve, initial
from gnome_core.tournament.scoring.standings import standings
from gnome_server import event_loop, server
from gnome_server.logging_setup import configure_logging
from gnome_server.store.interface import EntryRow, TournamentRow
from gnome_server.store.sqlite.schema import read_secrets
from tests.benchmarks.measure import Figure, in_turns, seconds
from tests.cli.tournament.hosts import field, write
from tests.core.tournament.events import after_round, by_chance, eventful, plan, play, played, steps, table
from tests.servers import GNOMES


def bench_swiss_pairing():
    for entrants, target in ((1024, 5), (4096, None)):
        for sizes, tables in (((2,), "two seats"), ((4, 3), "tables of four")):
            state = play(plan("swiss", entrants, sizes, 7), by_chance(1), after_round(6))
            took = seconds(lambda state=state: decider.next_event(state), 3)
            yield Figure(
                f"tournament: pair Swiss round 7 of {entrants:,}, {tables}", took, "s", at_most=target
            )


def bench_tournament_state():
    """The cost of folding one event must not grow with the number of matches."""
    cases = {
        "Swiss of 4,096": plan("swiss", 4096, (4, 3), 7),
        "gauntlet of 10,000 matches": plan("gauntlet", 2, (4,), 2500, games_per_pairing=4, paired_seeds=True),
        "gauntlet of 100,000 matches": plan(
            "gauntlet", 2, (4,), 25_000, games_per_pairing=4, paired_seeds=True
        ),
    }
    folds = []
    for name, planned in cases.items():
        began = time.process_time()
        logged = [event for event, _ in eventful(planned)]
        yield Figure(f"tournament: simulate a {name}", time.process_time() - began, "s")
        took = seconds(partial(reduce, evolve, logged, initial(planned, b"seed")), 3)
        folds.append(1e6 * took / len(logged))
        yield Figure("  fold its log", folds[-1], "µs an event")
    yield Figure(
        "  an event's cost at 100,000 matches against 10,000", folds[2] / folds[1], "times", at_most=2
    )


def bench_ladder():
    """A match must cost as much at the end as at the start, and so must the standings that a page polls."""
    state = play(read_definition(table(32, format="ladder", rounds=12_500)).plan, until=played)
    scores, costs = by_chance(1), {}
    for start, end in ((1_000, 6_000), (95_000, 100_000)):
        state = play(state, scores, lambda state, start=start: state.matches_played >= start)
        began = time.process_time()
        state = play(state, scores, lambda state, end=end: state.matches_played >= end)
        costs[end] = (time.process_time() - began) / (end - start), seconds(partial(standings, state), 20)
        yield Figure(f"ladder of 32: pair and rate a match, up to {end:,}", 1e6 * costs[end][0], "µs")
        yield Figure("  count its standings", 1e3 * costs[end][1], "ms")
    for what, early, late in zip(("a match", "the standings"), *costs.values(), strict=True):
        yield Figure(f"  {what} at 100,000 matches against 6,000", late / early, "times", at_most=1.5)
    ruling = events.Disqualified(0, "cheated")
    yield Figure("  rate all 100,000 again after a ruling", seconds(partial(evolve, state, ruling), 1), "s")


def bench_ladder_on_a_server():
    """The timed matches are real. The earlier ones are simulated, and only the tournament's log has them."""
    configure_logging("warning")
    costs = []
    for earlier in (0, 99_000):
        with TemporaryDirectory() as folder:
            resuming, cost = event_loop.run(_resume_ladder(Path(folder, "ladder.db"), earlier, 300))
        costs.append(cost)
        yield Figure(f"ladder on a server: a watched match, after {earlier:,}", 1e3 * cost, "ms of CPU")
        yield Figure("  resume it", resuming, "s of CPU")
    yield Figure("  a match after 99,000 against one at the start", costs[1] / costs[0], "times", at_most=1.5)


async def _resume_ladder(db, earlier, timed):
    store, id, seed = await server.open_store(str(db)), "1" * 32, bytes(32)
    planned = read_definition(table(32, format="ladder", rounds=12_500, options={"deals": 1})).plan
    key = Signer(read_secrets(db).host_key).public_key
    header = log.new_header(id, key, seed, SeedSource.HOST, planned)
    await store.create_tournament(TournamentRow(id, header, seed, bytes(16), 0))
    hash, rows = hashes.header_hash(header), []
    for event, state in steps(
        initial(planned, seed), by_chance(1), lambda state: state.matches_played >= earlier
    ):
        entry = log.new_entry(hash, state.seq, 0, event)
        hash = bytes.fromhex(entry.hash)
        rows.append(EntryRow(entry.seq, canon(entry), None))
    if rows:
        await store.append(id, rows, None)
    began, marks = time.process_time(), []
    async with server.serving(store) as running:
        async for seen in running.tournaments.watch_standings(
            id, 0, lambda each: each.summary.matches_played
        ):
            marks += [(time.process_time(), seen)] if seen is not None else []
            if marks and marks[-1][1] >= earlier + timed:
                break
    (start, first), (end, last) = marks[0], marks[-1]
    return start - began, (end - start) / (last - first)


def bench_event():
    name = "tournament: 64 bots, 7 rounds of sweet, with --out"
    with TemporaryDirectory() as folder:
        entrants = field(32, "greedy") | field(32, "random")
        write(Path(folder), 'game = "sweet"\nformat = "swiss"\nrounds = 7\n', entrants)
        began, quiet = time.perf_counter(), {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        run = subprocess.Popen(
            [*GNOMES, "tournament", "run", "event.toml", "--out", "out"], cwd=folder, **quiet
        )
        _, run.returncode, used = os.wait4(run.pid, 0)
        assert run.returncode == 0
        yield Figure(f"{name}: elapsed", time.perf_counter() - began, "s", at_most=30)
    yield Figure(f"{name}: CPU", used.ru_utime + used.ru_stime, "s")
    megabytes = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    yield Figure(f"{name}: memory", megabytes, "MB", at_most=300)


def bench_simulate_jobs():
    def elapsed(jobs, processes=1):
        flags = ["--matches", str(300 // processes), "--seed", "1", "--jobs", str(jobs)]
        began, command = time.perf_counter(), [*GNOMES, "simulate", "sweet", *flags]
        runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(processes)]
        assert [run.wait() for run in runs] == [0] * processes
        return time.perf_counter() - began

    found = in_turns(one=lambda: elapsed(1), two=lambda: elapsed(2), apart=lambda: elapsed(1, 2))
    yield Figure("simulate: --jobs 2 against one job", found["one"] / found["two"], "times", at_least=1.7)
    yield Figure(
        "  two separate runs of half, which is all that the cores give",
        found["one"] / found["apart"],
        "times",
    )
