"""What is done with a whole database, named as `--db` names it. Everything here may raise CannotOpen."""

import os
import sqlite3
import tempfile
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from gnome_server.store.interface import CannotOpen, Secrets, Store
from gnome_server.store.sqlite import schema as sqlite_schema
from gnome_server.store.sqlite.store import SqliteStore

Counts = dict[str, int]
"""Of matches, tournaments and entries."""


def is_postgres(db: str) -> bool:
    """No message quotes what it refuses, which may hold a password."""
    if not db.strip().lower().startswith(("postgresql://", "postgres://")):
        if "://" in db or db in ("", ":memory:") or "password=" in db or "dbname=" in db:
            raise CannotOpen("The database must be the path of a SQLite file, or a postgresql:// URL.")
        return False
    if not (find_spec("psycopg") and find_spec("psycopg_pool")):
        raise CannotOpen("PostgreSQL needs the `postgres` extra. In a clone: pip install '.[postgres]'")
    return True


async def open_store(db: str) -> Store:
    """Makes or migrates the database."""
    if not is_postgres(db):
        return SqliteStore(Path(db))
    from gnome_server.store.postgres.store import PostgresStore

    return await PostgresStore.open(db)


async def read_secrets(db: str) -> Secrets:
    """Changes nothing, so servers may be running."""
    if not is_postgres(db):
        return sqlite_schema.read_secrets(Path(db))
    from gnome_server.store.postgres import schema as postgres_schema

    async with postgres_schema.connected(db) as connection:
        return await postgres_schema.secrets_in(connection)


async def back_up(db: str, path: Path) -> Counts:
    """Writes one moment of either kind of database as a SQLite file, which appears only once it is whole."""
    if path.exists():
        raise CannotOpen(f"{path} exists, and a backup overwrites nothing.")
    with (
        sqlite_schema.failing_as(f"Cannot write the backup {path}"),
        tempfile.TemporaryDirectory(prefix=".gnomes-backup-", dir=path.parent) as folder,
    ):
        (draft := Path(folder) / "draft").touch(mode=0o600)
        with closing(sqlite_schema.connect(draft)) as target:
            if is_postgres(db):
                from gnome_server.store.postgres.copy import copy_out

                await copy_out(db, target)
            else:
                with sqlite_schema.existing(Path(db)) as source:
                    source.backup(target)  # In one step, so that a busy server cannot make it start over.
            target.execute("PRAGMA journal_mode = DELETE")  # One file, with no others beside it.
            counts = _counts(target)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.rename(path)
    return counts


async def copy(path: str, url: str) -> Counts:
    """All or nothing. No server may have the file, since its later moves would be left behind."""
    if is_postgres(path) or not is_postgres(url):
        raise CannotOpen(
            "A copy goes from a SQLite file to a postgresql:// URL. `gnomes db backup` goes the other way."
        )
    from gnome_server.store.postgres.copy import copy_in

    with sqlite_schema.existing(Path(path)), sqlite_schema.owned(Path(path)) as source:
        await copy_in(source, url)
        return _counts(source)


def _counts(db: sqlite3.Connection) -> Counts:
    tables = ("matches", "tournaments", "entries")
    return {table: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables}
