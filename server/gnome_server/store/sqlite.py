"""The embedded store: one file, and one server."""

import asyncio
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import filelock
import msgspec

from gnome_core.position import Status
from gnome_server.store import (
    CannotOpen,
    EntryRow,
    Listing,
    MatchRow,
    Outage,
    Progress,
    Request,
    StoreAway,
    TournamentRow,
)
from gnome_server.store.group_commit import GroupCommit
from gnome_server.store.sqlite_file import connect, prepare


class SqliteStore:
    shared = False

    def __init__(self, path: Path) -> None:
        """Raises CannotOpen."""
        self.secrets = prepare(path)
        self._lock = filelock.FileLock(f"{path.resolve()}.lock", blocking=False, thread_local=False)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise CannotOpen(f"Another server is using {path}. A SQLite file has one server.") from None
        except OSError as error:
            raise CannotOpen(f"Cannot lock {path}: {error.strerror}.") from None
        self._writer = GroupCommit(connect(path))
        self._reader = connect(path)
        self._reading = ThreadPoolExecutor(1, "sqlite-reader")

    async def create(self, match: MatchRow, entries: Sequence[EntryRow], progress: Progress) -> None:
        fixed = (
            match.match_id,
            match.game,
            match.header,
            match.seed,
            ",".join(match.bots),
            match.fingerprint,
        )

        def work(db: sqlite3.Connection) -> None:
            values = (*fixed, match.create_time, *_columns(progress))
            db.execute("INSERT INTO matches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, FALSE)", values)
            _insert(db, match.match_id, entries)

        await self._writer.write(work)

    async def append(self, match_id: str, entries: Sequence[EntryRow], progress: Progress | None) -> None:
        def work(db: sqlite3.Connection) -> None:
            _insert(db, match_id, entries)
            if progress:
                update = "UPDATE matches SET status = ?, wake_at = ?, progress = ? WHERE match_id = ?"
                db.execute(update, (*_columns(progress), match_id))

        await self._writer.write(work)

    async def match(self, match_id: str) -> MatchRow | None:
        query = "SELECT game, header, seed, bots, fingerprint, create_time FROM matches WHERE match_id = ?"
        for game, header, seed, bots, fingerprint, create_time in await self._read(query, match_id):
            return MatchRow(match_id, game, header, seed, tuple(bots.split(",")), fingerprint, create_time)
        return None

    async def entries(self, match_id: str, after: int, limit: int) -> list[bytes]:
        query = "SELECT line FROM entries WHERE match_id = ? AND seq > ? ORDER BY seq LIMIT ?"
        return [line for (line,) in await self._read(query, match_id, after, limit)]

    async def entry_for(self, match_id: str, key: bytes) -> EntryRow | None:
        query = "SELECT seq, line, fingerprint FROM entries WHERE match_id = ? AND request = ?"
        for seq, line, fingerprint in await self._read(query, match_id, key):
            return EntryRow(seq, line, Request(key, fingerprint))
        return None

    async def listings(
        self, game: str | None, status: Status | None, before: int | None, limit: int
    ) -> list[Listing]:
        tests = {"game = ?": game, "status = ?": status and status.value, "number < ?": before}
        given = {test: value for test, value in tests.items() if value is not None}
        query = f"""SELECT number, match_id, game, create_time, progress FROM matches
            WHERE {" AND ".join(given) or "TRUE"} ORDER BY number DESC LIMIT ?"""
        return [
            Listing(number, match_id, game, create_time, msgspec.json.decode(progress, type=Progress))
            for number, match_id, game, create_time, progress in await self._read(
                query, *given.values(), limit
            )
        ]

    async def due(self, by: int, limit: int) -> list[str]:
        query = "SELECT match_id FROM matches WHERE wake_at <= ? ORDER BY wake_at LIMIT ?"
        return [match_id for (match_id,) in await self._read(query, by, limit)]

    async def reveal(self, match_ids: Sequence[str]) -> None:
        update = "UPDATE matches SET revealed = TRUE WHERE match_id = ?"
        await self._writer.write(lambda db: db.executemany(update, [(each,) for each in match_ids]).close())

    async def is_revealed(self, match_id: str) -> bool:
        return bool(await self._read("SELECT 1 FROM matches WHERE match_id = ? AND revealed", match_id))

    async def create_tournament(self, tournament: TournamentRow) -> None:
        insert = "INSERT INTO tournaments VALUES (NULL, ?, ?, ?, ?, ?, FALSE)"
        await self._writer.write(lambda db: db.execute(insert, msgspec.structs.astuple(tournament)).close())

    async def tournament(self, tournament_id: str) -> TournamentRow | None:
        query = "SELECT header, seed, fingerprint, create_time FROM tournaments WHERE tournament_id = ?"
        return next(
            (TournamentRow(tournament_id, *row) for row in await self._read(query, tournament_id)), None
        )

    async def tournaments(self, running: bool, before: int | None, limit: int) -> list[tuple[int, str]]:
        query = """SELECT number, tournament_id FROM tournaments
            WHERE NOT (? AND ended) AND number < coalesce(?, number + 1) ORDER BY number DESC LIMIT ?"""
        return await self._read(query, running, before, limit)

    async def end_tournament(self, tournament_id: str) -> None:
        update = "UPDATE tournaments SET ended = TRUE WHERE tournament_id = ?"
        await self._writer.write(lambda db: db.execute(update, (tournament_id,)).close())

    async def beat(self, now: int, longest_gap: int) -> list[Outage]:
        def work(db: sqlite3.Connection) -> list[Outage]:
            db.execute(
                "INSERT INTO outages SELECT alive_at, ? FROM host WHERE alive_at < ?",
                (now, now - longest_gap),
            )
            db.execute("UPDATE host SET alive_at = max(coalesce(alive_at, 0), ?)", (now,))
            return [
                Outage(*row) for row in db.execute("SELECT start_at, end_at FROM outages ORDER BY end_at")
            ]

        return await self._writer.write(work)

    async def close(self) -> None:
        self._reading.shutdown()
        self._reader.close()
        await self._writer.close()
        self._lock.release()

    async def _read(self, query: str, *values: object) -> list[Any]:
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._reading, lambda: self._reader.execute(query, values).fetchall()
            )
        except sqlite3.Error as error:
            raise StoreAway(str(error)) from None


def _columns(progress: Progress) -> tuple[str, int | None, str]:
    return progress.status.value, progress.wake_at, msgspec.json.encode(progress).decode()


def _insert(db: sqlite3.Connection, match_id: str, entries: Sequence[EntryRow]) -> None:
    rows = [
        (
            match_id,
            entry.seq,
            entry.line,
            *(msgspec.structs.astuple(entry.request) if entry.request else (None, None)),
        )
        for entry in entries
    ]
    db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", rows)
