"""The server's end of one worker process."""

import asyncio
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from time import monotonic

from gnome_core.refusal import Refusal
from gnome_server.errors import HostCode, RemoteFault

# -P keeps the server's working folder off the import path.
_COMMAND = (sys.executable, "-P", "-m", f"{__package__}.program")


class WorkerProcess:
    """Runs one job at a time. A thread of its own waits on its pipes."""

    def __init__(self) -> None:
        self.started_at = monotonic()
        self.jobs_done = 0
        self.usable = True
        # Unlike the event loop's subprocesses, Popen does not fork, which is slow in a large process and
        # unsafe beside gRPC's threads. What a worker prints is dropped, because it may quote a secret.
        self._process = Popen(_COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        self._thread = ThreadPoolExecutor(1, "worker")

    def send(self, job: Callable[[], object]) -> asyncio.Future[object]:
        """The future's result is what the job returned, or the exception to raise."""
        return asyncio.get_running_loop().run_in_executor(self._thread, self._exchange, job)

    def kill(self) -> None:
        """Call this once. A job that is under way is answered with UNAVAILABLE."""
        self.usable = False
        self._process.kill()
        self._thread.submit(self._reap)
        self._thread.shutdown(wait=False)

    def _exchange(self, job: Callable[[], object]) -> object:
        assert self._process.stdin
        assert self._process.stdout
        try:
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
            reply: object = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.usable = False
            return Refusal(HostCode.UNAVAILABLE, "", "A worker process has stopped. Try again.")
        except Exception as error:
            reply = RemoteFault.of(error)
        if isinstance(reply, RemoteFault):  # Half of the job may still be in the pipe.
            self.usable = False
        self.jobs_done += 1
        return reply

    def _reap(self) -> None:
        with suppress(OSError), self._process:
            pass
