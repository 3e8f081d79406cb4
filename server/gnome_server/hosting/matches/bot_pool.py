"""Runs slow bots in worker processes. On a thread, they would compete with the event loop for the GIL."""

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


class BotPool:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._slots = asyncio.Semaphore(os.cpu_count() or 1)
        self._stopped = False

    async def move(self, bot: str, position: Position) -> Command:
        """Returns the bot's move. The worker is sent the bot's view and nothing else about the match."""
        async with self._slots:
            if self._stopped:
                raise shutting_down()
            self._pool = self._pool or ProcessPoolExecutor(
                None, multiprocessing.get_context("spawn"), _init_worker
            )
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


def _init_worker() -> None:
    """Makes a worker ignore Ctrl-C, run at a low priority, and exit with the server even after `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_exit_with_server, daemon=True).start()


def _exit_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
