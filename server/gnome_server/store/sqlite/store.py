"""The store for one server on one SQLite file. Queries run on threads, so the event loop never blocks."""

import asyncio
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from gnome_server.store import sql
from gnome_server.store.group_commit import GroupCommit
from gnome_server.store.interface import (
    Conflict,
    EntryRow,
    Listener,
    MatchRow,
    Outage,
    Projection,
    StoreUnavailable,
)
from gnome_server.store.sqlite import appends
from gnome_server.store.sqlite.appends import Append
from gnome_server.store.sqlite.schema import beside_server, connect, owned, secrets_in
from gnome_server.store.upkeep import Upkeep

Work = Callable[[sqlite3.Connection], Any]
"""One write. It runs in a transaction, and runs again if another write in its group fails."""


class SqliteStore(Upkeep):
    shared = False

    def __init__(self, path: Path, *, serving: bool = True) -> None:
        """Creates or migrates the file, and locks it until `close`. Raises CannotOpen.

        Without `serving`, the file must exist, and a server may be using it.
        """
        with ExitStack() as stack:
            self._writer = stack.enter_context(owned(path) if serving else beside_server(path))
            self.secrets = secrets_in(self._writer)
            appends.prepare(self._writer)
            self._reader = stack.enter_context(closing(connect(path)))
            self._writing = stack.enter_context(ThreadPoolExecutor(1, "sqlite-writer"))
            self._reading = stack.enter_context(ThreadPoolExecutor(1, "sqlite-reader"))
            self._resources = stack.pop_all()
        self._commits = GroupCommit[Work](
            lambda group: asyncio.get_running_loop().run_in_executor(self._writing, self._commit, group)
        )

    async def create(self, match: MatchRow, entries: Sequence[EntryRow], projection: Projection) -> None:
        def work(db: sqlite3.Connection) -> None:
            db.execute(sql.INSERT_MATCH, sql.match_columns(match, projection))
            Append(match.match_id, entries, None)(db)

        await self._commits.write(work)

    async def append(self, match_id: str, entries: Sequence[EntryRow], projection: Projection | None) -> None:
        await self._commits.write(Append(match_id, entries, projection))

    def listen(self, listener: Listener) -> None:
        """Does nothing, because no other server can write to the file."""

    async def ahead_of(self, known: Mapping[str, int]) -> list[str]:
        return [match_id for match_id, seq in known.items() if await self.entries(match_id, seq, 1)]

    async def heartbeat(self, now: int, max_gap: int) -> list[Outage]:
        def work(db: sqlite3.Connection) -> list[Outage]:
            db.execute(
                "INSERT INTO outages SELECT alive_at, ? FROM host WHERE alive_at < ?",
                (now, now - max_gap),
            )
            db.execute("UPDATE host SET alive_at = max(coalesce(alive_at, 0), ?)", (now,))
            return [Outage(*row) for row in db.execute(sql.ALL_OUTAGES)]

        outages: list[Outage] = await self._commits.write(work)
        return outages

    async def last_heartbeat(self) -> int:
        return int((await self._read(sql.LAST_HEARTBEAT))[0][0])

    async def close(self) -> None:
        await self._commits.finish()
        self._resources.close()

    async def _read(self, query: str, *values: object) -> list[Any]:
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._reading, lambda: self._reader.execute(query, values).fetchall()
            )
        except sqlite3.Error as error:
            raise StoreUnavailable(str(error)) from None

    async def _write(self, statement: str, *values: object) -> None:
        await self._commits.write(lambda db: db.execute(statement, values).close())

    async def _transact(self, statements: Sequence[sql.Statement]) -> None:
        await self._commits.write(lambda db: [db.execute(*statement).rowcount for statement in statements])

    def _commit(self, group: list[Work]) -> list[Any]:
        try:
            if appends.commit_at_once(self._writer, group):
                return [None] * len(group)
            self._writer.execute("BEGIN IMMEDIATE")
            results = [work(self._writer) for work in group]
            self._writer.execute("COMMIT")
            return results
        except Exception as error:
            with suppress(sqlite3.Error):  # Some failures have rolled back already.
                self._writer.execute("ROLLBACK")
            if isinstance(error, sqlite3.OperationalError):
                return [StoreUnavailable(str(error)) for _ in group]
            if len(group) > 1:  # Retry each write alone, so that one failure does not fail the whole group.
                return [self._commit([work])[0] for work in group]
            if isinstance(error, sqlite3.IntegrityError):
                return [Conflict()]
            return [StoreUnavailable(str(error)) if isinstance(error, sqlite3.Error) else error]
