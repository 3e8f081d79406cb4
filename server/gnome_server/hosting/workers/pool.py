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
from gnome_server.hosting.workers.process import Running, WorkerProcess
from gnome_server.hosting.workers.program import SHORT_SECONDS
from gnome_server.hosting.workers.slices import Slices
from gnome_server.settings import Settings

T = TypeVar("T")

_SHORT_JOBS_TO_BE_TRUSTED = 3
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
        self.probation = 0
        """After a long job, the next few queue as long ones, since to stop a job costs a new process."""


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
            running = None if owner.probation else await self._try_as_short(owner, job)
            if running is None:
                async with self._long_slots, self._running(job) as running:
                    await asyncio.wait([running.reply])
                owner.probation = _SHORT_JOBS_TO_BE_TRUSTED if running.long.done() else owner.probation - 1
        if isinstance(result := running.reply.result(), Exception):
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

    async def _try_as_short(self, owner: Owner, job: Callable[[], object]) -> Running | None:
        """Returns None if the job was long, and had to make way."""
        async with self._running(job) as running:
            await asyncio.wait([running.reply, running.long], return_when=asyncio.FIRST_COMPLETED)
            if not running.reply.done():
                owner.probation = _SHORT_JOBS_TO_BE_TRUSTED
                if self._long_slots.locked():
                    return None
                async with self._long_slots:
                    await asyncio.wait([running.reply])
            return running

    @asynccontextmanager
    async def _running(self, job: Callable[[], object]) -> AsyncIterator[Running]:
        """The job ends with the block, and the block raises OutOfTime at the time limit."""
        async with self._slots:
            worker = self._take_worker()
            reply, _ = running = worker.send(job)
            try:
                async with asyncio.timeout(self._max_seconds):
                    yield running
            except TimeoutError:
                message = f"The work was stopped at this server's limit of {self._max_seconds:g} s."
                raise OutOfTime(HostCode.TOO_LARGE, "", message) from None
            except asyncio.CancelledError:  # To let a short job finish is cheaper than to start a process.
                await asyncio.wait([reply], timeout=0 if running.long.done() else SHORT_SECONDS)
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
