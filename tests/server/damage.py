"""Damages rows of either kind of database, behind its servers' backs."""

import sqlite3
from contextlib import closing

import psycopg


def sql(db, statement, *values):
    if "://" in str(db):
        with psycopg.connect(db, autocommit=True, options="-c search_path=gnomes") as connection:
            found = connection.execute(statement.replace("?", "%s"), values)
            return found.fetchall() if found.description else []
    with closing(sqlite3.connect(db, isolation_level=None, timeout=60)) as connection:
        return connection.execute(statement, values).fetchall()


def entries(db, *ids):
    return [sql(db, "SELECT line FROM entries WHERE match_id = ? ORDER BY seq", id) for id in ids]


def _cut(table, column, where=""):
    return lambda db, id: sql(
        db, f"UPDATE {table} SET {column} = substr({column}, 1, 20) WHERE match_id = ? {where}", id
    )


def _change_time(db, id):
    """The entry can still be decoded, so only its hash shows the change."""
    [(line,)] = sql(db, "SELECT line FROM entries WHERE match_id = ? AND seq = 2", id)
    sql(db, "UPDATE entries SET line = ? WHERE match_id = ? AND seq = 2", line.replace(b":1", b":2", 1), id)


MATCH_DAMAGE = {
    "cut header": _cut("matches", "header"),
    "cut seed": _cut("matches", "seed"),
    "cut entry": _cut("entries", "line", "AND seq = 2"),
    "changed entry": _change_time,
    "missing entry": lambda db, id: sql(db, "DELETE FROM entries WHERE match_id = ? AND seq = 2", id),
}
"""Each takes a database and the id of a match that has at least three entries."""

cut_listing = _cut("matches", "progress")


def lose_last_entry(db, id):
    sql(db, "DELETE FROM entries WHERE match_id = ? AND seq = ?", id, len(entries(db, id)[0]))
