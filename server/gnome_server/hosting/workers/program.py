"""The program of a worker process. It reads pickled jobs from stdin, and writes each reply to stdout."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable

from gnome_core.refusal import Refusal
from gnome_server.errors import RemoteFault

_NICENESS = 5
_PARENT_POLL_SECONDS = 0.25


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers.
    if sys.platform != "win32":
        os.nice(_NICENESS)
    threading.Thread(target=_exit_with, args=(os.getppid(),), daemon=True).start()
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A plug-in game that prints must not corrupt a reply.
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        replies.write(_reply(lambda: pickle.load(sys.stdin.buffer)()))
        replies.flush()


def _reply(job: Callable[[], object]) -> bytes:
    """The reply is the job's result, or the exception that the server is to raise."""
    try:
        return pickle.dumps(job())
    except Refusal as refusal:
        return pickle.dumps(refusal)
    except Exception as error:
        return pickle.dumps(RemoteFault.of(error))


def _exit_with(server: int) -> None:
    """Ends this process in the middle of a job if the server is killed."""
    while os.getppid() == server:
        time.sleep(_PARENT_POLL_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    main()
