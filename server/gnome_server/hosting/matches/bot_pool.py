"""Lets slow bots think in other processes. On a thread they would fight the event loop for the GIL."""

import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from gnome_core.bots.builtin import bot_task
from gnome_core.engine.position import Position
from gnome_core.refusal import Refusal
from gnome_core.values import Command
from gnome_server.errors import HostCode, shutting_down


class Thinkers:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._places = asyncio.Semaphore(os.cpu_count() or 1)
        self._stopped = False

    async def move(self, bot: str, position: Position) -> Command:
        """A worker is sent the bot's view, and nothing else of the match."""
        async with self._places:
            if self._stopped:
                raise shutting_down()
            self._pool = self._pool or ProcessPoolExecutor(None, multiprocessing.get_context("spawn"), _start)
            pool = self._pool
            try:
                return await asyncio.wrap_future(pool.submit(bot_task(bot, position)))
            except BrokenExecutor:  # A worker was killed. The next sweep finds the match due again.
                self._pool = None if self._pool is pool else self._pool
                raise Refusal(HostCode.UNAVAILABLE, "", "A bot's process has died.") from None

    async def stop(self) -> None:
        self._stopped = True
        if self._pool:
            await asyncio.to_thread(self._pool.shutdown)


def _start() -> None:
    """A worker leaves Ctrl-C to the server, yields to it, and ends with it even after `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
