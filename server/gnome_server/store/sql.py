"""The SQL that SQLite and PostgreSQL share. Both have the same tables and columns."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import msgspec

from gnome_core.engine.position import Status
from gnome_server.store import keys
from gnome_server.store.interface import (
    EntryRow,
    Lease,
    Listing,
    MatchRow,
    Projection,
    RequestKey,
    Secrets,
    TournamentRow,
)

TABLES = ("host", "retired_keys", "kept_token_keys", "outages", "matches", "tournaments", "entries")
INSERT_MATCH = """INSERT INTO matches (
        match_id, game, header, seed, bots, fingerprint, create_time, expire_time, runners, private,
        status, wake_at, progress
    ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
INSERT_TOURNAMENT = """INSERT INTO tournaments (
        tournament_id, header, seed, fingerprint, create_time, held, ended
    ) VALUES (?, ?, ?, ?, ?, ?, ?)"""
LAST_HEARTBEAT = "SELECT coalesce(max(alive_at), 0) FROM host"
ALL_OUTAGES = "SELECT start_at, end_at FROM outages ORDER BY end_at"


LAST_LINE = "(SELECT line FROM entries WHERE entries.match_id = matches.match_id ORDER BY seq DESC LIMIT 1)"
UNFINISHED = "status IN ('joining', 'playing', 'paused')"

Statement = tuple[str, Sequence[object]]
"""A statement and its values."""

_STATUSES = {status.value: status for status in Status}
_ENDINGS = {status.value: status for status in (Status.FINISHED, Status.ABORTED)}


class SqlStore(ABC):
    secrets: Secrets

    @abstractmethod
    async def _read(self, query: str, *values: object) -> list[Any]: ...

    @abstractmethod
    async def _write(self, statement: str, *values: object) -> None: ...

    @abstractmethod
    async def _transact(self, statements: Sequence[Statement]) -> None:
        """Runs all of the statements or none."""

    async def reload_secrets(self) -> None:
        # A rotation always changes one of these two, and the others may be many.
        current = (self.secrets.host_key, self.secrets.token_key)
        if await self._read("SELECT 1 FROM host WHERE host_key <> ? OR token_key <> ?", *current):
            self.secrets = keys.as_secrets(await self._read(keys.ALL))

    async def match(self, match_id: str) -> MatchRow | None:
        query = """SELECT game, header, seed, bots, fingerprint, create_time, expire_time,
            runners, private, status, held, removed FROM matches WHERE match_id = ?"""
        for game, header, seed, bots, *rest in await self._read(query, match_id):
            fingerprint, created, expires, runners, private, status, held, removed = rest
            terms = (game, _blob(header), _blob(seed), _by_seat(bots), fingerprint, created, expires)
            marks = (bool(private), _ENDINGS.get(status), bool(held), removed)
            return MatchRow(match_id, *terms, _by_seat(runners), *marks)
        return None

    async def entries(self, match_id: str, after: int, limit: int) -> list[bytes]:
        query = "SELECT line FROM entries WHERE match_id = ? AND seq > ? ORDER BY seq LIMIT ?"
        return [_blob(line) for (line,) in await self._read(query, match_id, after, limit)]

    async def entry_for(self, match_id: str, key: bytes) -> EntryRow | None:
        query = "SELECT seq, line, fingerprint FROM entries WHERE match_id = ? AND request = ?"
        for seq, line, fingerprint in await self._read(query, match_id, key):
            return EntryRow(seq, line, RequestKey(key, fingerprint))
        return None

    async def listings(
        self, game: str | None, status: Status | None, before: int | None, limit: int
    ) -> list[Listing]:
        conditions: dict[str, Any] = {"private = ?": False, "removed = ?": ""}
        conditions |= {"game = ?": game, "status = ?": status and status.value, "number < ?": before}
        rows = await self._newest(
            "match_id, game, create_time, status, progress FROM matches", conditions, limit
        )
        return [
            Listing(number, match_id, game, create_time, _projection(listed_as, progress))
            for number, match_id, game, create_time, listed_as, progress in rows
        ]

    async def count_unfinished(self) -> int:
        query = f"SELECT count(*) FROM matches WHERE {UNFINISHED}"
        return int((await self._read(query))[0][0])

    async def due(self, by: int, limit: int) -> list[str]:
        query = "SELECT match_id FROM matches WHERE wake_at <= ? ORDER BY wake_at LIMIT ?"
        return [match_id for (match_id,) in await self._read(query, by, limit)]

    async def untimed(self, created_before: int, after: int, limit: int) -> list[tuple[int, str, bytes]]:
        query = f"""SELECT number, match_id, {LAST_LINE} FROM matches
            WHERE status = 'playing' AND wake_at IS NULL AND expire_time IS NOT NULL
            AND create_time < ? AND number > ? ORDER BY number LIMIT ?"""
        return [(n, id, _blob(line)) for n, id, line in await self._read(query, created_before, after, limit)]

    async def abort_unlogged(self, match_id: str) -> None:
        update = f"UPDATE matches SET status = 'aborted', wake_at = NULL WHERE match_id = ? AND {UNFINISHED}"
        await self._write(update, match_id)

    async def remove(self, match_id: str, how: str) -> None:
        update = """UPDATE matches SET removed = ?, header = ?, seed = ?, progress = ?,
            status = '', wake_at = NULL, held = FALSE WHERE match_id = ?"""
        erase = "DELETE FROM entries WHERE match_id = ?"
        await self._transact([(update, (how, b"", b"", b"", match_id)), (erase, (match_id,))])

    async def reveal(self, match_ids: Sequence[str]) -> None:
        if match_ids:
            places = ", ".join("?" * len(match_ids))
            await self._write(f"UPDATE matches SET revealed = TRUE WHERE match_id IN ({places})", *match_ids)

    async def is_revealed(self, match_id: str) -> bool:
        return bool(await self._read("SELECT 1 FROM matches WHERE match_id = ? AND revealed", match_id))

    async def create_tournament(self, tournament: TournamentRow) -> None:
        await self._write(INSERT_TOURNAMENT, *msgspec.structs.astuple(tournament))

    async def tournament(self, tournament_id: str) -> TournamentRow | None:
        query = """SELECT header, seed, fingerprint, create_time, held, ended
            FROM tournaments WHERE tournament_id = ?"""
        for header, seed, fingerprint, create_time, held, ended in await self._read(query, tournament_id):
            terms = (_blob(header), _blob(seed), fingerprint, create_time)
            return TournamentRow(tournament_id, *terms, bool(held), bool(ended))
        return None

    async def tournaments(self, running: bool, before: int | None, limit: int) -> list[tuple[int, str]]:
        conditions: dict[str, Any] = {"ended = ?": False if running else None, "number < ?": before}
        return await self._newest("tournament_id FROM tournaments", conditions, limit)

    async def end_tournament(self, tournament_id: str) -> None:
        await self._write("UPDATE tournaments SET ended = TRUE WHERE tournament_id = ?", tournament_id)

    async def renew_lease(self, tournament_id: str, now: int, max_gap: int, back_at: int) -> None:
        update = """UPDATE tournaments SET
                lapsed_at = CASE WHEN renewed_at > 0 AND renewed_at < ? THEN renewed_at ELSE lapsed_at END,
                back_at = CASE WHEN renewed_at > 0 AND renewed_at < ? THEN ? ELSE back_at END,
                renewed_at = ?
            WHERE tournament_id = ? AND renewed_at < ?"""
        await self._write(update, now - max_gap, now - max_gap, back_at, now, tournament_id, now)

    async def lease(self, tournament_id: str) -> Lease:
        query = "SELECT renewed_at, lapsed_at, back_at FROM tournaments WHERE tournament_id = ?"
        for row in await self._read(query, tournament_id):
            return Lease(*row)
        return Lease()

    async def prune_outages(self, before: int) -> None:
        oldest = "SELECT min(create_time) FROM matches WHERE wake_at IS NOT NULL AND status = 'playing'"
        delete = f"DELETE FROM outages WHERE end_at < ? AND end_at < coalesce(({oldest}), ?)"
        await self._write(delete, before, before)

    async def _newest(self, columns_from: str, conditions: dict[str, Any], limit: int) -> list[Any]:
        """Selects the newest rows that meet the conditions. A condition whose value is None is ignored."""
        given = {condition: value for condition, value in conditions.items() if value is not None}
        where = " AND ".join(given) or "TRUE"
        query = f"SELECT number, {columns_from} WHERE {where} ORDER BY number DESC LIMIT ?"
        return await self._read(query, *given.values(), limit)


def match_columns(match: MatchRow, projection: Projection) -> tuple[object, ...]:
    fixed = (match.match_id, match.game, match.header, match.seed, ",".join(match.bots), match.fingerprint)
    return (
        *fixed,
        match.create_time,
        match.expire_time,
        ",".join(match.runners),
        match.private,
        *projection_columns(projection),
    )


def projection_columns(projection: Projection) -> tuple[str, int | None, bytes]:
    return projection.status.value, projection.wake_at, msgspec.json.encode(projection)


def entry_columns(entry: EntryRow) -> tuple[int, bytes, bytes | None, bytes | None]:
    request = entry.request
    return entry.seq, entry.line, request.key if request else None, request.fingerprint if request else None


def _projection(status: str, progress: bytes) -> Projection:
    """The column has the last word on the status. A damaged row is listed with as much as can be read."""
    try:
        projection = msgspec.json.decode(_blob(progress), type=Projection)
    except (msgspec.DecodeError, UnicodeError):
        projection = Projection(Status.PAUSED, (), None, None)
    return msgspec.structs.replace(projection, status=_STATUSES.get(status, projection.status))


def _blob(column: object) -> bytes:
    """SQLite lets a damaged column have any type."""
    return column if isinstance(column, bytes) else str(column).encode()


def _by_seat(column: str) -> tuple[str, ...]:
    return tuple(column.split(",")) if column else ()
