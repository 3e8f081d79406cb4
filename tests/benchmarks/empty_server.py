"""The floor under our server: grpc.aio sending the same messages as one real match, all made beforehand."""

import asyncio
from collections import defaultdict

import grpc

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import match_service_pb2_grpc as services
from gnome_server.server import run
from gnome_server.wire.updates import UpdateBuilder

SEATS = 3


def script():
    """For each entry from the deal on, each seat's update."""
    match = gnomes.new_match("sweet", seed="empty")
    while True:
        (entry,) = match.entries(match.seq - 1)
        yield [
            pb.PlayResponse(update=UpdateBuilder(seat, False).update(entry, match._position, 0, True))
            for seat in range(SEATS)
        ]
        if not match.prompt:
            return
        match = match.submit(match.prompt.seat, match.suggest("random"))


class Table:
    def __init__(self, updates):
        self.streams, self.updates, self.lock, self.over = {}, iter(updates), asyncio.Lock(), asyncio.Event()


class Empty(services.MatchServiceServicer):
    def __init__(self):
        updates = list(script())
        self.last = updates[-1]
        self.tables = defaultdict(lambda: Table(updates))
        receipt = {
            "match_id": "0" * 32,
            "seq": 100,
            "hash": "0" * 64,
            "signature": "0" * 128,
            "host_key": "0" * 64,
        }
        self.receipt = pb.PlayResponse(receipt=receipt)

    async def CreateMatch(self, request, context):
        return pb.CreateMatchResponse(match_id=request.request_id, invites=map(str, range(SEATS)))

    async def JoinMatch(self, request, context):
        return pb.JoinMatchResponse(seat=int(request.invite), seat_token=request.invite)

    async def Play(self, requests, context):
        table = self.tables[(await context.read()).open.match_id]
        table.streams[int(dict(context.invocation_metadata())["authorization"][-1])] = context
        if len(table.streams) == SEATS:
            await self.push(table)
        answering = asyncio.create_task(self.answer(table, context))
        try:
            await table.over.wait()
        finally:
            answering.cancel()

    async def answer(self, table, context):
        while await context.read() is not grpc.aio.EOF:
            await self.push(table, context)

    async def push(self, table, mover=None):
        async with table.lock:
            if mover:
                await mover.write(self.receipt)
            for seat, update in enumerate(updates := next(table.updates)):
                await table.streams[seat].write(update)
        if updates is self.last:
            table.over.set()


async def serve():
    server = grpc.aio.server()
    services.add_MatchServiceServicer_to_server(Empty(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    run(serve())
