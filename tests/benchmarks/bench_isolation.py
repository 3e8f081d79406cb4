"""What a bystander's match notices of the costliest calls that others can make. It needs Linux."""

import asyncio
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import aclosing, suppress
from multiprocessing import get_context
from pathlib import Path
from statistics import quantiles

import grpc

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.replay_service_pb2 import ReplayMatchRequest, VerifyLogRequest
from gnome_client import CallFailed
from gnome_client.aio import AsyncClient
from gnome_server.event_loop import run
from gnome_server.hosting.tokens import Tokens
from gnome_server.store.admin import read_secrets
from tests.benchmarks.bench_scale import QUIET, Scripted, script
from tests.benchmarks.measure import Figure, long_match
from tests.heavy_inputs import greedy_order, large_armies, large_battle, refused_file
from tests.servers import ServerProcess

SECONDS = 20
TABLES, MOVES_A_SECOND = 10, 40
CLOCK = {"grace_ms": 1000, "on_timeout": "ON_TIMEOUT_FORFEIT"}
"""Each table moves four times a second, and loses if a move is a second in coming."""


def megabytes(server):
    """Returns the resident memory of the server and of each worker, with shared pages split among them."""
    found = []
    for pid in (server.process.pid, *server.workers()):
        with suppress(OSError, IndexError):
            found.append(
                int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1000
            )
    return found


async def bystanders(server, seconds):
    """Returns the p99 of a move in milliseconds, and the number of matches lost on time.

    They play in a process of their own, so that they do not wait for the clients that make the load.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return await asyncio.wrap_future(process.submit(run_bystanders, server.address, seconds))


def run_bystanders(address, seconds):
    return run(play_as_bystanders(address, seconds))


async def play_as_bystanders(address, seconds):

    async def play(client, delay):
        await asyncio.sleep(delay)
        match, start = await Scripted.started(client, lines, clock=CLOCK), time.perf_counter()
        for n in range(len(lines)):
            await asyncio.sleep((due := start + n * interval) - time.perf_counter())
            due = min(due, time.perf_counter())
            try:
                await match.move(client)
            except CallFailed as failed:
                if failed.code != "PROMPT_CLOSED":
                    raise
                return True
            waits.append(time.perf_counter() - due)  # From when it was due, so that a stall hides nothing.
        return False

    interval = TABLES / MOVES_A_SECOND
    lines, waits = script(int(seconds / interval)), []
    async with AsyncClient(address, patience=0) as client:
        lost = await asyncio.gather(*(play(client, n / MOVES_A_SECOND) for n in range(TABLES)))
    return 1000 * quantiles(waits, n=100)[98], sum(lost)


class Loads:
    """Each load goes on until it is cancelled, and counts what it got done."""

    def __init__(self):
        self.battle, self.log = large_battle(), long_match(deals=6).export()
        self.order = greedy_order(self.battle, "load")
        self.done = Counter(
            dict.fromkeys(("previews", "verifications", "refused files", "stalled replays"), 0)
        )

    async def create_matches(self, client):
        async def created(game, bots, **fields):
            return (await client.create_match(game, bots=bots, **fields)).match_id

        self.previewed = await created("wars", ["", ""], scenario_text=self.battle, seed="load")
        self.crowded = await created("wars", ["search:300"] * 2, scenario="battle")
        self.watched = {
            "largest battle": await created("wars", ["greedy"] * 2, scenario_text=self.battle),
            "largest armies": await created("wars", ["greedy"] * 2, scenario_text=large_armies()),
            "first long search": await created("wars", ["search:100000"] * 2),
            "second long search": await created("wars", ["search:100000"] * 2),
            "small search": await created("sweet", ["search:50"] * 3, options={"sweet": {"deals": 100}}),
        }

    def all(self, client, address):
        preview = pb.PreviewCommandRequest(match_id=self.previewed, text=self.order)
        return [
            self.repeat("previews", lambda: client.call(preview)),
            self.repeat("verifications", lambda: client.call(VerifyLogRequest(log=self.log))),
            self.repeat("refused files", lambda: self.send_refused_file(client)),
            *(self.watch(client, name, match_id) for name, match_id in self.watched.items()),
            *(self.watch(client, "a battle with 50 spectators", self.crowded) for _ in range(50)),
            *(self.stall_a_replay(address) for _ in range(4)),
        ]

    async def repeat(self, name, call):
        while True:
            try:
                await call()
                self.done[name] += 1
            except CallFailed as failed:  # A costly call may wait long for its turn.
                if failed.status.name != "DEADLINE_EXCEEDED":
                    raise

    async def send_refused_file(self, client):
        try:
            await client.create_match("wars", scenario_text=refused_file())
        except CallFailed as failed:
            if failed.code != "BAD_OPTION":
                raise

    async def watch(self, client, name, match_id):
        async for response in client.stream(pb.WatchMatchRequest(match_id=match_id)):
            self.done[name] = max(self.done[name], response.update.seq)

    async def stall_a_replay(self, address):
        """Without probing, gRPC's flow-control window stays small."""
        request = ReplayMatchRequest(log=self.log, include_text=True)
        async with (
            grpc.aio.insecure_channel(address, [("grpc.http2.bdp_probe", 0)]) as channel,
            aclosing(AsyncClient(channel, patience=0).stream(request)) as stream,
        ):
            await anext(stream)
            self.done["stalled replays"] += 1
            await asyncio.Event().wait()


async def under_load(server, loads, peaks):
    async def sample_memory():
        while True:
            peaks.append(await asyncio.to_thread(megabytes, server))
            await asyncio.sleep(0.25)

    async with AsyncClient(server.address, patience=0) as client, asyncio.TaskGroup() as group:
        tasks = [group.create_task(each) for each in (sample_memory(), *loads.all(client, server.address))]
        result = await bystanders(server, SECONDS)
        for task in tasks:
            task.cancel()
    return result


async def measure(server):
    loads, peaks = Loads(), []
    async with AsyncClient(server.address, patience=0) as client:
        await client.create_match("wars")  # The level includes the code of the game.
        alone, _ = await bystanders(server, 10)
        (level,) = megabytes(server)
        await loads.create_matches(client)
    first = await under_load(server, loads, peaks)
    server.kill()
    server.start()
    second = await under_load(server, loads, peaks)
    operator = Tokens((await read_secrets(str(server.db))).token_key).operator
    async with AsyncClient(server.address, patience=0) as client:
        for match_id in (loads.crowded, *loads.watched.values()):
            with suppress(CallFailed):  # It may be over.
                await client.call(pb.AbortMatchRequest(match_id=match_id), operator)
    await asyncio.sleep(14)  # Idle workers end after ten seconds.
    return [
        Figure("a bystander's move with no load, p99", alone, "ms"),
        Figure("a bystander's move under the costliest calls, p99", first[0], "ms", at_most=100),
        Figure("  straight after a restart, p99", second[0], "ms", at_most=100),
        Figure("  matches lost on time", first[1] + second[1], "matches", at_most=0),
        *(Figure(f"  meanwhile: {name}", count, "done", at_least=1) for name, count in loads.done.items()),
        Figure("memory before the load", level, "MB"),
        Figure("  at most, the server's own", max(each[0] for each in peaks), "MB"),
        Figure("  at most, with its three workers", max(map(sum, peaks)), "MB", at_most=300),
        Figure("  afterwards", sum(megabytes(server)), "MB", at_most=round(level + 30)),
    ]


def bench_bystander():
    flags = (*QUIET, "--idle-seconds", 2, "--max-workers", 3, "--max-verifications", 5)
    with tempfile.TemporaryDirectory() as folder, ServerProcess(folder, *flags) as server:
        yield from run(measure(server))
