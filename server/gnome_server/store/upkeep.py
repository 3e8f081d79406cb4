"""What an operator's commands do to a database directly. Each is atomic, and safe while servers run."""

from collections.abc import Sequence

from msgspec.structs import astuple

from gnome_server.store import sql
from gnome_server.store.interface import EntryRow, MatchRow, Projection, Secrets, Store, TournamentRow

# A held match is never due, and is listed as paused. One whose status is damaged may be unfinished, so it is
# held too. A removed match has an empty status.
HOLD_UNFINISHED = (
    """UPDATE matches SET held = TRUE, status = 'paused', wake_at = NULL
        WHERE status NOT IN ('finished', 'aborted', '')""",
    "UPDATE tournaments SET held = TRUE WHERE NOT ended",
)
_RELEASE_MATCH = "UPDATE matches SET held = FALSE, status = ?, wake_at = ?, progress = ? WHERE match_id = ?"


class Upkeep(sql.SqlStore, Store):
    async def rotate_host_key(self) -> None:
        await self._transact(
            [
                ("UPDATE host SET host_key = host_key", ()),  # This makes a concurrent rotation wait.
                ("INSERT INTO retired_keys SELECT host_key FROM host", ()),
                ("UPDATE host SET host_key = ?", (Secrets.new().host_key,)),
            ]
        )
        await self.reload_secrets()

    async def rotate_token_key(self, keep_seats: bool) -> None:
        """With `keep_seats`, each unfinished match goes on with the key that made its tokens."""
        spared = f"SELECT match_id FROM matches WHERE {sql.UNFINISHED if keep_seats else 'FALSE'}"
        keep = f"""INSERT INTO kept_token_keys SELECT match_id, token_key FROM ({spared}) AS spared, host
            WHERE TRUE ON CONFLICT DO NOTHING"""
        update = "UPDATE host SET request_key = coalesce(request_key, token_key), token_key = ?"
        await self._transact(
            [
                (f"DELETE FROM kept_token_keys WHERE match_id NOT IN ({spared})", ()),
                (keep, ()),
                (update, (Secrets.new().token_key,)),
            ]
        )
        await self.reload_secrets()

    async def ended(self, created_before: int, after: int, limit: int) -> list[tuple[int, str]]:
        """Returns the number and id of the matches that are over and numbered above `after`, oldest first."""
        query = """SELECT number, match_id FROM matches WHERE status IN ('finished', 'aborted')
            AND create_time < ? AND number > ? ORDER BY number LIMIT ?"""
        return await self._read(query, created_before, after, limit)

    async def held(self) -> tuple[list[str], list[str]]:
        """Returns the ids of the held matches that have not been aborted, and of the held tournaments."""
        matches = await self._read(
            f"SELECT match_id FROM matches WHERE held AND {sql.UNFINISHED} ORDER BY number"
        )
        tournaments = await self._read("SELECT tournament_id FROM tournaments WHERE held ORDER BY number")
        return [id for (id,) in matches], [id for (id,) in tournaments]

    async def release_match(self, match_id: str, entries: Sequence[EntryRow], projection: Projection) -> None:
        release = (_RELEASE_MATCH, (*sql.projection_columns(projection), match_id))
        await self._transact([*_insertions(match_id, entries), release])

    async def release_tournament(self, tournament_id: str) -> None:
        await self._write("UPDATE tournaments SET held = FALSE WHERE tournament_id = ?", tournament_id)

    async def put_match(self, match: MatchRow, entries: Sequence[EntryRow], projection: Projection) -> None:
        """Stores a match that is over. `entries` replace those from the first one's `seq` on.

        A match that already has a row stays as private or as public as it was.
        """
        upsert = f"""{sql.INSERT_MATCH} ON CONFLICT (match_id) DO UPDATE SET
            game = excluded.game, header = excluded.header, seed = excluded.seed, bots = excluded.bots,
            status = excluded.status, wake_at = NULL, progress = excluded.progress,
            held = FALSE, removed = ''"""
        await self._transact(
            [
                (upsert, sql.match_columns(match, projection)),
                ("UPDATE matches SET revealed = TRUE WHERE match_id = ?", (match.match_id,)),
                *_replacements(match.match_id, entries),
            ]
        )

    async def put_tournament(self, row: TournamentRow, entries: Sequence[EntryRow]) -> None:
        """Does for a tournament what `put_match` does for a match."""
        upsert = f"""{sql.INSERT_TOURNAMENT} ON CONFLICT (tournament_id) DO UPDATE SET
            header = excluded.header, seed = excluded.seed, held = excluded.held, ended = excluded.ended"""
        await self._transact([(upsert, astuple(row)), *_replacements(row.tournament_id, entries)])


def _replacements(log_id: str, entries: Sequence[EntryRow]) -> list[sql.Statement]:
    if not entries:
        return []
    erase = ("DELETE FROM entries WHERE match_id = ? AND seq >= ?", (log_id, entries[0].seq))
    return [erase, *_insertions(log_id, entries)]


def _insertions(log_id: str, entries: Sequence[EntryRow]) -> list[sql.Statement]:
    return [("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", (log_id, *sql.entry_columns(e))) for e in entries]
