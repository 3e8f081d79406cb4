"""Finds and measures a process and its descendants through Linux's /proc. Elsewhere it finds nothing.

It follows each thread's list of children, so its cost depends on the size of the tree and not on how many
processes the machine has. That makes it cheap enough to run on every move.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import FileIO

_SIZE = re.compile(rb"(\w+):\s+(\d+) kB")


@dataclass(frozen=True)
class Memory:
    """One process's resident memory, in bytes."""

    pid: int = field(compare=False)
    resident: int
    mapped_files: int
    """This is the part of `resident` that holds files, such as the interpreter's own code."""
    peak: int
    """The kernel keeps this figure, so it includes a peak that came and went between two measurements."""


@dataclass(frozen=True)
class Process:
    """A process may end at any moment. It is then measured as using nothing."""

    pid: int
    parent: int
    threads: list[str]

    def memory(self) -> Memory:
        # The first thread may have ended before the others, and then shows no memory.
        sizes = _sizes(f"/proc/{self.pid}/task/{self.threads[-1]}/status")
        return Memory(self.pid, *(sizes.get(key, 0) for key in (b"VmRSS", b"RssFile", b"VmHWM")))

    def cpu_ticks(self) -> int:
        """Returns the hundredths of a second that it has run for, with the children that it has reaped."""
        fields = _read(f"/proc/{self.pid}/stat").rpartition(b")")[2].split()
        return sum(map(int, fields[11:15]))


def walk(root: int, signal: int = 0) -> Iterator[Process]:
    """Yields parents before children.

    Each process is sent `signal` before its children are listed, so that none can fork to escape a SIGSTOP.
    """
    found = [(root, 0)]
    for pid, parent in found:
        try:
            if signal:
                os.kill(pid, signal)
            threads = [each.name for each in os.scandir(f"/proc/{pid}/task")]
        except OSError:
            continue
        for thread in threads:
            found += [(int(child), pid) for child in _read(f"/proc/{pid}/task/{thread}/children").split()]
        if threads:
            yield Process(pid, parent, threads)


def memories(tree: list[Process]) -> list[Memory]:
    """Leaves out a child that is still using its parent's memory, as one does between vfork and exec."""
    found = {each.pid: each.memory() for each in tree}
    return [found[each.pid] for each in tree if found[each.pid] != found.get(each.parent)]


def total_resident(memories: list[Memory]) -> int:
    """Counts each page once, even if forked processes share it. It is slow, as it reads every page table."""
    total = max(each.mapped_files for each in memories)
    for each in memories:
        shares = _sizes(f"/proc/{each.pid}/smaps_rollup")
        if b"Pss_Anon" in shares:
            total += shares[b"Pss_Anon"] + shares[b"Pss_Shmem"]
        else:  # A process can make its page tables unreadable, but gains nothing by that.
            total += each.resident - each.mapped_files
    return total


def _sizes(path: str) -> dict[bytes, int]:
    return {key: 1024 * int(kilobytes) for key, kilobytes in _SIZE.findall(_read(path))}


def _read(path: str) -> bytes:
    with suppress(OSError), FileIO(path) as file:
        return file.read()
    return b""
