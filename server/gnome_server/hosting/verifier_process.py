"""Verifies logs in a process of their own, so that a long one neither stalls matches nor keeps its memory."""

import asyncio
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from subprocess import DEVNULL, PIPE, Popen

import msgspec

from gnome_core import Receipt, Report
from gnome_server.errors import too_many

_WORKER = """
import sys, msgspec, gnome_core as gnomes
job = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=tuple[bytes, list[gnomes.Receipt], str | None])
sys.stdout.buffer.write(msgspec.msgpack.encode(gnomes.verify(*job)))
"""


class Verifier:
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._running = 0
        self._waiting = ThreadPoolExecutor(at_once, "verifier")

    @contextmanager
    def slot(self) -> Iterator[None]:
        if self._running >= self._at_once:
            raise too_many(f"The server checks {self._at_once} logs at once.")
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1

    async def verify(self, log: bytes, receipts: Sequence[Receipt], host_key: str | None) -> Report:
        job = msgspec.msgpack.encode((log, receipts, host_key))
        with self.slot():
            # -P keeps the server's working folder off the import path. Unlike the loop's own subprocesses,
            # Popen does not fork, which is slow in a large process and unsafe beside gRPC's threads.
            worker = Popen([sys.executable, "-P", "-c", _WORKER], stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
            try:
                answer, _ = await asyncio.get_running_loop().run_in_executor(
                    self._waiting, worker.communicate, job
                )
            finally:
                worker.kill()
        return msgspec.msgpack.decode(answer, type=Report)
