"""A real server under many matches and streams. It reads /proc, so it needs Linux."""

import asyncio
import gc
import os
import random
import sqlite3
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median, quantiles

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_client.aio import AsyncClient
from gnome_server.event_loop import loop_factory
from gnome_server.hosting.tokens import Tokens
from gnome_server.store.admin import read_secrets
from tests.benchmarks.load import cpu_seconds
from tests.benchmarks.measure import Figure
from tests.server import cluster as postgres
from tests.servers import ServerProcess, Table

QUIET = ("--log-level", "warning")
SEED = "scale"
# grpc.aio finishes a cancelled stream on the loop that opened it, so every run shares one that stays open.
run = asyncio.Runner(loop_factory=loop_factory(sys.platform, "")).run


def rss_mb(server):
    pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def script(moves):
    """Every match has the same seed, so one game's moves fit them all and the client need not think."""
    match, rng, lines = gnomes.new_match("sweet", seed=SEED), random.Random(1), []
    while len(lines) < moves:
        choice = rng.choice(match.choices)
        lines.append((match.prompt.seat, match.game.notation(choice)))
        match = match.submit(match.prompt.seat, choice)
    return lines


class Scripted:
    @classmethod
    async def started(cls, client, lines, **fields):
        self, created = cls(), await client.create_match("sweet", seed=SEED, **fields)
        joins = [pb.JoinMatchRequest(match_id=created.match_id, invite=each) for each in created.invites]
        self.id, self.lines = created.match_id, iter(lines)
        joined = [await client.call(join) for join in joins]
        self.tokens, self.seq = [each.seat_token for each in joined], joined[-1].receipt.seq
        return self

    async def move(self, *clients):
        seat, text = next(self.lines)
        request = pb.SubmitCommandRequest(
            request_id=str(uuid.uuid4()), match_id=self.id, prompt_id=self.seq, text=text
        )
        self.seq = (await clients[seat % len(clients)].call(request, self.tokens[seat])).receipt.seq


async def in_parallel(work, items, width=50):
    items, results = iter(items), []

    async def worker():
        for item in items:
            results.append(await work(item))

    await asyncio.gather(*(worker() for _ in range(width)))
    return results


async def watching(client, match, seat):
    """Returns once the stream is open, with a task that keeps reading it."""
    request = pb.WatchMatchRequest(match_id=match.id, after_seq=match.seq)
    stream = client.stream(request, match.tokens[seat])
    await anext(stream)

    async def read():
        async for _ in stream:
            pass

    return asyncio.create_task(read())


async def stop_watching(watchers):
    assert not any(each.done() for each in watchers), "a stream broke"
    for each in watchers:
        each.cancel()
    await asyncio.wait(watchers)


def bench_many_matches_and_watchers():
    async def load(server):
        async with AsyncClient(server.address, patience=0) as client:

            async def played_and_watched(match):
                for _ in range(9):  # With the joins, this fills the match's store of recent positions.
                    await match.move(client)
                return [await watching(client, match, seat) for seat in (0, 1)]

            lines, clock = script(30), {"bank_ms": 3_600_000}
            matches = await in_parallel(lambda _: Scripted.started(client, lines, clock=clock), range(5000))
            watchers = [each for pair in await in_parallel(played_and_watched, matches) for each in pair]
            gc.disable()  # The client's own pauses are not the server's.

            async def timed(match, due):
                await match.move(client)
                return time.perf_counter() - due  # From when it was due, so that a stall hides nothing.

            start, moves, cpu = time.perf_counter(), [], cpu_seconds(server.process.pid)
            for n, match in enumerate(matches):  # 25 s, which takes in a round of heartbeats.
                await asyncio.sleep(start + n / 200 - time.perf_counter())
                moves.append(asyncio.create_task(timed(match, min(start + n / 200, time.perf_counter()))))
            waits = await asyncio.gather(*moves)
            busy = (cpu_seconds(server.process.pid) - cpu) / (time.perf_counter() - start)
            memory = rss_mb(server)
            await stop_watching(watchers)
            gc.enable()
            return memory, waits, busy

    with tempfile.TemporaryDirectory() as folder, ServerProcess(folder, *QUIET) as server:
        empty = rss_mb(server)
        memory, waits, busy = run(load(server))
    name = "5,000 matches, 10,000 watchers, 200 moves/s"
    yield Figure("an empty server: memory", empty, "MB")
    yield Figure(f"{name}: memory", memory, "MB", at_most=1000)
    yield Figure(f"{name}: a move's median", 1000 * median(waits), "ms")
    yield Figure(f"{name}: a move's p99", 1000 * quantiles(waits, n=100)[-1], "ms", at_most=50)
    yield Figure(f"{name}: server's load", 100 * busy, "% of a core")


def bench_memory_stays_level():
    async def churn(server):
        async with AsyncClient(server.address, patience=0) as client:
            operator, levels = await operator_token(server), []

            async def one_match(_):
                match = await Scripted.started(client, ())
                await stop_watching([await watching(client, match, n % 3) for n in range(5)])
                await client.call(pb.AbortMatchRequest(match_id=match.id), operator)

            for _ in range(5):
                await in_parallel(one_match, range(2000))
                await asyncio.sleep(2)
                levels.append(rss_mb(server))
            return levels

    with tempfile.TemporaryDirectory() as folder, ServerProcess(folder, *QUIET) as server:
        first, *_, last = run(churn(server))
    yield Figure("memory after 10,000 cancelled streams and 2,000 ended matches", first, "MB")
    yield Figure("memory after 50,000 and 10,000", last, "MB")
    yield Figure("the one against the other", last / first, "times", at_most=1.1)


async def operator_token(server):
    return Tokens((await read_secrets(str(server.db))).token_key).operator


def bench_start_up():
    """One ended and one live match, copied under other ids. A twentieth are live."""
    with tempfile.TemporaryDirectory() as folder:
        with ServerProcess(folder, *QUIET) as server, server.client() as client:
            Table(client, options={"sweet": {"deals": 1}}).finish()
            live = Table(client, clock={"bank_ms": 3_600_000})
        with closing(sqlite3.connect(server.db)) as db:
            db.executescript("""
                WITH RECURSIVE copy (n) AS (SELECT 3 UNION ALL SELECT n + 1 FROM copy WHERE n < 100000)
                INSERT INTO matches SELECT n, lower(hex(randomblob(16))), game, header, seed, bots,
                    fingerprint, create_time, expire_time, status, wake_at, progress, revealed, runners,
                    private, held, removed
                FROM copy JOIN matches ON number = 1 + (n % 20 = 0);
                INSERT INTO entries SELECT copy.match_id, seq, line, request, entries.fingerprint
                FROM matches AS copy, matches AS first JOIN entries ON entries.match_id = first.match_id
                WHERE copy.number > 2 AND first.number = 1 + (copy.number % 20 = 0) AND seq <= 4
                ORDER BY copy.match_id, seq;
            """)
        times = []
        for _ in range(3):
            began = time.perf_counter()
            with server, server.client() as client:
                client.get_match(live.id)
                times.append(time.perf_counter() - began)
    yield Figure("start-up to a first answer, with 100,000 stored matches", median(times), "s", at_most=2)


def bench_cpu_per_move():
    """100 matches at once, each with its three seats watching, and the seats spread over the servers."""
    moves = 60

    async def play(servers, pids):
        clients, lines = [AsyncClient(each.address, patience=0) for each in servers], script(moves)
        matches = await in_parallel(lambda _: Scripted.started(clients[0], lines), range(100))
        watchers = [await watching(clients[n % len(clients)], each, n) for each in matches for n in range(3)]

        async def play_out(match):
            for _ in lines:
                await match.move(*clients)

        before = [sum(map(cpu_seconds, group)) for group in pids]
        await in_parallel(play_out, matches, 100)
        spent = [sum(map(cpu_seconds, group)) - was for group, was in zip(pids, before, strict=True)]
        await stop_watching(watchers)
        await asyncio.gather(*(client.close() for client in clients))
        return [1e6 * each / (100 * moves) for each in spent]

    for name, count in (("SQLite", 1), ("PostgreSQL, one server", 1), ("PostgreSQL, two servers", 2)):
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            cluster = stack.enter_context(postgres.Cluster()) if name != "SQLite" else None
            db = cluster and cluster.new_database()
            servers = [stack.enter_context(ServerProcess(folder, *QUIET, db=db)) for _ in range(count)]
            pids = [[each.process.pid for each in servers], [cluster.process.pid] if cluster else []]
            in_servers, in_database = run(play(servers, pids))
            if not cluster:
                with closing(sqlite3.connect(servers[0].db)) as file:
                    sizes = "SELECT page_count * page_size / (SELECT count(*) FROM entries)"
                    (size,) = file.execute(f"{sizes} FROM pragma_page_count, pragma_page_size").fetchone()
                yield Figure("SQLite: disk for an entry of sweet", size, "bytes")
        yield Figure(f"{name}: servers' CPU for a move and 3 updates", in_servers, "µs")
        if cluster:
            yield Figure(f"{name}: the database's CPU for a move", in_database, "µs")
