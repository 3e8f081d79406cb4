"""The program of a worker process. It reads pickled jobs from stdin, and writes each reply to stdout."""

import math
import os
import pickle
import signal
import sys
import threading
import time
from io import BufferedReader
from typing import BinaryIO

from gnome_core.refusal import Refusal
from gnome_server.errors import RemoteFault

SHORT_SECONDS = 0.5
"""A job is long once it has had this much CPU time. A busy machine does not change that."""
LONG = Ellipsis
"""This is written ahead of a job's reply, as soon as the job has turned out to be long."""

_NICENESS = 5
_POLL_SECONDS = 0.1


class _Worker:
    def __init__(self, replies: BinaryIO) -> None:
        self._replies = replies
        self._writing = threading.Lock()
        self._long_at = math.inf

    def serve(self, jobs: BufferedReader) -> None:
        while jobs.peek(1):
            reply = self._run(jobs)
            with self._writing:
                self._long_at = math.inf
                self._write(reply)

    def watch(self, server: int) -> None:
        """Reports long jobs, and ends this process, even in the middle of a job, if the server is killed."""
        while os.getppid() == server:
            time.sleep(_POLL_SECONDS)
            with self._writing:
                if time.process_time() > self._long_at:
                    self._long_at = math.inf
                    self._write(pickle.dumps(LONG))
        os._exit(1)

    def _run(self, jobs: BufferedReader) -> bytes:
        """The reply is the job's result, or the exception that the server is to raise."""
        try:
            job = pickle.load(jobs)
            self._long_at = time.process_time() + SHORT_SECONDS
            return pickle.dumps(job())
        except Refusal as refusal:
            return pickle.dumps(refusal)
        except Exception as error:
            return pickle.dumps(RemoteFault.of(error))

    def _write(self, data: bytes) -> None:
        self._replies.write(data)
        self._replies.flush()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers.
    if sys.platform != "win32":
        os.nice(_NICENESS)
    worker = _Worker(os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A plug-in game that prints must not corrupt a reply.
    threading.Thread(target=worker.watch, args=(os.getppid(),), daemon=True).start()
    worker.serve(os.fdopen(sys.stdin.fileno(), "rb"))


if __name__ == "__main__":
    main()
