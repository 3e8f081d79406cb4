"""Settings of the whole interpreter, for a process that does nothing but serve."""

import asyncio
import gc
import sys
from contextlib import suppress
from typing import NoReturn

_YOUNG_SECONDS = 0.2
_NEVER = 2**31 - 1


def allow_many_connections() -> None:
    """Each watcher may bring a connection, and the usual allowance is 1,024 files."""
    if sys.platform != "win32":
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


class Collector:
    """Collects cycles in short steps, and walks the whole heap only once it has doubled.

    Python walks it whenever enough objects have been replaced, which steady play does all the time. With
    thousands of matches in memory, each such walk holds up every move for most of a second.
    """

    def __init__(self) -> None:
        self._least = sys.getallocatedblocks()
        """The heap's smallest size since the last full collection."""

    async def take_over(self) -> NoReturn:
        gc.freeze()  # What has been imported stays, so no collection need walk it.
        gc.set_threshold(50_000, 10, _NEVER)
        while True:
            await asyncio.sleep(_YOUNG_SECONDS)
            self.step()

    def step(self) -> None:
        gc.collect(1)
        size = sys.getallocatedblocks()
        if size > 2 * self._least:
            gc.collect()
            self._least = sys.getallocatedblocks()
        else:
            self._least = min(self._least, size)
