"""Opens a SQLite file, and takes care of its permissions, lock, schema and keys."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

import filelock

from gnome_server.store.interface import CannotOpen, InUse, Secrets, check_version

_APPLICATION_ID = int.from_bytes(b"gnom")

# Each migration takes the schema to the next version. A released one never changes.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE host (
            host_key BLOB NOT NULL, token_key BLOB NOT NULL, alive_at INTEGER
        )""",
        "CREATE TABLE outages (start_at INTEGER NOT NULL, end_at INTEGER PRIMARY KEY)",
        """CREATE TABLE matches (
            number INTEGER PRIMARY KEY, match_id TEXT NOT NULL UNIQUE, game TEXT NOT NULL,
            header BLOB NOT NULL, seed BLOB NOT NULL, bots TEXT NOT NULL, fingerprint BLOB NOT NULL,
            create_time INTEGER NOT NULL, expire_time INTEGER, status TEXT NOT NULL, wake_at INTEGER,
            progress BLOB NOT NULL, revealed INTEGER NOT NULL DEFAULT FALSE
        )""",
        """CREATE TABLE tournaments (
            number INTEGER PRIMARY KEY, tournament_id TEXT NOT NULL UNIQUE, header BLOB NOT NULL,
            seed BLOB NOT NULL, fingerprint BLOB NOT NULL, create_time INTEGER NOT NULL,
            ended INTEGER NOT NULL DEFAULT FALSE
        )""",
        "CREATE INDEX matches_by_status ON matches (status, number)",
        "CREATE INDEX matches_due ON matches (wake_at) WHERE wake_at IS NOT NULL",
        """CREATE TABLE entries (
            match_id TEXT NOT NULL, seq INTEGER NOT NULL, line BLOB NOT NULL, request BLOB, fingerprint BLOB,
            PRIMARY KEY (match_id, seq)
        ) WITHOUT ROWID""",
        "CREATE UNIQUE INDEX entries_by_request ON entries (match_id, request) WHERE request IS NOT NULL",
    ),
    (
        "ALTER TABLE matches ADD COLUMN runners TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE tournaments ADD COLUMN renewed_at INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE tournaments ADD COLUMN lapsed_at INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE tournaments ADD COLUMN back_at INTEGER NOT NULL DEFAULT 0",
    ),
    (
        "ALTER TABLE host ADD COLUMN request_key BLOB",
        "CREATE TABLE retired_keys (host_key BLOB PRIMARY KEY)",
        "ALTER TABLE matches ADD COLUMN private INTEGER NOT NULL DEFAULT FALSE",
        "ALTER TABLE matches ADD COLUMN held INTEGER NOT NULL DEFAULT FALSE",
        "ALTER TABLE matches ADD COLUMN removed TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE tournaments ADD COLUMN held INTEGER NOT NULL DEFAULT FALSE",
    ),
)


def connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=10)
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA fullfsync = ON")  # On macOS a plain fsync does not reach the disk.
    return db


@contextmanager
def failing_as(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise CannotOpen(f"{what}: {getattr(error, 'strerror', error)}.") from None


@contextmanager
def owned(path: Path) -> Iterator[sqlite3.Connection]:
    """Creates, locks and migrates the file. Another program's or a later release's is left untouched."""
    with failing_as(f"Cannot open the database {path}"):
        if not path.exists():
            # The file holds keys and seeds. SQLite gives its side files the same mode.
            path.touch(mode=0o600)
        with closing(connect(path)) as db:
            _version(db, path)
        with _locked(path), closing(connect(path)) as db:
            if (version := _version(db, path)) < len(MIGRATIONS):
                path.chmod(0o600)
                db.execute("BEGIN IMMEDIATE")
                migrate(db, version)
                if not version:
                    new = Secrets.new()
                    insert = "INSERT INTO host (host_key, token_key) VALUES (?, ?)"
                    db.execute(insert, (new.host_key, new.token_key))
                db.execute("COMMIT")
            # This is set on every start, because a restored backup is not in WAL mode.
            db.execute("PRAGMA journal_mode = WAL")
            yield db


@contextmanager
def existing(path: Path) -> Iterator[sqlite3.Connection]:
    """Opens a file for reading, without the lock, so a server may be using it."""
    missing = CannotOpen(f"There is no database {path}. `gnomes serve` makes one, with its keys.")
    if not path.exists():
        raise missing
    with failing_as(f"Cannot read the database {path}"):
        db = connect(path)
    with closing(db):
        with failing_as(f"Cannot read the database {path}"):
            if not _version(db, path):
                raise missing
        yield db


def read_secrets(path: Path) -> Secrets:
    """Reads the keys of a file that a server may be using. It creates and changes nothing."""
    with existing(path) as db:
        return secrets_in(db)


def secrets_in(db: sqlite3.Connection) -> Secrets:
    with failing_as("Cannot read the database's keys"):
        return Secrets(*db.execute("SELECT host_key, token_key FROM host").fetchone())


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Migrates the schema from `version` to the newest. Call this in a transaction."""
    for migration in MIGRATIONS[version:]:
        for statement in migration:
            db.execute(statement)
    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _locked(path: Path) -> AbstractContextManager[object]:
    try:
        return filelock.FileLock(f"{path.resolve()}.lock", blocking=False, thread_local=False).acquire()
    except filelock.Timeout:
        raise InUse(f"Another server is using {path}. A SQLite file has one server.") from None


def _version(db: sqlite3.Connection, path: Path) -> int:
    # All three are read in one statement, because another server may be creating the file right now.
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != _APPLICATION_ID and (version or tables):
        raise CannotOpen(f"{path} is another program's database.")
    check_version(str(path), version, len(MIGRATIONS))
    return int(version)
