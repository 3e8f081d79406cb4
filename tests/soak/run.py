"""One run: matches are played while faults come, and then every log is audited.

The seed fixes the order of the faults and each client's dice. Where they fall is up to the machine.
"""

import asyncio
import json
import random
import signal
from contextlib import ExitStack
from itertools import count, islice
from typing import NamedTuple

from gnome_client import Client
from gnome_server.server import run
from tests.servers import ServerProcess, gnomes_command
from tests.soak.audit import problems
from tests.soak.faults import Faults
from tests.soak.players import Network, Table

TABLES_AT_ONCE = 16


class Result(NamedTuple):
    tally: dict
    problems: list
    tables: list
    host_key: str


def soak(folder, cluster, seed, faults, commands, report=lambda tally: None):
    """Three servers on PostgreSQL, or without a cluster one on SQLite."""
    db = cluster and cluster.new_database()
    with ExitStack() as stack:
        servers = [stack.enter_context(ServerProcess(folder, db=db)) for _ in range(3 if cluster else 1)]
        coming = islice(Faults(random.Random(seed), servers, cluster), faults)
        tally, tables = run(play(servers, list(coming), seed, commands, report))

        for server in servers:  # So that the logs are read from the disk, and from nobody's memory.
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
    tally["matches"] = len(tables)
    tally["entries"] = sum(len(table.heard[0]) for table in tables)
    tally["time-outs"] = sum(table.log.count(b'"type":"timeout"') for table in tables)
    return Result(tally, found, tables, host_key)


async def play(servers, faults, seed, commands, report):
    network, hurry, tables, numbers = (
        Network([each.address for each in servers]),
        asyncio.Event(),
        [],
        count(),
    )
    tally = network.tally
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, hurry.set)  # It then audits what it has.

    async def keep_playing():
        while not hurry.is_set():
            tables.append(table := Table(network, f"{seed}/{next(numbers)}", hurry))
            await table.play()

    async def after_commands(more):
        enough = tally["commands"] + more
        while tally["commands"] < enough and not hurry.is_set():
            await asyncio.sleep(0.02)

    async with asyncio.TaskGroup() as group:
        for _ in range(TABLES_AT_ONCE):
            group.create_task(keep_playing())
        for n, fault in enumerate(faults):  # Each meets play in full swing.
            await after_commands(max(30, (commands - tally["commands"]) // (len(faults) - n + 1)))
            if hurry.is_set():
                break
            await asyncio.to_thread(fault)
            tally.update(["faults", fault.__name__.replace("_", " ")])
            report(tally)
        await after_commands(max(30, commands - tally["commands"]))
        hurry.set()
    for channel in network.channels:
        await channel.close()
    return tally, tables
