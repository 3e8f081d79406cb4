"""The PlayMany stream that all of an asyncio client's seats on one connection share."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, contextmanager
from itertools import count
from typing import Any

import grpc

from gnome_api.v1 import match_service_pb2 as pb
from gnome_client.errors import CallFailed, ended_early, from_refusal, from_rpc
from gnome_client.streams import read_async
from gnome_client.transport import Routes

MAX_COMMAND_BYTES = 2048
"""A longer command must be sent by itself, so that a full batch stays within the size of a request."""

_MAX_BATCH_REQUESTS = 256
_MAX_UNREAD_UPDATES = 256


class Lane:
    """One seat's part of the stream. Receipts reach their commands whether or not the updates are read."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self.is_open = True
        self.unanswered: deque[asyncio.Future[pb.SeatResponse | None]] = deque()
        self.unread: asyncio.Queue[pb.SeatResponse | CallFailed | None] = asyncio.Queue()

    async def next_update(self) -> pb.SeatResponse | None:
        """Returns None if the lane was closed because its reader fell behind, and may be opened again now."""
        if isinstance(item := await self.unread.get(), CallFailed):
            raise item
        return item

    def end(self, failure: CallFailed | None) -> None:
        self.is_open = False
        self.unread.put_nowait(failure)
        while self.unanswered:
            self.answer(None)

    def answer(self, response: pb.SeatResponse | None) -> None:
        if not (answer := self.unanswered.popleft()).cancelled():
            answer.set_result(response)


class SharedStream:
    """The call is opened for the first seat, and is cancelled when the last one leaves."""

    def __init__(self, routes: Routes, on_failure: Callable[[CallFailed], None]) -> None:
        self.is_supported = True
        """This is False once the server has said that it has no PlayMany."""
        self._routes = routes
        self._on_failure = on_failure
        self._handles = count()
        self._lanes: dict[int, Lane] = {}
        self._reader: asyncio.Task[None] | None = None
        self._unsent: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()

    @contextmanager
    def lane(self, opening: pb.OpenSeat) -> Iterator[Lane]:
        if self._reader is None:
            self._unsent = asyncio.Queue()
            self._reader = asyncio.create_task(self._read(self._unsent))
        lane = Lane(next(self._handles))
        self._lanes[lane.handle] = lane
        self._unsent.put_nowait({"handle": lane.handle, "open": opening})
        try:
            yield lane
        finally:
            self._close(lane)

    def send(self, lane: Lane, command: pb.SubmitCommandRequest) -> asyncio.Future[pb.SeatResponse | None]:
        """The result is a receipt or a refusal, or None if the lane ends before either comes."""
        lane.unanswered.append(answer := asyncio.get_running_loop().create_future())
        self._unsent.put_nowait({"handle": lane.handle, "command": command})
        return answer

    def _close(self, lane: Lane) -> None:
        if self._lanes.pop(lane.handle, None):
            lane.end(None)
            self._unsent.put_nowait({"handle": lane.handle, "close": {}})
        if self._reader and not self._lanes:
            self._reader.cancel()
            self._reader = None

    async def _read(self, unsent: asyncio.Queue[dict[str, Any] | None]) -> None:
        failure, was_answered = ended_early(), False
        try:
            call = self._routes.route(pb.PlayManyRequest)(
                _batches(unsent), metadata=self._routes.metadata("")
            )
            async with aclosing(read_async(call, has_heartbeats=True)) as batches:
                async for batch in batches:
                    was_answered = True
                    for response in batch.responses:
                        self._deliver(response)
        except (grpc.RpcError, CallFailed) as error:
            failure = error if isinstance(error, CallFailed) else from_rpc(error)
            self.is_supported = failure.status is not grpc.StatusCode.UNIMPLEMENTED
            # If a refusal overtakes our write, gRPC hides its status. These seats assume what is likeliest.
            if failure.status is grpc.StatusCode.INTERNAL and not (was_answered or failure.code):
                failure = CallFailed(grpc.StatusCode.UNIMPLEMENTED, failure.message)
        except grpc.aio.UsageError as error:  # The client has been closed.
            failure = CallFailed(grpc.StatusCode.FAILED_PRECONDITION, str(error))
        finally:
            unsent.put_nowait(None)
            if self._reader is asyncio.current_task():
                self._on_failure(failure)
                lanes, self._lanes, self._reader = self._lanes, {}, None
                for lane in lanes.values():
                    lane.end(CallFailed(*failure.args))

    def _deliver(self, response: pb.SeatResponse) -> None:
        if (lane := self._lanes.get(response.handle)) is None:
            return
        match response.WhichOneof("kind"):
            case "receipt" | "refusal":
                lane.answer(response)
            case "end":
                del self._lanes[lane.handle]
                if response.status_code:
                    self._on_failure(failure := from_refusal(response.end.refusal, response.status_code))
                lane.end(failure if response.status_code else ended_early())
            case "update" | "update_json":
                lane.unread.put_nowait(response)
                # Reading must go on for the other seats, so a slow reader's backlog is left on the server.
                if lane.unread.qsize() >= _MAX_UNREAD_UPDATES:
                    self._close(lane)


async def _batches(unsent: asyncio.Queue[dict[str, Any] | None]) -> AsyncIterator[pb.PlayManyRequest]:
    """Whatever is asked for while one batch is being written makes up the next. None ends them."""
    while True:
        requests = [await unsent.get()]
        requests += [unsent.get_nowait() for _ in range(min(unsent.qsize(), _MAX_BATCH_REQUESTS - 1))]
        if None in requests:
            return
        yield pb.PlayManyRequest(requests=requests)  # type: ignore[arg-type]
