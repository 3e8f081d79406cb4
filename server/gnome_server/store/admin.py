"""Opens, backs up, restores and copies whole databases, named as in `--db`. All may raise CannotOpen."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from importlib.util import find_spec
from pathlib import Path

from gnome_server.store.interface import CannotOpen, InUse, Secrets, Store
from gnome_server.store.sqlite import schema as sqlite_schema
from gnome_server.store.sqlite.store import SqliteStore
from gnome_server.store.upkeep import HOLD_UNFINISHED, Upkeep

Counts = dict[str, int]
"""The number of rows in each of the tables `matches`, `tournaments` and `entries`."""


def is_postgres(db: str) -> bool:
    """Tells a PostgreSQL URL from a file's path. Errors never quote `db`, which may hold a password."""
    if not db.strip().lower().startswith(("postgresql://", "postgres://")):
        if "://" in db or db in ("", ":memory:") or "password=" in db or "dbname=" in db:
            raise CannotOpen("The database must be the path of a SQLite file, or a postgresql:// URL.")
        return False
    if not (find_spec("psycopg") and find_spec("psycopg_pool")):
        raise CannotOpen("PostgreSQL needs the `postgres` extra. In a clone: pip install '.[postgres]'")
    return True


async def open_store(db: str) -> Store:
    """Opens the database, after creating or migrating it if necessary."""
    if not is_postgres(db):
        return SqliteStore(Path(db))
    from gnome_server.store.postgres.store import PostgresStore

    return await PostgresStore.open(db)


@asynccontextmanager
async def for_upkeep(db: str) -> AsyncIterator[Upkeep]:
    """Opens a database that exists, whether or not its servers are running."""
    await read_secrets(db)
    if is_postgres(db):
        from gnome_server.store.postgres.store import PostgresStore

        store: Upkeep = await PostgresStore.open(db)
    else:
        store = SqliteStore(Path(db), serving=False)
    try:
        yield store
    finally:
        await store.close()


async def read_secrets(db: str) -> Secrets:
    """Reads the database's keys without changing anything, so it is safe while servers are running."""
    if not is_postgres(db):
        return sqlite_schema.read_secrets(Path(db))
    from gnome_server.store.postgres import schema as postgres_schema

    async with postgres_schema.connected(db) as connection:
        return await postgres_schema.secrets_in(connection)


async def back_up(db: str, path: Path) -> Counts:
    """Writes a consistent snapshot of either kind of database to a SQLite file, which appears atomically."""
    if path.exists():
        raise CannotOpen(f"{path} exists, and a backup overwrites nothing.")
    with (
        sqlite_schema.failing_as(f"Cannot write the backup {path}"),
        sqlite_schema.new_file(path) as draft,
        closing(sqlite_schema.connect(draft)) as target,
    ):
        if is_postgres(db):
            from gnome_server.store.postgres.copy import copy_out

            await copy_out(db, target)
        else:
            with sqlite_schema.existing(Path(db)) as source:
                # The copy is made in one step, so that a busy server cannot make it start over.
                source.backup(target)
        # This leaves a single file, with no write-ahead log beside it.
        target.execute("PRAGMA journal_mode = DELETE")
        return _counts(target)


async def copy(path: str, url: str) -> Counts:
    """Copies a SQLite file into PostgreSQL in one transaction.

    It refuses a file that a server is using, since that server's later moves would be left behind.
    """
    if is_postgres(path) or not is_postgres(url):
        raise CannotOpen(
            "A copy goes from a SQLite file to a postgresql:// URL. `gnomes db backup` goes the other way."
        )
    from gnome_server.store.postgres.copy import copy_in

    with sqlite_schema.existing(Path(path)), sqlite_schema.owned(Path(path)) as source:
        await copy_in(source, url)
        return _counts(source)


async def restore(backup: Path, db: str) -> Counts:
    """Makes a new database of either kind from a backup, with all that was unfinished in it held."""
    if is_postgres(db):
        from gnome_server.store.postgres.copy import copy_in

        # An empty name gives a temporary database, which SQLite removes even after a crash.
        with closing(sqlite3.connect("", isolation_level=None)) as copied:
            _copy_held(backup, copied)
            await copy_in(copied, db)
            return _counts(copied)
    if (path := Path(db)).exists():
        raise CannotOpen(f"{path} exists, and a restore overwrites nothing. Move it and its -wal file away.")
    if (wal := Path(f"{path.resolve()}-wal")).is_file() and wal.stat().st_size:
        raise CannotOpen(
            f"{wal} holds the last commits of an earlier database, and a restore overwrites nothing. "
            "Move it along with that database, or remove it."
        )
    with (
        sqlite_schema.failing_as(f"Cannot write the database {path}"),
        sqlite_schema.new_file(path) as draft,
        closing(sqlite_schema.connect(draft)) as copied,
    ):
        _copy_held(backup, copied)
        return _counts(copied)


async def compact(db: str) -> None:
    """Lets the database reuse the space of erased rows. A SQLite file with no server also shrinks."""
    if is_postgres(db):
        from gnome_server.store.postgres import schema as postgres_schema

        async with postgres_schema.connected(db) as connection:
            await connection.execute("VACUUM matches, entries")
    else:
        with suppress(InUse), sqlite_schema.owned(Path(db)) as file:
            file.execute("VACUUM")


def _copy_held(backup: Path, target: sqlite3.Connection) -> None:
    if not backup.exists():
        raise CannotOpen(f"There is no backup {backup}.")
    with sqlite_schema.existing(backup) as source, sqlite_schema.failing_as(f"Cannot restore {backup}"):
        sqlite_schema.secrets_in(source)
        if source.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise CannotOpen(f"{backup} is damaged. Restore an earlier backup.")
        source.backup(target)
        target.execute("PRAGMA journal_mode = DELETE")
        sqlite_schema.migrate(target, target.execute("PRAGMA user_version").fetchone()[0])
        for statement in HOLD_UNFINISHED:
            target.execute(statement)


def _counts(db: sqlite3.Connection) -> Counts:
    tables = ("matches", "tournaments", "entries")
    counts = {table: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables}
    # A removed match has no status. An earlier release's database has no column `removed` to ask.
    counts["matches"] -= db.execute("SELECT count(*) FROM matches WHERE status = ''").fetchone()[0]
    return counts
