"""Ends program bots even if the process that started them is killed outright.

This file is also run as a script. That process is told of each process group on its standard input, which
closes when its parent dies for any reason, and it then kills the groups that are left.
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
        """Before the first bot, so that no bot is ever without it."""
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
        self._tell(group)

    def kill(self, group: int) -> None:
        """The bot, and all that it has started."""
        _kill(group)
        self._tell(-group)

    def close(self) -> None:
        if self._process:
            self._process.communicate()
            self._process = None

    def _tell(self, number: int) -> None:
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
        (groups.add if int(line) > 0 else groups.discard)(abs(int(line)))
    for each in groups:
        _kill(each)
