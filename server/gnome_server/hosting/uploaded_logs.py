"""Verifies and replays the logs that callers send, within limits on CPU and memory."""

import sys
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, TypeVar

from gnome_core import Receipt, Refusal, Report
from gnome_core.audit.evidence import Evidence, read_evidence
from gnome_core.audit.verifier import Verification, verify_against
from gnome_core.caching import estimated_bytes
from gnome_core.engine.position import first_position
from gnome_core.engine.reducer import apply
from gnome_core.engine.referee import Step
from gnome_core.log.canonical import canon
from gnome_core.log.json_records import MAX_LOG_BYTES, read_text, unreadable
from gnome_core.log.match_file import read_log
from gnome_core.refusal import malformed
from gnome_server.errors import HostCode, too_many
from gnome_server.hosting.matches.work import MatchWork
from gnome_server.hosting.workers.lane import LanesBySize
from gnome_server.hosting.workers.pool import WorkerPool
from gnome_server.settings import Settings

T = TypeVar("T")

_MAX_RECEIPT_FILES = 16


class _SoundPart(NamedTuple):
    """A log up to its first fault. The header is empty if no entry is sound."""

    header: bytes
    seed: bytes
    lines: list[bytes]
    fault: Refusal | None


class UploadedLogs:
    """A log takes a slot while a worker checks it.

    After that a replay goes at its reader's pace, so it counts against a memory budget instead. Readers who
    stall can therefore never block a verification.
    """

    def __init__(self, settings: Settings, pool: WorkerPool) -> None:
        self._max_slots = settings.verifications
        self._max_log_bytes = settings.log_bytes
        # This fits one largest log. A replay holds its log twice: as sent, and as entries.
        self._max_replay_bytes = 2 * settings.log_bytes
        self._slots_taken = 0
        self._replay_bytes = 0
        self._lanes = LanesBySize(pool)

    async def check(self, log: bytes, job: Callable[[], T]) -> T:
        """Runs a job that checks the log."""
        if len(log) > self._max_log_bytes:
            message = f"The log is larger than the limit of {self._max_log_bytes / 2**20:g} MiB."
            raise Refusal(HostCode.TOO_LARGE, "", message)
        with self._slot():
            return await self._lanes[len(log)].in_pool(job)

    async def replay(self, log: bytes, until: int | None, work: MatchWork) -> AsyncGenerator[Step, None]:
        """Yields each sound step up to `until`, and then raises Refusal if it stopped at a fault."""
        header, seed, lines, fault = await self.check(log, partial(_sound_part, log, until))
        if lines:
            position = first_position(terms := await work.read_terms(header, seed))
            with self._memory(len(log) + sum(map(sys.getsizeof, lines)) + estimated_bytes(terms)):
                for line in lines:
                    entry = terms.codec.entries.decode(line)
                    position = await work.slices.run(partial(apply, position, entry))
                    yield Step(entry, position)
        if fault:
            raise fault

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


def verify(log: bytes, receipts: list[Receipt], receipt_files: list[bytes], host_key: str | None) -> Report:
    """Call this only from a job of `UploadedLogs.check`."""
    if len(receipt_files) > _MAX_RECEIPT_FILES:
        raise malformed(
            f"There are {len(receipt_files):,} receipt files, and the limit is {_MAX_RECEIPT_FILES}."
        )
    evidence: list[Evidence] = [*receipts]
    size = 0
    for number, file in enumerate(receipt_files, 1):
        try:
            text = read_text(file)
            if (size := size + len(text)) > MAX_LOG_BYTES:
                raise unreadable(f"Together the files pass the limit of {MAX_LOG_BYTES // 2**20} MiB.")
            if not (found := list(read_evidence(text))):
                raise unreadable("It holds no receipts.")
        except Refusal as refusal:
            raise unreadable(f"Receipt file {number}: {refusal}") from None
        evidence += found
    return verify_against(log, evidence, host_key)


def _sound_part(log: bytes, until: int | None) -> _SoundPart:
    verification = Verification(read_log(log), hosted=False)
    header, seed, lines = b"", b"", []
    for step in verification:
        header, seed = step.position.terms.header_bytes, step.position.terms.seed
        lines.append(canon(step.entry))
        if until is not None and step.entry.seq > until:
            return _SoundPart(header, seed, lines, None)
    try:
        verification.check()
    except Refusal as fault:
        return _SoundPart(header, seed, lines, fault)
    return _SoundPart(header, seed, lines, None)
