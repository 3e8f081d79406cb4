"""Reads one streaming call, blocking or with asyncio, and ends it if its heartbeats stop."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Iterator
from typing import Any

import grpc

from gnome_client.errors import CallFailed


class Watchdog:
    """Tells when a stream has missed its heartbeat, which a server sends every 15 seconds.

    It counts ticks, not time, so that a client that was blocked or suspended does not blame the server.
    """

    TICK_SECONDS = 5.0
    _MAX_SILENT_TICKS = 5

    def __init__(self, cancel: Callable[[], object]) -> None:
        self.failure: CallFailed | None = None
        """This is set when the watchdog has cancelled the call."""
        self._cancel = cancel
        self._silent_ticks: int | None = 0

    def wait(self) -> None:
        """Notes that the reader has begun to wait for a message."""
        self._silent_ticks = 0

    def rest(self) -> None:
        """Notes that a message has come. The time that the reader spends on it is not silence."""
        self._silent_ticks = None

    def tick(self) -> None:
        if (ticks := self._silent_ticks) is None:
            return
        self._silent_ticks = ticks + 1
        if ticks >= self._MAX_SILENT_TICKS:
            self.failure = CallFailed(grpc.StatusCode.UNAVAILABLE, "The server's heartbeats have stopped.")
            self._cancel()


def read(call: Any, has_heartbeats: bool) -> Iterator[Any]:
    watchdog, ended = Watchdog(call.cancel), threading.Event()

    def keep_ticking() -> None:
        while not ended.wait(watchdog.TICK_SECONDS):
            watchdog.tick()

    try:
        if has_heartbeats:
            threading.Thread(target=keep_ticking, name="gnome-client-watchdog", daemon=True).start()
        for response in call:
            watchdog.rest()
            yield response
            watchdog.wait()
    except grpc.RpcError as error:
        raise watchdog.failure or error from None
    finally:
        ended.set()
        call.cancel()


async def read_async(call: Any, has_heartbeats: bool) -> AsyncGenerator[Any, None]:
    watchdog = Watchdog(call.cancel)

    async def keep_ticking() -> None:
        while has_heartbeats:
            await asyncio.sleep(watchdog.TICK_SECONDS)
            watchdog.tick()

    ticking = asyncio.create_task(keep_ticking())
    try:
        async for response in call:
            watchdog.rest()
            yield response
            watchdog.wait()
    except asyncio.CancelledError:
        # This is also how gRPC reports a cancelled call to a task that has not itself been cancelled.
        if watchdog.failure and (task := asyncio.current_task()) and not task.cancelling():
            raise watchdog.failure from None
        raise
    finally:
        ticking.cancel()
        call.cancel()
