"""One seat's part of a stream. A Play stream has one such session, and a PlayMany stream has many."""

import asyncio
from collections import deque
from collections.abc import Coroutine, Iterator
from contextlib import aclosing, contextmanager
from typing import Any

from google.rpc import code_pb2

from gnome_api.v1 import match_service_pb2 as pb
from gnome_core.refusal import Refusal, malformed
from gnome_core.values import Seat
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.rpc import fields
from gnome_server.rpc.guards.limits import CallerLimits
from gnome_server.rpc.services.match_seat import submit
from gnome_server.rpc.services.update_feed import update_feed
from gnome_server.rpc.statuses import code_of
from gnome_server.wire import updates
from gnome_server.wire.updates import Fields

MAX_WAITING = 8
"""How many of a seat's commands may wait to be played, and how many of its responses may wait to be sent."""


class Outbox:
    """The responses that wait to be sent on a stream, in the order in which its seats made them."""

    def __init__(self) -> None:
        self._responses: deque[tuple[SeatSession, Fields]] = deque()
        self._added = asyncio.Event()
        self._taken = asyncio.Event()
        self._closed = False
        self._error: Exception | None = None

    def __len__(self) -> int:
        return len(self._responses)

    def add(self, session: "SeatSession", response: Fields) -> None:
        session.unsent += 1
        self._responses.append((session, response))
        self._added.set()

    def take(self) -> tuple[int | None, Fields]:
        """Returns the oldest response, with its seat's handle."""
        session, response = self._responses.popleft()
        session.unsent -= 1
        session.start_answering()
        self._taken.set()
        return session.handle, response

    async def taken(self) -> None:
        """Waits until the next response is taken."""
        self._taken.clear()
        await self._taken.wait()

    async def wait(self) -> bool:
        """Waits for a response. Once the outbox is closed and empty, returns False or raises its error."""
        while not (self._responses or self._closed):
            self._added.clear()
            await self._added.wait()
        if self._error and not self._responses:
            raise self._error
        return bool(self._responses)

    def close(self, error: Exception | None = None) -> None:
        if not self._closed:
            self._closed, self._error = True, error
            self._added.set()

    @contextmanager
    def filled_by(self, *work: Coroutine[Any, Any, None]) -> Iterator[None]:
        """Runs the coroutines for the length of the block. If one fails, it closes the outbox."""

        def on_done(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and isinstance(error := task.exception(), Exception):
                self.close(error)

        tasks = list(map(asyncio.create_task, work))
        try:
            for task in tasks:
                task.add_done_callback(on_done)
            yield
        finally:
            for task in tasks:
                task.cancel()


class SeatSession:
    """Sends a seat its updates, and answers its commands in order.

    Both stop while the seat has MAX_WAITING responses in the outbox. So nothing piles up when the client does
    not read, and a seat with a long backlog takes turns with the others.
    """

    def __init__(
        self, host: MatchHost, limits: CallerLimits, outbox: Outbox, opening: pb.OpenSeat, handle: int | None
    ) -> None:
        """`handle` is None if the seat has the stream to itself."""
        self.handle = handle
        self.unsent = 0
        self._commands: deque[pb.SubmitCommandRequest | None] = deque()
        self._seat: Seat | None = None
        """This is set once the seat's token has been checked."""
        self._host = host
        self._limits = limits
        self._outbox = outbox
        self._opening = opening
        self._answering: asyncio.Task[None] | None = None
        self._ended: asyncio.Future[BaseException | None] = asyncio.get_running_loop().create_future()

    async def run(self) -> None:
        """Returns when the match is over or `end` is called. Raises whatever ends the seat sooner."""
        self._seat = self._host.tokens.seat(self._opening.token, fields.match_id(self._opening.match_id))
        updating = asyncio.create_task(self._send_updates(self._seat))
        updating.add_done_callback(lambda done: self.end(None if done.cancelled() else done.exception()))
        self.start_answering()
        try:
            if error := await self._ended:
                raise error
        finally:
            updating.cancel()

    @property
    def is_full(self) -> bool:
        return len(self._commands) >= MAX_WAITING

    def receive(self, command: pb.SubmitCommandRequest | None) -> None:
        """None stands for a request that should have been a command."""
        self._commands.append(command)
        self.start_answering()

    def start_answering(self) -> None:
        """The task is the host's, so a client that disconnects cannot stop a commit half way."""
        if self._can_answer() and self._answering is None and self._seat is not None:
            self._answering = self._host.spawn(self._answer_commands(self._seat))

    def end(self, error: BaseException | None = None) -> None:
        if not self._ended.done():
            self._ended.set_result(error)

    async def _send_updates(self, seat: Seat) -> None:
        async with aclosing(update_feed(self._host, self._opening, seat)) as responses:
            async for response in responses:
                if self.handle is None or "heartbeat" not in response:  # A shared stream has its own.
                    self._outbox.add(self, response)
                    while self.unsent >= MAX_WAITING:
                        await self._outbox.taken()
        if self._answering:  # The command that ended the match still gets its receipt.
            await asyncio.wait([self._answering])

    def _can_answer(self) -> bool:
        return bool(self._commands) and self.unsent < MAX_WAITING and not self._ended.done()

    async def _answer_commands(self, seat: Seat) -> None:
        try:
            while self._can_answer():
                await self._limits.check_rate(self._opening.match_id, self._opening.token)
                response = await self._answer(seat, self._commands.popleft())
                if not self._ended.done():
                    self._outbox.add(self, response)
        except Exception as error:
            self.end(error)
        finally:
            self._answering = None

    async def _answer(self, seat: Seat, command: pb.SubmitCommandRequest | None) -> Fields:
        try:
            if command is None:
                raise malformed("After `open`, a seat must send only a `command`.")
            if command.match_id not in ("", self._opening.match_id):
                raise malformed("The command is for another match than the one that was opened.")
            command.match_id = self._opening.match_id
            return {"receipt": await submit(self._host, seat, command)}
        except Refusal as refusal:
            if code_of(refusal) == code_pb2.UNAVAILABLE:
                raise
            return refused(refusal)


def refused(refusal: Refusal) -> Fields:
    return {"refusal": updates.refusal(refusal), "status_code": code_of(refusal)}
