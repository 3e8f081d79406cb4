"""A few worker processes, shared fairly. On a thread, the work would compete with the loop for the GIL.

A job cannot be paused, so two rules make the sharing fair:

- An owner has one job in the pool at a time, and owners are served in the order in which they asked.
- One worker is kept for short jobs. A job that turns out to be long, while all the others have long jobs, is
  stopped and queued behind them. Jobs are pure functions, so starting one again is safe.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from time import monotonic
from typing import TypeVar, cast

from gnome_core.refusal import Refusal
from gnome_server.errors import HostCode, shutting_down, too_many
from gnome_server.hosting.workers.process import WorkerProcess
from gnome_server.hosting.workers.slices import Slices
from gnome_server.settings import Settings

T = TypeVar("T")

_SHORT_SECONDS = 0.5
_IMPORT_SECONDS = 1.5
"""A worker's first job may take this much longer and still be short."""
_IDLE_SECONDS = 10
_MAX_AGE_SECONDS = 600
"""A process seldom gives memory back, so even a busy worker is replaced after this long."""
_MAX_WAITING_BYTES = 32 * 2**20


class OutOfTime(Refusal):
    """A job was stopped at the time limit."""


class Owner:
    """Whoever a series of jobs is done for."""

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.last_job_was_long = False


class WorkerPool:
    """Workers are started when they are needed, and end when they have been idle for a while."""

    def __init__(self, settings: Settings) -> None:
        self.slices = Slices()
        self._max_seconds = settings.work_ms / 1000
        self._slots = asyncio.Semaphore(settings.workers)
        self._long_slots = asyncio.Semaphore(settings.workers - 1)
        self._workers: set[WorkerProcess] = set()
        self._idle: dict[WorkerProcess, asyncio.TimerHandle] = {}
        self._waiting_bytes = 0
        self._stopped = False

    def __len__(self) -> int:
        return len(self._workers)

    async def run(self, owner: Owner, job: Callable[[], T]) -> T:
        """Returns the result of a job that can be pickled. Raises its Refusal, RemoteFault or OutOfTime."""
        async with owner.turn:
            reply = None if owner.last_job_was_long else await self._try_as_short(owner, job)
            if reply is None:
                async with self._long_slots, self._running(job) as (reply, short_seconds):
                    await self._finish(owner, reply, short_seconds, monotonic())
        if isinstance(result := reply.result(), Exception):
            raise result
        return cast(T, result)

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        """Counts a large request against the memory for those that wait here, or refuses it."""
        if size and self._waiting_bytes >= _MAX_WAITING_BYTES:
            raise too_many("The server has too many large requests to work on.")
        self._waiting_bytes += size
        try:
            yield
        finally:
            self._waiting_bytes -= size

    def stop(self) -> None:
        """Every job, whether it is running, waiting or yet to come, fails with UNAVAILABLE."""
        self._stopped = True
        for worker in list(self._workers):
            self._retire(worker)

    async def _try_as_short(self, owner: Owner, job: Callable[[], object]) -> asyncio.Future[object] | None:
        """Returns None if the job was long, and had to make way."""
        async with self._running(job) as (reply, short_seconds):
            began = monotonic()
            if (await asyncio.wait([reply], timeout=min(short_seconds, self._max_seconds)))[0]:
                return reply
            if self._long_slots.locked():
                return None
            async with self._long_slots:
                await self._finish(owner, reply, short_seconds, began)
                return reply

    async def _finish(
        self, owner: Owner, reply: asyncio.Future[object], short_seconds: float, began: float
    ) -> None:
        await asyncio.wait([reply], timeout=began + self._max_seconds - monotonic())
        owner.last_job_was_long = monotonic() - began > short_seconds
        if not reply.done():
            message = f"The work was stopped at this server's limit of {self._max_seconds:g} s."
            raise OutOfTime(HostCode.TOO_LARGE, "", message)

    @asynccontextmanager
    async def _running(
        self, job: Callable[[], object]
    ) -> AsyncIterator[tuple[asyncio.Future[object], float]]:
        """Yields the reply to come, and the time within which it is short. The job ends with the block."""
        async with self._slots:
            worker = self._take_worker()
            short_seconds = _SHORT_SECONDS if worker.jobs_done else _SHORT_SECONDS + _IMPORT_SECONDS
            reply = worker.send(job)
            try:
                yield reply, short_seconds
            except asyncio.CancelledError:  # To let a short job finish is cheaper than to start a process.
                await asyncio.wait([reply], timeout=_SHORT_SECONDS)
                raise
            finally:
                if reply.done() and worker.usable and monotonic() - worker.started_at < _MAX_AGE_SECONDS:
                    self._idle[worker] = reply.get_loop().call_later(_IDLE_SECONDS, self._retire, worker)
                else:
                    self._retire(worker)

    def _take_worker(self) -> WorkerProcess:
        """Prefers the worker that was used last, so that those which are not needed become idle."""
        if self._stopped:
            raise shutting_down()
        if self._idle:
            worker, timer = self._idle.popitem()
            timer.cancel()
            return worker
        self._workers.add(worker := WorkerProcess())
        return worker

    def _retire(self, worker: WorkerProcess) -> None:
        if timer := self._idle.pop(worker, None):
            timer.cancel()
        if worker in self._workers:
            self._workers.remove(worker)
            worker.kill()
