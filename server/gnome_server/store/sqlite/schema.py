"""Opens a SQLite file, and takes care of its permissions, lock, schema and keys."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

import filelock

from gnome_files import drafted
from gnome_server.store import keys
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
        "CREATE TABLE kept_token_keys (match_id TEXT PRIMARY KEY, token_key BLOB NOT NULL)",
        "ALTER TABLE matches ADD COLUMN private INTEGER NOT NULL DEFAULT FALSE",
        "ALTER TABLE matches ADD COLUMN held INTEGER NOT NULL DEFAULT FALSE",
        "ALTER TABLE matches ADD COLUMN removed TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE tournaments ADD COLUMN held INTEGER NOT NULL DEFAULT FALSE",
    ),
)


def connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=10)
    db.text_factory = lambda text: text.decode(errors="replace")  # One damaged row must not fail a query.
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA secure_delete = ON")  # A deleted match must not stay readable in a free page.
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
        if path.exists():
            with existing(path):
                pass  # A file that is not ours is refused before a lock file is put beside it.
        else:
            path.parent.stat()  # Taking the lock would create a missing folder.
        with _locked(path):
            if not path.exists():
                _create(path)
            with existing(path) as db:
                if (version := _version(db, path)) < len(MIGRATIONS):
                    path.chmod(0o600)
                    db.execute("BEGIN IMMEDIATE")
                    migrate(db, version)
                    db.execute("COMMIT")
                # This is set on every start, because a new file or a restored backup is not in WAL mode.
                db.execute("PRAGMA journal_mode = WAL")
                yield db


@contextmanager
def beside_server(path: Path) -> Iterator[sqlite3.Connection]:
    """Opens a file for writing without keeping its lock, after migrating it if necessary."""
    with existing(path) as db:
        if _version(db, path) < len(MIGRATIONS):
            with owned(path):
                pass
        yield db


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yields the draft of a database that does not exist yet. It appears whole, or not at all."""
    # The file holds keys and seeds. SQLite gives its side files the same mode.
    with drafted(path, private=True, durable=True) as draft:
        yield draft
        # SQLite would replay a removed database's journal into the new one.
        for suffix in ("-wal", "-shm", "-journal"):
            Path(f"{path.resolve()}{suffix}").unlink(missing_ok=True)


@contextmanager
def existing(path: Path) -> Iterator[sqlite3.Connection]:
    """Opens a file for reading, without the lock, so a server may be using it."""
    if not path.exists():
        raise CannotOpen(f"There is no database {path}. `gnomes serve` makes one, with its keys.")
    # A database is created whole, so an empty file has lost its contents, and must not be given new keys.
    empty = CannotOpen(
        f"{path} is empty. If it was a database, restore a backup. To start a new one, remove the file."
    )
    with failing_as(f"Cannot read the database {path}"):
        if not path.stat().st_size:  # Opening it would discard a write-ahead log beside it.
            raise empty
        db = connect(path)
    with closing(db):
        with failing_as(f"Cannot read the database {path}"):
            if not _version(db, path):
                raise empty
        yield db


def read_secrets(path: Path) -> Secrets:
    """Reads the keys of a file that a server may be using. It creates and changes nothing."""
    with existing(path) as db:
        return secrets_in(db)


def secrets_in(db: sqlite3.Connection) -> Secrets:
    with failing_as("Cannot read the database's keys"):
        [(version,)] = db.execute("PRAGMA user_version")
        return keys.as_secrets(db.execute(keys.query(version)).fetchall())


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Migrates the schema from `version` to the newest. Call this in a transaction."""
    for migration in MIGRATIONS[version:]:
        for statement in migration:
            db.execute(statement)
    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _create(path: Path) -> None:
    with new_file(path) as draft, closing(connect(draft)) as db:
        db.execute("BEGIN")
        migrate(db, 0)
        new = Secrets.new()
        db.execute("INSERT INTO host (host_key, token_key) VALUES (?, ?)", (new.host_key, new.token_key))
        db.execute("COMMIT")


def _locked(path: Path) -> AbstractContextManager[object]:
    try:
        return filelock.FileLock(f"{path.resolve()}.lock", blocking=False, thread_local=False).acquire()
    except filelock.Timeout:
        raise InUse(f"Another server is using {path}. A SQLite file has one server.") from None


def _version(db: sqlite3.Connection, path: Path) -> int:
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != _APPLICATION_ID and (version or tables):
        raise CannotOpen(f"{path} is another program's database.")
    check_version(str(path), version, len(MIGRATIONS))
    return int(version)
