"""The handlers of MatchService that follow matches, and that play on the same stream."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.match_pb2 import Heartbeat
from gnome_core.refusal import malformed
from gnome_server.errors import shutting_down, too_many
from gnome_server.hosting.matches.privacy import admitted_viewer
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.rpc import fields
from gnome_server.rpc.guards.limits import CallerLimits
from gnome_server.rpc.services.seat_session import MAX_WAITING, Outbox, SeatSession, refused
from gnome_server.rpc.services.update_feed import update_feed
from gnome_server.rpc.statuses import as_refusal
from gnome_server.wire.updates import Fields

MAX_BATCH_REQUESTS = 256
_FULL_BATCH_BYTES = 256 * 1024
"""A batch of responses is sent once it has this size, which is far below what any client accepts."""


class StreamHandlers:
    host: MatchHost

    async def watch_match(
        self, request: pb.WatchMatchRequest, token: str
    ) -> AsyncIterator[pb.WatchMatchResponse]:
        viewer = await admitted_viewer(self.host, token, fields.match_id(request.match_id))
        async with aclosing(update_feed(self.host, _opening(request), viewer)) as responses:
            async for response in responses:
                yield pb.WatchMatchResponse(**response)

    async def play(
        self, requests: AsyncIterator[pb.PlayRequest], token: str, limits: CallerLimits
    ) -> AsyncIterator[pb.PlayResponse]:
        first = await anext(requests, pb.PlayRequest())
        if not first.HasField("open"):
            raise malformed("The first message of Play must be `open`.")
        outbox = Outbox()
        session = SeatSession(self.host, limits, outbox, _opening(first.open, token), None)

        async def read_commands() -> None:
            async for request in requests:
                while session.is_full:
                    await outbox.taken()
                session.receive(request.command if request.HasField("command") else None)

        async def play_to_the_end() -> None:
            await session.run()
            outbox.close()

        with outbox.filled_by(read_commands(), play_to_the_end()):
            while await outbox.wait():
                yield pb.PlayResponse(**outbox.take()[1])

    async def play_many(
        self, requests: AsyncIterator[pb.PlayManyRequest], token: str, limits: CallerLimits
    ) -> AsyncIterator[pb.PlayManyResponse]:
        outbox = Outbox()
        with outbox.filled_by(_Seats(self.host, limits, outbox).serve(requests)):
            while True:
                if not outbox:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(self.host.settings.heartbeat_ms / 1000):
                            if not await outbox.wait():
                                return
                yield _batch(outbox) if outbox else self._heartbeat()

    def _heartbeat(self) -> pb.PlayManyResponse:
        if self.host.draining:
            raise shutting_down()
        return pb.PlayManyResponse(heartbeat=Heartbeat(server_time=self.host.time.now()))


class _Seats:
    """The open seats of one PlayMany stream. Each runs in a task of its own, so none waits for another."""

    def __init__(self, host: MatchHost, limits: CallerLimits, outbox: Outbox) -> None:
        self._host = host
        self._limits = limits
        self._outbox = outbox
        self._open: dict[int, SeatSession] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def serve(self, requests: AsyncIterator[pb.PlayManyRequest]) -> None:
        """Closes the outbox once the client has finished sending and every seat has ended."""
        try:
            async for batch in requests:
                if (size := len(batch.requests)) > MAX_BATCH_REQUESTS:
                    raise malformed(f"The batch has {size:,} requests. The limit is {MAX_BATCH_REQUESTS}.")
                for request in batch.requests:
                    self._route(request)
                # A client that does not read must not be able to pile up refusals.
                while len(self._outbox) > MAX_WAITING * len(self._open) + MAX_BATCH_REQUESTS:
                    await self._outbox.taken()
            await asyncio.gather(*self._tasks)
            self._outbox.close()
        finally:
            for task in self._tasks:
                task.cancel()

    def _route(self, request: pb.SeatRequest) -> None:
        kind, session = request.WhichOneof("kind"), self._open.get(request.handle)
        if kind == "open":
            self._start(request.handle, request.open)
        elif session and kind == "close":
            session.end()
        elif session and session.is_full:
            session.end(too_many(f"The seat has more than {MAX_WAITING} commands waiting."))
        elif session:
            session.receive(request.command if kind == "command" else None)

    def _start(self, handle: int, opening: pb.OpenSeat) -> None:
        if handle in self._open:
            raise malformed(f"Handle {handle} is already open.")
        # The copy lets the rest of the batch be freed.
        opening = pb.OpenSeat.FromString(opening.SerializeToString())
        self._open[handle] = session = SeatSession(self._host, self._limits, self._outbox, opening, handle)
        self._tasks.add(task := asyncio.create_task(self._play(handle, session, opening)))
        task.add_done_callback(self._tasks.discard)

    async def _play(self, handle: int, session: SeatSession, opening: pb.OpenSeat) -> None:
        response: Fields = {"end": {}}
        try:
            async with self._limits.stream(opening.match_id, opening.token):
                await session.run()
        except Exception as error:
            response = refused(as_refusal(error, call="PlayMany", **fields.ids_to_log(opening)))
            response["end"] = {"refusal": response.pop("refusal")}
        del self._open[handle]
        self._outbox.add(session, response)
        if self._host.draining and not self._open:
            self._outbox.close(shutting_down())


def _opening(request: pb.WatchMatchRequest, token: str = "") -> pb.OpenSeat:
    return pb.OpenSeat(
        match_id=request.match_id, token=token, after_seq=request.after_seq, include_text=request.include_text
    )


def _batch(outbox: Outbox) -> pb.PlayManyResponse:
    batch, size = pb.PlayManyResponse(), 0
    while outbox and size < _FULL_BATCH_BYTES:
        handle, response = outbox.take()
        size += batch.responses.add(handle=handle, **response).ByteSize()
    return batch
