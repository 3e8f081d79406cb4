"""The handlers of MatchService that send_updates a match, and that play on the same stream."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Coroutine
from contextlib import aclosing
from typing import Any

from google.rpc import code_pb2

from gnome_api.v1 import match_service_pb2 as pb
from gnome_core.refusal import Refusal, malformed
from gnome_core.values import Seat, Viewer
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.rpc import fields
from gnome_server.rpc.services.match_seat import submit
from gnome_server.rpc.statuses import code_of
from gnome_server.wire import updates
from gnome_server.wire.updates import Fields, UpdateBuilder


class StreamHandlers:
    host: MatchHost

    async def watch_match(
        self, request: pb.WatchMatchRequest, token: str
    ) -> AsyncIterator[pb.WatchMatchResponse]:
        viewer = self.host.tokens.viewer(token, fields.match_id(request.match_id))
        async with aclosing(_responses(self.host, request, viewer)) as responses:
            async for item in responses:
                yield pb.WatchMatchResponse(**item)

    async def play(
        self, requests: AsyncIterator[pb.PlayRequest], token: str
    ) -> AsyncIterator[pb.PlayResponse]:
        first = await anext(requests, pb.PlayRequest())
        if not first.HasField("open"):
            raise malformed("The first message of Play must be `open`.")
        seat = self.host.tokens.seat(token, fields.match_id(first.open.match_id))
        stream = _PlayStream(self.host, first.open, seat)
        tasks = [stream.start(stream.send_updates()), stream.start(stream.answer_commands(requests))]
        try:
            while (item := await stream.outbox.get()) is not None:
                if isinstance(item, Exception):
                    raise item
                yield item
        finally:
            for task in tasks:
                task.cancel()


async def _responses(
    host: MatchHost, request: pb.WatchMatchRequest, viewer: Viewer
) -> AsyncGenerator[Fields, None]:
    await host.read_as(request.match_id, viewer)
    builder = UpdateBuilder(viewer, request.include_text)
    async with aclosing(host.watch(request.match_id, request.after_seq)) as steps:
        async for step in steps:
            if step is None:
                yield {"heartbeat": {"server_time": host.time.now()}}
            else:
                now = host.time.now() if step.current else step.position.at
                update = builder.update(step.entry, step.position, now, step.current)
                if ending := host.ending(step.position):
                    update["snapshot"]["ending"] = updates.receipt(ending)
                yield {"update": update}


class _PlayStream:
    """Runs both halves of a Play stream. They block while the client does not read, so nothing piles up."""

    def __init__(self, host: MatchHost, opening: pb.WatchMatchRequest, seat: Seat) -> None:
        self.outbox: asyncio.Queue[pb.PlayResponse | Exception | None] = asyncio.Queue(8)
        self._host = host
        self._opening = opening
        self._seat = seat
        self._answering = asyncio.Lock()

    def start(self, half: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        async def run() -> None:
            try:
                await half
            except Exception as error:
                await self.outbox.put(error)

        task = asyncio.create_task(run())
        # If the stream ends first, the coroutine never starts, and must be closed to avoid a warning.
        task.add_done_callback(lambda _: half.close())
        return task

    async def send_updates(self) -> None:
        async with aclosing(_responses(self._host, self._opening, self._seat)) as responses:
            async for item in responses:
                await self.outbox.put(pb.PlayResponse(**item))
        async with self._answering:  # The command that ended the match still gets its receipt.
            await self.outbox.put(None)

    async def answer_commands(self, requests: AsyncIterator[pb.PlayRequest]) -> None:
        async for request in requests:
            async with self._answering:
                await self.outbox.put(await self._answer(request))

    async def _answer(self, request: pb.PlayRequest) -> pb.PlayResponse:
        try:
            if not request.HasField("command"):
                raise malformed("Every message of Play after the first must be a `command`.")
            if request.command.match_id not in ("", self._opening.match_id):
                raise malformed("The command is for another match than the stream.")
            request.command.match_id = self._opening.match_id
            return pb.PlayResponse(receipt=await submit(self._host, self._seat, request.command))
        except Refusal as refusal:
            if code_of(refusal) == code_pb2.UNAVAILABLE:
                raise
            return pb.PlayResponse(refusal=updates.refusal(refusal), status_code=code_of(refusal))
