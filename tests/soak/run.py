"""One soak run: matches are played while faults are injected, and then every log is audited.

The seed fixes the order of the faults and each client's random choices, but not their timing.
"""

import asyncio
import json
import random
import signal
from contextlib import ExitStack
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from gnome_client import Client
from gnome_server.event_loop import run
from tests.servers import ServerProcess, gnomes_command
from tests.soak.audit import problems
from tests.soak.faults import Faults, adjustable_wall_clock
from tests.soak.players import Network, Table

TABLES_AT_ONCE = 16


class Result(NamedTuple):
    counts: dict
    problems: list
    tables: list
    host_key: str


def soak(folder, cluster, seed, faults, commands, report=lambda counts: None):
    """Runs three servers on PostgreSQL, or one on SQLite if `cluster` is None."""
    db = cluster and cluster.new_database()
    with ExitStack() as stack:
        clocks = [adjustable_wall_clock(Path(folder) / f"clock-{n}") for n in range(3 if cluster else 1)]
        servers = [stack.enter_context(ServerProcess(folder, db=db, env=each)) for each in clocks]
        planned = islice(Faults(random.Random(seed), servers, cluster), faults)
        counts, tables = run(play(servers, list(planned), seed, commands, report))

        for server in servers:  # The logs must then be read from disk, and not from any server's memory.
            server.kill()
        if cluster:
            Faults(None, servers, cluster).database_crashed()
        host_key = json.loads(gnomes_command("keys", "--db", servers[0].db, "--json").stdout)["host_key"]
        found = []
        with Client(servers[0].start().address) as client:
            for table in tables:
                found += problems(table, client.export_log(table.id), host_key)
    for server in servers:
        found += [f"a server logged {line}" for line in server.stderr.open() if '"event": "fault"' in line]
    counts["matches"] = len(tables)
    counts["entries"] = sum(len(table.received[0]) for table in tables)
    counts["time-outs"] = sum(table.log.count(b'"type":"timeout"') for table in tables)
    return Result(counts, found, tables, host_key)


async def play(servers, faults, seed, commands, report):
    network, stopping, tables, numbers = (
        Network([each.address for each in servers]),
        asyncio.Event(),
        [],
        count(),
    )
    counts = network.counts
    # On SIGTERM, the run stops playing and audits the matches so far.
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)

    async def keep_playing():
        while not stopping.is_set():
            tables.append(table := Table(network, f"{seed}/{next(numbers)}", stopping))
            await table.play()

    async def after_commands(more):
        enough = counts["commands"] + more
        while counts["commands"] < enough and not stopping.is_set():
            await asyncio.sleep(0.02)

    async with asyncio.TaskGroup() as group:
        for _ in range(TABLES_AT_ONCE):
            group.create_task(keep_playing())
        for n, fault in enumerate(faults):  # Each fault waits until play has resumed after the last.
            await after_commands(max(30, (commands - counts["commands"]) // (len(faults) - n + 1)))
            if stopping.is_set():
                break
            await asyncio.to_thread(fault)
            counts.update(["faults", fault.__name__.replace("_", " ")])
            report(counts)
        await after_commands(max(30, commands - counts["commands"]))
        stopping.set()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # uvloop would leave it ignored.
    for channel in network.channels:
        await channel.close()
    return counts, tables
