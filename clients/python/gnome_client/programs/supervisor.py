"""Holds a running program to its limits, and stops a sandboxed one between its turns."""

import asyncio
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from gnome_client.programs import process_tree
from gnome_client.programs.process_tree import Process
from gnome_client.programs.sandbox import WRAPPERS, Sandbox

SANDBOX_PROCESSES = 256
"""This is the limit on processes and threads in a sandbox, if no other is given."""

_POLL_SECONDS = 0.1
_TICKS_TO_STOP = 2
"""A process may seem to run for this long after SIGSTOP, because its user and system times are rounded."""
_MAX_STOLEN_TICKS = 50


@dataclass(frozen=True)
class Limits:
    """None means no limit."""

    startup_seconds: float = 0
    """This much of the wait for the first answer is not thinking time. The server keeps it off the clock."""
    memory: int | None = None
    """This is the resident memory of all the program's processes together, in bytes."""
    processes: int | None = None
    """Each thread counts as a process, as it does for the kernel."""
    sandbox: Sandbox | None = None

    @property
    def max_processes(self) -> int | None:
        return self.processes or (SANDBOX_PROCESSES if self.sandbox else None)


class Supervisor:
    """Measures a program ten times a second and after each answer. With no limits, it does neither."""

    def __init__(self, pid: int, limits: Limits, fail: Callable[[str], object]) -> None:
        """`fail` is given the reason when the program breaks a limit. The program is then killed."""
        self.peak_memory = 0
        self._pid = pid
        self._limits = limits
        self._fail = fail
        self._stopped: dict[int, int] = {}
        """This maps each stopped process to its CPU time. It is empty while the program may run."""
        self._just_stopped = False
        self._stolen_ticks = 0
        self._timer: asyncio.TimerHandle | None = None
        if limits.memory or limits.max_processes:
            self._poll_later()

    def begin_turn(self) -> None:
        while self._stopped:
            with suppress(ProcessLookupError):
                os.kill(self._stopped.popitem()[0], signal.SIGCONT)

    def end_turn(self) -> None:
        if self._timer:
            self._check(self._stop() if self._limits.sandbox else list(process_tree.walk(self._pid)))

    def finish(self) -> None:
        """Takes the last measurement, and lets the program run so that it can exit."""
        self._measure(list(process_tree.walk(self._pid)))
        self.begin_turn()

    def close(self) -> None:
        """Call this as soon as the program has exited, because its process id may then be used again."""
        self._stopped.clear()
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def kill(self) -> None:
        """Kills every process that a program with limits has, including any that has left its group."""
        if self._timer:
            self.close()
            for process in list(process_tree.walk(self._pid, signal.SIGSTOP)):
                with suppress(OSError):
                    os.kill(process.pid, signal.SIGKILL)

    def _poll_later(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(_POLL_SECONDS, self._poll)

    def _poll(self) -> None:
        self._poll_later()
        self._check(self._stop() if self._stopped else list(process_tree.walk(self._pid)))

    def _stop(self) -> list[Process]:
        """A stopped process can be woken by a timer that it has set, so this counts what it has run since."""
        tree = list(process_tree.walk(self._pid, signal.SIGSTOP))
        before, self._stopped = self._stopped, {each.pid: each.cpu_ticks() for each in tree}
        allowed = _TICKS_TO_STOP if self._just_stopped else 0
        for pid in before.keys() & self._stopped.keys():
            self._stolen_ticks += max(0, self._stopped[pid] - before[pid] - allowed)
        self._just_stopped = not before
        return tree

    def _check(self, tree: list[Process]) -> None:
        if reason := self._breach(tree):
            self._fail(reason)
            self.kill()

    def _breach(self, tree: list[Process]) -> str:
        memory, processes = self._limits.memory, self._limits.max_processes
        if processes and sum(len(each.threads) for each in self._own(tree)) > processes:
            return f"it had more than {processes:,} processes and threads"
        self._measure(tree)
        if memory and self.peak_memory > memory:
            return f"it used more than {memory / 2**20:,.0f} MB of memory"
        return "it kept running between its turns" if self._stolen_ticks > _MAX_STOLEN_TICKS else ""

    def _measure(self, tree: list[Process]) -> None:
        memories = process_tree.memories(self._own(tree))
        self.peak_memory = max([self.peak_memory, *(each.peak for each in memories)])
        if sum(each.resident for each in memories) > self.peak_memory:
            self.peak_memory = max(self.peak_memory, process_tree.total_resident(memories))

    def _own(self, tree: list[Process]) -> list[Process]:
        return tree[WRAPPERS:] if self._limits.sandbox else tree
