"""Appends entries and updates their matches' rows, for a whole group of commits in one statement.

Python's sqlite3 gives up the interpreter's lock several times in each statement, and must then wait for a
busy event loop to give it back. With two statements for each move, the writer would run only while the loop
is idle. A temporary view, which is not stored in the file, lets one statement write to both tables.
"""

import sqlite3
from collections.abc import Sequence

from gnome_server.store import sql
from gnome_server.store.interface import EntryRow, Projection

_VIEW = """CREATE TEMP VIEW appends (match_id, seq, line, request, fingerprint, status, wake_at, progress)
    AS VALUES (0, 0, 0, 0, 0, 0, 0, 0)"""
_TRIGGER = """CREATE TEMP TRIGGER append INSTEAD OF INSERT ON appends BEGIN
        INSERT INTO entries VALUES (new.match_id, new.seq, new.line, new.request, new.fingerprint);
        UPDATE matches SET status = new.status, wake_at = new.wake_at, progress = new.progress
            WHERE new.status IS NOT NULL AND match_id = new.match_id;
    END"""
_INSERT, _ROW = "INSERT INTO appends VALUES ", "(?, ?, ?, ?, ?, ?, ?, ?)"
_MAX_ROWS = 100
"""Each number of rows is a statement of its own, and a connection caches 128 statements."""


class Append:
    """One write. Calling it runs it as part of a larger transaction."""

    def __init__(self, match_id: str, entries: Sequence[EntryRow], projection: Projection | None) -> None:
        self.rows: list[tuple[object, ...]] = [
            (match_id, *sql.entry_columns(entry), None, None, None) for entry in entries
        ]
        if projection:
            self.rows[-1] = (*self.rows[-1][:-3], *sql.projection_columns(projection))

    def __call__(self, db: sqlite3.Connection) -> None:
        db.executemany(_INSERT + _ROW, self.rows)


def prepare(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA temp_store = MEMORY")
    db.execute(_VIEW)
    db.execute(_TRIGGER)


def commit_at_once(db: sqlite3.Connection, writes: Sequence[object]) -> bool:
    """Commits the writes, all or none. Returns False, and does nothing, unless they are a few appends."""
    rows: list[tuple[object, ...]] = []
    for write in writes:
        if not isinstance(write, Append) or len(rows) + len(write.rows) > _MAX_ROWS:
            return False
        rows += write.rows
    db.execute(_INSERT + ", ".join([_ROW] * len(rows)), [value for row in rows for value in row])
    return True
