"""Light load clients: seats that sign random moves over Play or PlayMany, and do nothing else."""

import asyncio
import os
import time
from hashlib import sha256
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

import grpc
from nacl.signing import SigningKey

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.match_service_pb2_grpc import MatchServiceStub
from gnome_server.event_loop import run

WARM_UP_MOVES, SEATS = 30, 3
KEY = SigningKey(b"k" * 32)


class Load(NamedTuple):
    moves_per_second: float
    cpu_per_move: float
    """The server's and its processes', in seconds."""


def cpu_seconds(pid):
    """Counts the process and its children, whether they are running or have ended."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds, children))


def play_load(address, pid, tables, seconds, players):
    return run(players().measure(address, pid, tables, seconds))


class _Players:
    def __init__(self):
        self.moves = 0
        self.random = Random(1)

    async def measure(self, address, pid, tables, seconds):
        async with grpc.aio.insecure_channel(address) as channel:
            self.stub = MatchServiceStub(channel)
            self.unseated, self.all_seated = SEATS * tables, asyncio.Event()
            playing = list(map(asyncio.create_task, self.work(tables)))
            while self.moves < WARM_UP_MOVES * tables and not any(task.done() for task in playing):
                await asyncio.sleep(0.1)
            moves, cpu, start = self.moves, cpu_seconds(pid), time.perf_counter()
            await asyncio.sleep(seconds)
            moves, cpu, spent = self.moves - moves, cpu_seconds(pid) - cpu, time.perf_counter() - start
            for task in playing:
                assert not task.done(), task.exception()
                task.cancel()
            await asyncio.wait(playing)
        return Load(moves / spent, cpu / moves)

    def work(self, tables):
        return [self.table() for _ in range(tables)]

    async def table(self):
        while True:
            created = await self.stub.CreateMatch(
                pb.CreateMatchRequest(request_id=os.urandom(16).hex(), game="sweet")
            )
            await asyncio.gather(*(self.seat(created.match_id, invite) for invite in created.invites))

    async def seat(self, match_id, invite):
        join = pb.JoinMatchRequest(match_id=match_id, invite=invite, public_key=bytes(KEY.verify_key).hex())
        join.request_id = sha256(f"{match_id}{invite}".encode()).hexdigest()[:32]
        await self.play(match_id, await self.stub.JoinMatch(join))

    async def sit_down(self):
        """Play begins when every seat is ready, since a busy server is slow to take new calls."""
        self.unseated -= 1
        if not self.unseated:
            self.all_seated.set()
        await self.all_seated.wait()

    def answer(self, response, seat):
        """Counts a receipt, and returns the command that answers a prompt."""
        assert not response.status_code, response
        self.moves += response.HasField("receipt")
        if not (choices := (prompt := response.update.snapshot.prompt).choices):
            return None
        text = self.random.choice(choices).text
        signature = KEY.sign(f"gnome/1/move/{prompt.hash}/{seat}/{text}".encode()).signature.hex()
        return {
            "request_id": os.urandom(16).hex(),
            "prompt_id": prompt.id,
            "text": text,
            "signature": signature,
        }


class OverPlay(_Players):
    async def play(self, match_id, joined):
        call = self.stub.Play(metadata=[("authorization", f"Bearer {joined.seat_token}")])
        await call.write(pb.PlayRequest(open={"match_id": match_id}))
        await call.read()  # This is the first join, which prompts nobody.
        await self.sit_down()
        while (response := await call.read()) is not grpc.aio.EOF:
            if command := self.answer(response, joined.seat):
                await call.write(pb.PlayRequest(command=command))


class OverPlayMany(_Players):
    def work(self, tables):
        self.call, self.unsent, self.handles, self.seats = None, asyncio.Queue(), count(), {}
        return [*super().work(tables), self.run_stream()]

    async def play(self, match_id, joined):
        await self.sit_down()
        handle, ended = next(self.handles), asyncio.Event()
        self.seats[handle] = joined.seat, ended
        opening = {"match_id": match_id, "token": joined.seat_token, "prompts_only": True}
        self.unsent.put_nowait({"handle": handle, "open": opening})
        await ended.wait()

    async def run_stream(self):
        await self.all_seated.wait()
        self.call = self.stub.PlayMany()
        await asyncio.gather(self.write(), self.read())

    async def write(self):
        while True:
            requests = [await self.unsent.get()]
            requests += [self.unsent.get_nowait() for _ in range(min(255, self.unsent.qsize()))]
            await self.call.write(pb.PlayManyRequest(requests=requests))

    async def read(self):
        async for batch in self.call:
            for response in batch.responses:
                seat, ended = self.seats[response.handle]
                if command := self.answer(response, seat):
                    self.unsent.put_nowait({"handle": response.handle, "command": command})
                elif response.HasField("end"):
                    ended.set()
