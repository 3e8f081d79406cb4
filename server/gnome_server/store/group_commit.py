"""Groups concurrent writes into one transaction, so that they share one disk sync."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

from gnome_server.store.interface import StoreUnavailable

W = TypeVar("W")

_MAX_GROUP_SIZE = 512


class GroupCommit(Generic[W]):
    def __init__(self, commit: Callable[[list[W]], Awaitable[Sequence[Any]]]) -> None:
        """`commit` returns each write's result or exception, in order. If it raises, every write fails."""
        self._commit = commit
        self._waiting: list[tuple[W, asyncio.Future[Any]]] = []
        self._draining: asyncio.Task[None] | None = None

    def write(self, write: W) -> asyncio.Future[Any]:
        """Returns a future that is done once the write is on disk. Cancelling it does not stop the write."""
        done: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._waiting.append((write, done))
        self._draining = self._draining or asyncio.create_task(self._drain())
        return done

    async def finish(self) -> None:
        if self._draining:
            await self._draining

    async def _drain(self) -> None:
        """Commits until nothing is waiting. The writes that arrive during one commit form the next group."""
        try:
            while self._waiting:
                group, self._waiting = self._waiting[:_MAX_GROUP_SIZE], self._waiting[_MAX_GROUP_SIZE:]
                try:
                    results = await self._commit([write for write, _ in group])
                except StoreUnavailable as error:
                    results = [StoreUnavailable(*error.args) for _ in group]
                except Exception as error:
                    results = [error] * len(group)
                for (_, done), result in zip(group, results, strict=True):
                    if not done.cancelled():
                        (done.set_exception if isinstance(result, Exception) else done.set_result)(result)
        finally:
            self._draining = None
