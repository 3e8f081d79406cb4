"""Us against the peers, in turns within one run. docs/performance.md says where the games differ."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import AsyncMock, patch

import gnome_core as gnomes
from gnome_core.log.canonical import canon
from gnome_core.log.lifecycle import Forfeit, Join, Resign, Timeout
from gnome_core.log.records import HOST
from gnome_server import event_loop, server
from gnome_server.hosting.matches.cached_match import CachedMatch, project
from gnome_server.hosting.time import SystemTime
from gnome_server.hosting.workers.pool import WorkerPool
from gnome_server.metrics import Metrics
from gnome_server.settings import Settings
from gnome_server.store.interface import EntryRow, MatchRow
from tests.benchmarks import peers
from tests.benchmarks.load import OverPlay, OverPlayMany, play_load
from tests.benchmarks.measure import Figure, in_turns, long_match, random_play, rate, submitting
from tests.servers import ServerProcess, gnomes_command

TABLES, SECONDS = 64, 5


def against(name, ours, peer, theirs, times, unit):
    yield Figure(name, ours, unit)
    yield Figure(f"  against {peer}", ours / theirs, "times", times)


def bench_rules():
    sweet, awakens, submit = (
        random_play("sweet", 200),
        random_play("awakens", 2000),
        submitting(long_match(), 3, 20_000),
    )
    found = in_turns(
        sweet=lambda: rate(sweet, 1),
        open_spiel=lambda: peers.figure(peers.python, "open_spiel"),
        awakens=lambda: rate(awakens, 1),
        rlcard=lambda: peers.figure(peers.python, "rlcard"),
        submit=lambda: rate(submit, 1),
        reducer=lambda: peers.figure(peers.node, "reducer"),
    )
    yield Figure("OpenSpiel: gin_rummy from Python", found["open_spiel"], "moves/s")
    yield Figure("RLCard: gin rummy", found["rlcard"], "moves/s")
    yield Figure("boardgame.io: reducer", found["reducer"], "moves/s")
    yield from against(
        "sweet: random play", found["sweet"], "OpenSpiel", found["open_spiel"], 3, "commands/s"
    )
    yield from against(
        "awakens: random play", found["awakens"], "OpenSpiel", found["open_spiel"], 1, "commands/s"
    )
    yield from against(
        "sweet: Match.submit, sealed",
        found["submit"],
        "boardgame.io's reducer",
        found["reducer"],
        3,
        "commands/s",
    )


def bench_rebuilding():
    match = long_match()
    position, entries = match._position, match.entries()
    row = MatchRow(
        match.header.match_id, "sweet", position.terms.header_bytes, position.terms.seed, ("",) * 3, b"", 0
    )

    # The library's log names no host key, so the one look-up of that key is left out.
    @patch("gnome_server.hosting.matches.cached_match.check_key", AsyncMock())
    async def rebuild():
        with TemporaryDirectory() as folder:
            store = await server.open_store(f"{folder}/db")
            await store.create(
                row, [EntryRow(each.seq, canon(each), None) for each in entries], project(position, row.bots)
            )
            metrics, pool, start = Metrics(), WorkerPool(Settings()), time.process_time()
            for _ in range(5):
                await (
                    cached := CachedMatch(
                        row.match_id, store, SystemTime(), metrics, pool, lambda match: None
                    )
                ).sync()
            spent = time.process_time() - start
            await store.close()
        assert cached.position.state == match.state
        return 5 * sum(len(entry.events) for entry in entries) / spent

    found = in_turns(
        ours=lambda: event_loop.run(rebuild()), theirs=lambda: peers.figure(peers.python, "eventsourcing")
    )
    yield Figure("eventsourcing: rebuilding from SQLite", found["theirs"], "events/s")
    yield from against(
        "sweet: rebuilding from SQLite", found["ours"], "eventsourcing", found["theirs"], 5, "events/s"
    )


@contextmanager
def listening(*command):
    """A server that prints its port."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield int(process.stdout.readline()), process.pid
        finally:
            process.kill()


def bench_play():
    cpu = {OverPlay: [], OverPlayMany: []}

    def ours(players):
        with TemporaryDirectory() as folder, ServerProcess(folder) as served:
            load = play_load(served.address, served.process.pid, TABLES, SECONDS, players)
        cpu[players].append(1e6 * load.cpu_per_move)
        return load.moves_per_second

    def boardgame_io():
        with listening(*peers.node(), "serve") as (port, _):
            return peers.figure(peers.node, "load", port, TABLES, SECONDS)

    found = in_turns(3, many=lambda: ours(OverPlayMany), theirs=boardgame_io, play=lambda: ours(OverPlay))
    play_cpu, many_cpu = median(cpu[OverPlay]), median(cpu[OverPlayMany])
    yield Figure("boardgame.io: 64 matches in memory, nothing saved", found["theirs"], "moves/s")
    yield Figure("sweet: 64 matches over Play, durable and signed", found["play"], "moves/s")
    yield Figure("  the server's CPU", play_cpu, "µs a move")
    name = "sweet: 64 matches over PlayMany, durable and signed"
    yield from against(name, found["many"], "boardgame.io in memory", found["theirs"], 1, "moves/s")
    yield Figure("  the server's CPU", many_cpu, "µs a move")
    yield Figure("  against Play's", many_cpu / play_cpu, "times", at_most=0.5)


def bench_programs():
    """Our time is that of the whole command, with Python's start and the final standings."""
    entrant = json.dumps([sys.executable, "-S", str(peers.HERE / "random_bot.py")])
    entrants = "".join(f'[[entrants]]\nname = "bot {n}"\ncommand = {entrant}\n' for n in range(32))

    def ours():
        with TemporaryDirectory() as folder:
            Path(folder, "event.toml").write_text(
                f'game = "sweet"\nformat = "swiss"\nrounds = 2\nclock = "300"\n{entrants}'
            )
            began = time.perf_counter()
            gnomes_command("tournament", "run", "event.toml", cwd=folder, check=True)
            spent = time.perf_counter() - began
            gnomes_command(
                "tournament", "run", "event.toml", "--out", "out", "--replays", "0", cwd=folder, check=True
            )
            matches = [gnomes.load(path.read_bytes()) for path in Path(folder, "out/logs").iterdir()]
        entries = [entry for match in matches for entry in match.entries()]
        assert not any(isinstance(each.command, Resign | Forfeit | Timeout) for each in entries)
        return sum(each.by != HOST and not isinstance(each.command, Join) for each in entries) / spent

    found = in_turns(
        ours=ours, theirs=lambda: peers.figure(lambda: [sys.executable, peers.HERE / "pipe_loop.py"])
    )
    yield Figure("a bare loop over pipes, one match at a time", found["theirs"], "moves/s")
    name = "tournament: 32 program bots, 2 rounds of sweet"
    yield from against(name, found["ours"], "the bare loop", found["theirs"], 0.6, "moves/s")


def bench_starting():
    def milliseconds(*command):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return 1000 * (time.perf_counter() - start)

    found = in_turns(
        15,
        bare=lambda: milliseconds(sys.executable, "-c", "pass"),
        help=lambda: milliseconds(Path(sys.executable).with_name("gnomes"), "--help"),
        msgspec=lambda: milliseconds(sys.executable, "-c", "import msgspec"),
        match=lambda: milliseconds(sys.executable, "-c", "import gnome_core; gnome_core.new_match('sweet')"),
        library=lambda: milliseconds(sys.executable, "-c", f"import {gnomes.__name__}"),
    )
    yield Figure("starting Python", found["bare"], "ms")
    yield Figure("gnomes --help, with Python's start", found["help"], "ms", at_most=150)
    yield Figure("import msgspec, with Python's start", found["msgspec"], "ms")
    yield Figure("import gnome_core, with Python's start", found["library"], "ms", at_most=100)
    yield Figure("  and a first match, which loads what it needs", found["match"], "ms")
