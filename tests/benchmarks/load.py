"""A light load client: seats that sign random moves over Play, and do nothing else."""

import asyncio
import os
import time
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import NamedTuple

import grpc
from nacl.signing import SigningKey

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.match_service_pb2_grpc import MatchServiceStub
from gnome_server.server import run

WARM_UP_SECONDS = 2
KEY = SigningKey(b"k" * 32)


class Load(NamedTuple):
    moves_per_second: float
    cpu_per_move: float
    """The server's, in seconds."""


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def play_load(address, pid, tables, seconds):
    return run(_Players().measure(address, pid, tables, seconds))


class _Players:
    def __init__(self):
        self.moves = 0
        self.random = Random(1)

    async def measure(self, address, pid, tables, seconds):
        async with grpc.aio.insecure_channel(address) as channel:
            self.stub = MatchServiceStub(channel)
            playing = [asyncio.create_task(self.table()) for _ in range(tables)]
            await asyncio.sleep(WARM_UP_SECONDS)
            moves, cpu, start = self.moves, cpu_seconds(pid), time.perf_counter()
            await asyncio.sleep(seconds)
            moves, cpu, spent = self.moves - moves, cpu_seconds(pid) - cpu, time.perf_counter() - start
            for task in playing:
                assert not task.done(), task.exception()
                task.cancel()
            await asyncio.wait(playing)
        return Load(moves / spent, cpu / moves)

    async def table(self):
        while True:
            created = await self.stub.CreateMatch(
                pb.CreateMatchRequest(request_id=os.urandom(16).hex(), game="sweet")
            )
            await asyncio.gather(*(self.seat(created.match_id, invite) for invite in created.invites))

    async def seat(self, match_id, invite):
        join = pb.JoinMatchRequest(match_id=match_id, invite=invite, public_key=bytes(KEY.verify_key).hex())
        join.request_id = sha256(f"{match_id}{invite}".encode()).hexdigest()[:32]
        joined = await self.stub.JoinMatch(join)
        call = self.stub.Play(metadata=[("authorization", f"Bearer {joined.seat_token}")])
        await call.write(pb.PlayRequest(open={"match_id": match_id}))
        while (response := await call.read()) is not grpc.aio.EOF:
            assert not response.HasField("refusal"), response
            self.moves += response.HasField("receipt")
            if choices := (prompt := response.update.snapshot.prompt).choices:
                text = self.random.choice(choices).text
                signature = KEY.sign(
                    f"gnome/1/move/{prompt.hash}/{joined.seat}/{text}".encode()
                ).signature.hex()
                move = {
                    "request_id": os.urandom(16).hex(),
                    "prompt_id": prompt.id,
                    "text": text,
                    "signature": signature,
                }
                await call.write(pb.PlayRequest(command=move))
