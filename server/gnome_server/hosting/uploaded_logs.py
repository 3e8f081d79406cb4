"""Verifies and replays the logs that callers send, within limits on CPU and memory."""

import asyncio
import sys
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager

from gnome_core import Receipt, Refusal, Report
from gnome_core.audit.verifier import Verification
from gnome_core.engine.referee import Step
from gnome_core.log.canonical import canon
from gnome_core.log.match_file import LogFile, read_log
from gnome_core.refusal import malformed
from gnome_server.errors import HostCode, too_many
from gnome_server.hosting.verifier_process import Verifier
from gnome_server.hosting.verifier_worker import Job
from gnome_server.settings import Settings

_MAX_RECEIPT_FILES = 16
_PARSED_JSON_OVERHEAD = 10
"""Parsed JSON takes about this many times the memory of its text."""


class UploadedLogs:
    """A verification takes a slot until it is done, but a replay takes one only while its log is parsed.

    After that a replay goes at its reader's pace, so it counts against a memory budget instead. Readers who
    stall can therefore never block a verification.
    """

    def __init__(self, settings: Settings) -> None:
        self._max_slots = settings.verifications
        self._max_log_bytes = settings.log_bytes
        # This fits one largest log for each slot. A replay holds its log twice: as sent, and as entries.
        self._max_replay_bytes = 2 * settings.log_bytes * settings.verifications
        self._slots_taken = 0
        self._replay_bytes = 0
        self._stepping = asyncio.Semaphore(settings.verifications)
        self._verifier = Verifier(settings.verifications)

    async def verify(
        self, log: bytes, receipts: list[Receipt], receipt_files: list[bytes], host_key: str | None
    ) -> Report:
        if len(receipt_files) > _MAX_RECEIPT_FILES:
            raise malformed(
                f"There are {len(receipt_files):,} receipt files, and the limit is {_MAX_RECEIPT_FILES}."
            )
        self._check_size(log)
        with self._slot():
            return await self._verifier.verify(Job(log, receipts, host_key, receipt_files))

    async def replay(self, log: bytes) -> AsyncGenerator[Step, None]:
        """Yields each sound step, and then raises Refusal if the log has a fault."""
        self._check_size(log)
        with self._slot():
            file, size = await asyncio.to_thread(_parse, log)
        with self._memory(size):
            verification = Verification(file, hosted=False)
            steps = iter(verification)
            while step := await self._next_step(steps):
                yield step
            verification.check()

    async def _next_step(self, steps: Iterator[Step]) -> Step | None:
        """However many replays are open, only a few take a step in each turn of the event loop."""
        async with self._stepping:
            await asyncio.sleep(0)
            return next(steps, None)

    def _check_size(self, log: bytes) -> None:
        if len(log) > self._max_log_bytes:
            message = f"The log is larger than the limit of {self._max_log_bytes / 2**20:g} MiB."
            raise Refusal(HostCode.TOO_LARGE, "", message)

    @contextmanager
    def _slot(self) -> Iterator[None]:
        if self._slots_taken >= self._max_slots:
            raise too_many(f"The server has reached its limit of {self._max_slots} logs checked at once.")
        self._slots_taken += 1
        try:
            yield
        finally:
            self._slots_taken -= 1

    @contextmanager
    def _memory(self, size: int) -> Iterator[None]:
        """The last replay to be admitted may overshoot the budget, so that any one log can be replayed."""
        if self._replay_bytes >= self._max_replay_bytes:
            raise too_many("The server has reached its limit on memory for replaying uploaded logs.")
        self._replay_bytes += size
        try:
            yield
        finally:
            self._replay_bytes -= size


def _parse(log: bytes) -> tuple[LogFile, int]:
    """Returns the file and the memory that replaying it takes, which for a compressed log is far larger."""
    file = read_log(log)
    parsed = _PARSED_JSON_OVERHEAD * len(canon((file.header, file.closing)))
    return file, len(log) + sum(map(sys.getsizeof, file.entries)) + parsed
