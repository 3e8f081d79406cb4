"""Clients that pick any server, cut their streams, repeat their requests and move at the deadline.

They use raw calls, because the Python client would hide a repeated update.
"""

import asyncio
import random
import time
import uuid
from collections import Counter, defaultdict
from contextlib import suppress

import grpc

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.replay_service_pb2 import ExportLogRequest
from gnome_client import transport
from gnome_client.errors import from_rpc

PATIENCE_SECONDS = 120
MAX_ENTRIES = 400
TOO_LATE = {"PROMPT_CLOSED", "MATCH_OVER"}


class Network:
    def __init__(self, addresses):
        self.channels = [grpc.aio.insecure_channel(each, transport.CHANNEL_OPTIONS) for each in addresses]
        self.routes = [transport.Routes(channel, "") for channel in self.channels]
        self.counts = Counter()

    def open(self, rng, kind, token, *request, **options):
        routes = rng.choice(self.routes)
        return routes.route(kind)(*request, metadata=routes.metadata(token), **options)

    async def call(self, rng, request, token=""):
        """Retries until some server gives a final answer. Returns None if the request came too late."""
        stop = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                rpc = self.open(rng, type(request), token, request, timeout=20)
                return [each async for each in rpc] if isinstance(request, ExportLogRequest) else await rpc
            except grpc.RpcError as error:
                if (failure := from_rpc(error)).code in TOO_LATE:
                    return None
                if not failure.may_pass or time.monotonic() > stop:
                    raise failure from None
            self.counts["retries"] += 1
            await asyncio.sleep(rng.uniform(0.02, 0.2))


class Table:
    """One match, and everything that its clients received."""

    def __init__(self, network, seed, stopping):
        self.network, self.stopping = network, stopping
        self.rng = random.Random(seed)
        self.answers = defaultdict(list)
        """Every final answer to each request id, which is a receipt or None."""
        self.received = []
        """For each watcher, the seq and hash of each update."""

    def new_id(self):
        return str(uuid.UUID(int=self.rng.getrandbits(128)))

    async def play(self):
        rng, call = self.rng, self.network.call
        request = pb.CreateMatchRequest(
            request_id=self.new_id(),
            game=(game := rng.choice([*gnomes.GAME_IDS, *["sweet"] * 6])),
            options={"sweet": {"deals": 1}} if game == "sweet" else None,
            bots=["random"] if rng.random() < 0.2 else [],
            clock={"grace_ms": 400} if rng.random() < 0.3 else None,
        )
        created, again = await asyncio.gather(call(rng, request), call(rng, request))
        assert created == again, "a repeated creation got another answer"
        self.id, self.invites = created.match_id, created.invites
        async with asyncio.TaskGroup() as group:
            for invite in [*filter(None, self.invites), None]:
                group.create_task(Client(self, random.Random(rng.random())).run(invite))
        self.log = b"".join(each.chunk for each in await call(rng, ExportLogRequest(match_id=self.id)))

    def record(self, request, receipt):
        if receipt and not self.answers[request.request_id]:
            self.network.counts["commands"] += 1
        self.answers[request.request_id].append(receipt)


class Client:
    """Plays a seat, or watches as a spectator if it has no invite."""

    def __init__(self, table, rng):
        self.table, self.rng, self.network, self.counts = table, rng, table.network, table.network.counts
        self.token, self.received, self.sent, self.unanswered, self.answered = "", [], [], None, 0
        table.received.append(self.received)

    async def run(self, invite):
        if invite:
            join = pb.JoinMatchRequest(request_id=self.table.new_id(), match_id=self.table.id, invite=invite)
            self.token = (await self.send(join)).seat_token
        self.progress_at, over = time.monotonic(), False
        while not over:
            assert time.monotonic() < self.progress_at + PATIENCE_SECONDS, f"{self.table.id} is stuck"
            call = await self.open(playing := bool(invite) and self.rng.random() < 0.6)
            try:
                over = await self.follow(call, playing)
            except grpc.RpcError as error:
                if not (failure := from_rpc(error)).may_pass:
                    raise failure from None
                await asyncio.sleep(self.rng.uniform(0.02, 0.2))
            finally:
                call.cancel()
            if request := self.unanswered:
                self.unanswered = None
                await self.send(request)
        if self.sent:
            await self.repeat(self.rng.choice(self.sent))

    async def open(self, playing):
        opening = pb.WatchMatchRequest(
            match_id=self.table.id, after_seq=self.received[-1][0] if self.received else 0
        )
        if not playing:
            return self.network.open(self.rng, pb.WatchMatchRequest, self.token, opening)
        call = self.network.open(self.rng, pb.PlayRequest, self.token)
        await write(call, pb.PlayRequest(open=opening))
        return call

    async def follow(self, call, playing):
        """Returns True when the match is over, or False if the stream is to be cut on purpose."""
        first, snapshot = True, None
        async for response in call:
            assert time.monotonic() < self.progress_at + PATIENCE_SECONDS, f"{self.table.id} is stuck"
            if (kind := response.WhichOneof("kind")) == "update":
                update, snapshot = response.update, response.update.snapshot
                # A stream with no backlog opens with the last entry's snapshot, and no events.
                if not (first and not update.events and update.seq == (self.received or [(0,)])[-1][0]):
                    self.received.append((update.seq, update.hash))
                    self.progress_at = time.monotonic()
                first = False
            elif kind != "heartbeat":
                assert kind == "receipt" or response.refusal.code in TOO_LATE, response.refusal
                self.table.record(self.unanswered, response.receipt if kind == "receipt" else None)
                self.unanswered = None
            if snapshot.prompt.choices and snapshot.prompt.id > self.answered and not self.unanswered:
                await self.answer(snapshot, call if playing else None)
            if self.rng.random() < 0.01:
                self.counts["streams cut"] += 1
                return False
        assert snapshot.status in transport.OVER, "a stream ended with OK before the match did"
        return True

    async def answer(self, snapshot, stream):
        prompt = snapshot.prompt
        rng, table, self.answered = self.rng, self.table, prompt.id
        about = {"request_id": table.new_id(), "match_id": table.id}
        if prompt.id > MAX_ENTRIES or table.stopping.is_set():
            self.answered = 2**32
            await self.send(pb.ResignMatchRequest(**about))
            return
        request = pb.SubmitCommandRequest(**about, prompt_id=prompt.id, text=rng.choice(prompt.choices).text)
        if prompt.deadline and rng.random() < 0.05:
            self.counts["moves at the deadline"] += 1
            await asyncio.sleep((prompt.deadline - snapshot.clocks.server_time) / 1000 - rng.uniform(0, 0.01))
        if (roll := rng.random()) < 0.02:
            await asyncio.gather(self.send(request), self.repeat(request))
        elif roll < 0.04:
            rival = pb.SubmitCommandRequest(
                request_id=table.new_id(), match_id=table.id, prompt_id=prompt.id, text=prompt.default.text
            )
            self.counts["racing commands"] += 1
            assert not all(await asyncio.gather(self.send(request), self.send(rival))), "both racers won"
        elif stream:
            self.unanswered = request
            await write(stream, pb.PlayRequest(command=request))
        else:
            await self.send(request)
        self.sent.append(request)
        if roll > 0.98 and len(self.sent) > 1:
            await self.repeat(rng.choice(self.sent[:-1]))

    async def send(self, request):
        response = await self.network.call(self.rng, request, self.token)
        self.table.record(request, response and response.receipt)
        return response

    async def repeat(self, request):
        self.counts["requests repeated"] += 1
        await self.send(request)


async def write(call, request):
    with suppress(asyncio.InvalidStateError, grpc.RpcError):  # The stream has ended, and reading says why.
        await call.write(request)
