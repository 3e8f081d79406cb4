"""Opens a SQLite file: its permissions, its schema and its secrets."""

import secrets
import sqlite3
from contextlib import closing
from pathlib import Path

from gnome_server.store import CannotOpen, Secrets

_APPLICATION_ID = int.from_bytes(b"gnom")

# Each step takes the schema to the next version. A released step never changes.
MIGRATIONS = (
    (
        """CREATE TABLE host (
            host_key BLOB NOT NULL, token_key BLOB NOT NULL, alive_at INTEGER
        )""",
        "CREATE TABLE outages (start_at INTEGER NOT NULL, end_at INTEGER PRIMARY KEY)",
        """CREATE TABLE matches (
            number INTEGER PRIMARY KEY, match_id TEXT NOT NULL UNIQUE, game TEXT NOT NULL,
            header BLOB NOT NULL, seed BLOB NOT NULL, bots TEXT NOT NULL, fingerprint BLOB NOT NULL,
            create_time INTEGER NOT NULL, status TEXT NOT NULL, wake_at INTEGER, progress TEXT NOT NULL,
            revealed INTEGER NOT NULL
        )""",
        """CREATE TABLE tournaments (
            number INTEGER PRIMARY KEY, tournament_id TEXT NOT NULL UNIQUE, header BLOB NOT NULL,
            seed BLOB NOT NULL, fingerprint BLOB NOT NULL, create_time INTEGER NOT NULL,
            ended INTEGER NOT NULL
        )""",
        "CREATE INDEX matches_by_status ON matches (status, number)",
        "CREATE INDEX matches_due ON matches (wake_at) WHERE wake_at IS NOT NULL",
        """CREATE TABLE entries (
            match_id TEXT NOT NULL, seq INTEGER NOT NULL, line BLOB NOT NULL, request BLOB, fingerprint BLOB,
            PRIMARY KEY (match_id, seq)
        ) WITHOUT ROWID""",
        "CREATE UNIQUE INDEX entries_by_request ON entries (match_id, request) WHERE request IS NOT NULL",
    ),
)


def connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=10)
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA fullfsync = ON")  # On macOS a plain fsync does not reach the disk.
    return db


def prepare(path: Path) -> Secrets:
    """Creates or migrates the file. One that is not ours, or is from a later release, is left untouched."""
    try:
        if not path.exists():
            path.touch(mode=0o600)  # It holds keys and seeds. SQLite gives its side files the same mode.
        with closing(connect(path)) as db:
            if _version(db, path) < len(MIGRATIONS):
                path.chmod(0o600)
                _migrate(db, path)
            db.execute("PRAGMA journal_mode = WAL")  # A copy may have lost it.
            return Secrets(*db.execute("SELECT host_key, token_key FROM host").fetchone())
    except (OSError, sqlite3.Error) as error:
        raise CannotOpen(f"Cannot open the database {path}: {getattr(error, 'strerror', error)}.") from None


def _version(db: sqlite3.Connection, path: Path) -> int:
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if application != _APPLICATION_ID and (version or db.execute("SELECT 1 FROM sqlite_master").fetchone()):
        raise CannotOpen(f"{path} is another program's database.")
    if version > len(MIGRATIONS):
        raise CannotOpen(f"{path} has schema version {version}, and this release knows {len(MIGRATIONS)}.")
    return int(version)


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    db.execute("BEGIN IMMEDIATE")
    version = _version(db, path)
    for step in MIGRATIONS[version:]:
        for statement in step:
            db.execute(statement)
    if version == 0:
        db.execute("INSERT INTO host VALUES (?, ?, NULL)", (secrets.token_bytes(32), secrets.token_bytes(32)))
    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    db.execute("COMMIT")
