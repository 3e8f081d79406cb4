"""The server's end of one worker process."""

import asyncio
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from subprocess import DEVNULL, PIPE, Popen
from time import monotonic
from typing import NamedTuple

from gnome_core.refusal import Refusal
from gnome_server.errors import HostCode, RemoteFault
from gnome_server.hosting.workers import program

# -P keeps the server's working folder off the import path.
_COMMAND = (sys.executable, "-P", "-m", program.__name__)


class Running(NamedTuple):
    reply: asyncio.Future[object]
    """Its result is what the job returned, or the exception to raise."""
    long: asyncio.Future[object]
    """This is done once the job has turned out to be long."""


class WorkerProcess:
    """Runs one job at a time. A thread of its own waits on its pipes."""

    def __init__(self) -> None:
        self.started_at = monotonic()
        self.usable = True
        # Unlike the event loop's subprocesses, Popen does not fork, which is slow in a large process and
        # unsafe beside gRPC's threads. What a worker prints is dropped, because it may quote a secret.
        self._process = Popen(_COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        self._thread = ThreadPoolExecutor(1, "worker")

    def send(self, job: Callable[[], object]) -> Running:
        loop = asyncio.get_running_loop()
        long: asyncio.Future[object] = loop.create_future()
        on_long = partial(loop.call_soon_threadsafe, long.set_result, None)
        return Running(loop.run_in_executor(self._thread, self._exchange, job, on_long), long)

    def kill(self) -> None:
        """Call this once. A job that is under way is answered with UNAVAILABLE."""
        self.usable = False
        self._process.kill()
        self._thread.submit(self._reap)
        self._thread.shutdown(wait=False)

    def _exchange(self, job: Callable[[], object], on_long: Callable[[], object]) -> object:
        assert self._process.stdin
        assert self._process.stdout
        try:
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
            while (reply := pickle.load(self._process.stdout)) is program.LONG:
                on_long()
        except (OSError, EOFError, pickle.UnpicklingError):
            self.usable = False
            return Refusal(HostCode.UNAVAILABLE, "", "A worker process has stopped. Try again.")
        except Exception as error:
            reply = RemoteFault.of(error)
        if isinstance(reply, RemoteFault):  # Half of the job may still be in the pipe.
            self.usable = False
        return reply

    def _reap(self) -> None:
        with suppress(OSError), self._process:
            pass
