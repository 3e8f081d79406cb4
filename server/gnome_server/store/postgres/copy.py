"""Copies every row between a SQLite file and PostgreSQL, without holding a whole table in memory."""

import sqlite3

from gnome_server.store.interface import CannotOpen
from gnome_server.store.postgres import schema as schema
from gnome_server.store.sql import TABLES
from gnome_server.store.sqlite import schema as sqlite_schema

_BATCH = 2000


async def copy_in(source: sqlite3.Connection, url: str) -> None:
    async with schema.connected(url) as db, db.transaction():
        if await schema.migrate(db):
            raise CannotOpen(
                "The PostgreSQL database already has keys of its own, and this overwrites nothing. "
                "Use a database on which no server has run."
            )
        for table in TABLES:
            columns = ", ".join(_columns(source, table))
            async with db.cursor().copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in source.execute(f"SELECT {columns} FROM {table}"):
                    await copy.write_row(row)
        for table in ("matches", "tournaments"):
            sequence = f"pg_get_serial_sequence('{table}', 'number')"
            await db.execute(f"SELECT setval({sequence}, max(number)) FROM {table}")
        await db.execute(f"ANALYZE {', '.join(TABLES)}")


async def copy_out(url: str, target: sqlite3.Connection) -> None:
    async with schema.connected(url) as db, db.transaction():
        await db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        await schema.secrets_in(db)
        if await schema.version(db) < len(schema.MIGRATIONS):
            raise CannotOpen("The database is from an earlier release. Back it up with that release.")
        target.execute("BEGIN")
        sqlite_schema.migrate(target, 0)
        for table in TABLES:
            columns = _columns(target, table)
            async with db.cursor("rows", binary=True) as cursor:
                await cursor.execute(f"SELECT {', '.join(columns)} FROM {table}")
                while rows := await cursor.fetchmany(_BATCH):
                    target.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
        target.execute("COMMIT")


def _columns(db: sqlite3.Connection, table: str) -> list[str]:
    """Returns the table's column names in quotes, since a file may name its columns anything."""
    names = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])]
    return ['"{}"'.format(name.replace('"', '""')) for name in names]
