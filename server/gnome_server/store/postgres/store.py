"""The store for any number of servers on one PostgreSQL database.

Every write in play is one statement that commits by itself, so a server that freezes or dies holds no lock.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, Self

import msgspec
import psycopg
from psycopg_pool import AsyncConnectionPool

from gnome_server.store import sql
from gnome_server.store.group_commit import GroupCommit
from gnome_server.store.interface import (
    Conflict,
    EntryRow,
    Listener,
    MatchRow,
    Outage,
    Projection,
    Secrets,
    StoreUnavailable,
)
from gnome_server.store.postgres import schema as schema
from gnome_server.store.postgres.cancellation import keeping_cancellation
from gnome_server.store.upkeep import Upkeep

Append = tuple[Any, ...]
"""One write, in the form that the database's `append` function takes."""

_WAIT_SECONDS = 3
_STATEMENT_SECONDS = 15
_RETRY_SECONDS = 0.25

_CREATE = f"""WITH made AS ({sql.INSERT_MATCH} ON CONFLICT (match_id) DO NOTHING RETURNING match_id)
    SELECT add_entries(match_id, ?) FROM made"""
# The subquery forces one index look-up for each match, whichever join the planner would prefer.
_AHEAD = """SELECT key FROM json_each_text(?)
    WHERE (SELECT TRUE FROM entries WHERE match_id = key AND seq = value::bigint + 1)"""
_HEARTBEAT = """WITH last AS (
        UPDATE host SET alive_at = greatest(host.alive_at, ?)
        FROM (SELECT alive_at FROM host FOR UPDATE) AS locked RETURNING locked.alive_at
    ) INSERT INTO outages SELECT alive_at, ? FROM last WHERE alive_at < ?"""


class PostgresStore(Upkeep):
    shared = True

    def __init__(self, conninfo: str, keys: Secrets) -> None:
        """Use `open` instead, which also prepares the database."""
        self.secrets = keys
        self._conninfo = conninfo
        self._name = secrets.token_hex(8)
        self._commits = GroupCommit[Append](self._commit)
        self._listener: asyncio.Task[None] | None = None
        # Moves and heartbeats have a pool of their own, so that a burst of reads cannot delay them. Such a
        # burst comes when another server stops and its watchers reconnect here.
        self._pool, self._priority_pool = _new_pool(conninfo, 6), _new_pool(conninfo, 2)

    @classmethod
    async def open(cls, url: str) -> Self:
        """Creates or migrates the schema, and connects. Raises CannotOpen."""
        store = cls(schema.conninfo(url), await schema.prepare(url))
        await store._pool.open()
        await store._priority_pool.open()
        return store

    async def create(self, match: MatchRow, entries: Sequence[EntryRow], projection: Projection) -> None:
        rows = _json([sql.entry_columns(entry) for entry in entries])
        if not await self._read(_CREATE, *sql.match_columns(match, projection), rows):
            raise Conflict

    async def append(self, match_id: str, entries: Sequence[EntryRow], projection: Projection | None) -> None:
        # The notification carries no entry, because any user of the database can receive it and it is limited
        # to 8,000 bytes.
        notification = f"{self._name} {entries[-1].seq if entries else 0} {match_id}"
        rows = [sql.entry_columns(entry) for entry in entries]
        if not await self._commits.write(
            (match_id, notification, rows, *(sql.projection_columns(projection) if projection else ()))
        ):
            raise Conflict

    def listen(self, listener: Listener) -> None:
        self._listener = asyncio.create_task(self._listen_for_ever(listener))

    async def ahead_of(self, known: Mapping[str, int]) -> list[str]:
        return [match_id for (match_id,) in await self._read(_AHEAD, _json(known))] if known else []

    async def heartbeat(self, now: int, max_gap: int) -> list[Outage]:
        await _run(self._priority_pool, _HEARTBEAT, (now, now, now - max_gap))
        return [Outage(*row) for row in await _run(self._priority_pool, sql.ALL_OUTAGES, ())]

    async def last_heartbeat(self) -> int:
        return int((await _run(self._priority_pool, sql.LAST_HEARTBEAT, ()))[0][0])

    async def close(self) -> None:
        if self._listener:
            # psycopg can swallow a cancellation while connecting, so cancel until the task ends.
            while not self._listener.done():
                self._listener.cancel()
                await asyncio.wait([self._listener], timeout=1)
        await self._commits.finish()
        await self._pool.close()
        await self._priority_pool.close()

    async def _read(self, query: str, *values: object) -> list[Any]:
        return await _run(self._pool, query, values)

    async def _write(self, statement: str, *values: object) -> None:
        await self._read(statement, *values)

    async def _transact(self, statements: Sequence[sql.Statement]) -> None:
        async with _connection(self._pool) as db, db.transaction():
            for statement, values in statements:
                await db.execute(statement.replace("?", "%s"), values)

    async def _commit(self, group: list[Append]) -> list[bool]:
        """Sorts the writes by match id, so that two servers' groups cannot deadlock."""
        order = sorted(range(len(group)), key=lambda n: group[n][0])
        results = await _run(self._priority_pool, "SELECT append(?)", [_json([group[n] for n in order])])
        return [won for _, (won,) in sorted(zip(order, results, strict=True))]

    async def _listen_for_ever(self, listener: Listener) -> None:
        while True:
            with keeping_cancellation(), suppress(psycopg.Error):
                async with await psycopg.AsyncConnection.connect(self._conninfo, autocommit=True) as db:
                    await db.execute("LISTEN gnomes")
                    async for notice in db.notifies():
                        match notice.payload.split():
                            case name, seq, match_id if name != self._name:
                                with suppress(ValueError):
                                    listener(match_id, int(seq))
            # Whatever broke this connection broke the pooled ones too. Replace them now, or each would fail
            # one request.
            with keeping_cancellation():
                await self._priority_pool.check()
                await self._pool.check()
            await asyncio.sleep(_RETRY_SECONDS)


def _new_pool(conninfo: str, size: int) -> AsyncConnectionPool:
    return AsyncConnectionPool(
        conninfo,
        kwargs={"autocommit": True},
        configure=schema.configure,
        min_size=1,
        max_size=size,
        timeout=_WAIT_SECONDS,
        # The pool doubles its delay for as long as it keeps reconnecting, and would sleep through the
        # database's return. After it gives up, the next request starts a new attempt.
        reconnect_timeout=_RETRY_SECONDS,
        open=False,
    )


async def _run(pool: AsyncConnectionPool, query: str, values: Sequence[object]) -> list[Any]:
    async with _connection(pool) as db:
        found = await db.execute(query.replace("?", "%s"), values, binary=True)
        return await found.fetchall() if found.rownumber is not None else []


@asynccontextmanager
async def _connection(pool: AsyncConnectionPool) -> AsyncIterator[schema.Connection]:
    try:
        async with asyncio.timeout(_STATEMENT_SECONDS):
            with keeping_cancellation():
                async with pool.connection() as db:
                    yield db
    except psycopg.errors.UniqueViolation:
        raise Conflict from None
    except psycopg.Error as error:
        raise StoreUnavailable(schema.reason(error)) from None
    except TimeoutError:
        raise StoreUnavailable(f"no answer in {_STATEMENT_SECONDS} s") from None


def _json(value: object) -> str:
    """Encodes one JSON parameter, which is much cheaper than psycopg's arrays. Bytes become base64."""
    return msgspec.json.encode(value).decode()
