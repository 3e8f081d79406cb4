"""One thread that writes to SQLite, so that many writes share one sync and the event loop never waits."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from gnome_server.store import Conflict, StoreAway

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], Any]


class GroupCommit:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._thread = ThreadPoolExecutor(1, "sqlite-writer")
        self._waiting: list[tuple[Work, asyncio.Future[Any]]] = []
        self._draining: asyncio.Task[None] | None = None

    def write(self, work: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """`work` runs in a transaction, perhaps twice. Its future is done once that is on disk."""
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, done))
        self._draining = self._draining or asyncio.create_task(self._drain())
        return done

    async def close(self) -> None:
        if self._draining:
            await self._draining
        self._thread.shutdown()
        self._db.close()

    async def _drain(self) -> None:
        """Whatever arrives during one commit makes up the next."""
        loop = asyncio.get_running_loop()
        try:
            while self._waiting:
                group, self._waiting = self._waiting, []
                results = await loop.run_in_executor(self._thread, self._commit, [work for work, _ in group])
                for (_, done), result in zip(group, results, strict=True):
                    if not done.cancelled():
                        (done.set_exception if isinstance(result, Exception) else done.set_result)(result)
        finally:
            self._draining = None

    def _commit(self, group: list[Work]) -> list[Any]:
        try:
            self._db.execute("BEGIN IMMEDIATE")
            results = [work(self._db) for work in group]
            self._db.execute("COMMIT")
            return results
        except Exception as error:
            with suppress(sqlite3.Error):  # Some failures have rolled back already.
                self._db.execute("ROLLBACK")
            if isinstance(error, sqlite3.OperationalError):
                return [StoreAway(str(error)) for _ in group]
            if len(group) > 1:  # One write's fault must not fail its neighbours.
                return [self._commit([work])[0] for work in group]
            if isinstance(error, sqlite3.IntegrityError):
                return [Conflict()]
            return [StoreAway(str(error)) if isinstance(error, sqlite3.Error) else error]
