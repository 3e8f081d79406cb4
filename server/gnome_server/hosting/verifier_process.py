"""Verifies each log in a subprocess, so that a long one neither stalls matches nor leaves memory in use."""

import asyncio
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE, Popen

import msgspec

from gnome_core import Report
from gnome_core.log.json_records import unreadable
from gnome_server.errors import code_place, internal_error, log
from gnome_server.hosting import verifier_worker

# -P keeps the server's working folder off the import path.
_COMMAND = (sys.executable, "-P", "-m", verifier_worker.__name__)
_FRAME = re.compile(r'^  File "(.+)", line (\d+), in (\S+)$', re.MULTILINE)
_EXCEPTION_TYPE = re.compile(r"^Traceback \(most recent call last\):\n(?: .*\n)+([\w.]+)", re.MULTILINE)


class Verifier:
    def __init__(self, max_processes: int) -> None:
        self._threads = ThreadPoolExecutor(max_processes, "verifier")

    async def verify(self, job: verifier_worker.Job) -> Report:
        # Unlike the event loop's subprocesses, Popen does not fork, which is slow in a large process and
        # unsafe beside gRPC's threads.
        worker = Popen(_COMMAND, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        try:
            report, stderr = await asyncio.get_running_loop().run_in_executor(
                self._threads, worker.communicate, msgspec.msgpack.encode(job)
            )
        finally:
            worker.kill()
        if worker.returncode:
            _log_crash(worker.returncode, stderr.decode(errors="replace").replace("\r\n", "\n"))
            raise internal_error("The log was not verified.")
        answer: verifier_worker.Answer = msgspec.msgpack.decode(report, type=verifier_worker.Answer)
        if isinstance(answer, str):
            raise unreadable(answer)
        return answer


def _log_crash(exit_code: int, stderr: str) -> None:
    """Like `log_fault`, this logs only a traceback's type and stack. The rest may quote a card or a seed."""
    types = _EXCEPTION_TYPE.findall(stderr)
    places = [code_place(filename, int(line), name) for filename, line, name in _FRAME.findall(stderr)]
    log.error(
        "fault", process="verifier", exit_code=exit_code, error=types[-1] if types else "", places=places
    )
