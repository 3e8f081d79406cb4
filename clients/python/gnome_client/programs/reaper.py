"""Kills program bots even if the process that started them gets SIGKILL.

This file also runs as a child process, which reads one number from each line of its standard input: a process
group's id to track that group, or the negated id to forget it. The input closes when the parent dies for any
reason, and the child then kills the groups that it still tracks.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress


class Reaper:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Call this before starting a bot, so that the child is already there to track it."""
        if self._process is None and sys.platform != "win32":
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", __file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
            )

    def adopt(self, group: int) -> None:
        self._notify(group)

    def kill(self, group: int) -> None:
        """Kills a bot and every process in its group."""
        _kill(group)
        self._notify(-group)

    def close(self) -> None:
        if self._process:
            self._process.communicate()
            self._process = None

    def _notify(self, number: int) -> None:
        if self._process and self._process.stdin:
            with suppress(BrokenPipeError):
                self._process.stdin.write(b"%d\n" % number)


def _kill(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform != "win32":
            os.killpg(group, signal.SIGKILL)


if __name__ == "__main__":
    groups: set[int] = set()
    for line in sys.stdin:
        if (number := int(line)) > 0:
            groups.add(number)
        else:
            groups.discard(-number)
    for each in groups:
        _kill(each)
