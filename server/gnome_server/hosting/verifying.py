"""Verifies logs in a process of their own, so that a long one neither stalls matches nor keeps its memory."""

import asyncio
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec

from gnome_core import Receipt, Report
from gnome_server.hosting.errors import too_many

_WORKER = """
import sys, msgspec, gnome_core as gnomes
job = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=tuple[bytes, list[gnomes.Receipt], str | None])
sys.stdout.buffer.write(msgspec.msgpack.encode(gnomes.verify(*job)))
"""


class Verifier:
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._running = 0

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
        pipe = asyncio.subprocess.PIPE
        with self.slot():
            # -P keeps the server's working folder off the import path.
            worker = await asyncio.create_subprocess_exec(
                sys.executable, "-P", "-c", _WORKER, stdin=pipe, stdout=pipe
            )
            try:
                answer, _ = await worker.communicate(msgspec.msgpack.encode((log, receipts, host_key)))
            finally:
                with suppress(ProcessLookupError):
                    worker.kill()
        return msgspec.msgpack.decode(answer, type=Report)
