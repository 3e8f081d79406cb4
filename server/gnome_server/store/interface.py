"""The contract of a store, and its rows. An entry has happened if and only if the store has committed it."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, Self

from gnome_core.engine.position import Status
from gnome_core.values import Outcome, Value

Listener = Callable[[str, int], None]
"""A listener is called with the id of a match or tournament, and the `seq` that its log has reached."""


class Conflict(Exception):
    """The id, the `seq` or the request key is already taken. Nothing was written."""


class StoreUnavailable(Exception):
    """The store failed. A write may or may not have been committed."""


class CannotOpen(Exception):
    """The database cannot be used. The message tells the operator what to do about it."""


class InUse(CannotOpen):
    """Another server has the database open, and it is of a kind that only one may use."""


def check_version(database: str, found: int, known: int) -> None:
    if found > known:
        raise CannotOpen(
            f"{database} has schema version {found}, and this release knows {known}. Use a later release."
        )


class Secrets(Value):
    """A database's keys."""

    host_key: bytes
    token_key: bytes
    request_key: bytes = b""
    """The first token key, once that has been rotated. Ids follow from it, so it never changes."""
    retired_keys: tuple[bytes, ...] = ()
    """Earlier host keys, which still sign the logs that name them."""
    kept_token_keys: tuple[tuple[str, bytes], ...] = ()
    """The id and the earlier token key of each match whose tokens were spared by a rotation."""

    @classmethod
    def new(cls) -> Self:
        return cls(secrets.token_bytes(32), secrets.token_bytes(32))

    def __repr__(self) -> str:
        return "<Secrets>"


class RequestKey(Value):
    """What identifies a request, so that a retry of it is idempotent. See `hosting/retries.py`.

    Both fields are hashes, so the request id itself is never stored.
    """

    key: bytes
    """A hash of the caller and the request id."""
    fingerprint: bytes
    """A hash of the request's contents."""


class MatchRow(Value):
    match_id: str
    game: str
    header: bytes
    seed: bytes
    bots: tuple[str, ...]
    """Each seat's built-in bot, or an empty string for a seat that the host does not play."""
    fingerprint: bytes
    """The fingerprint of the request that created the match."""
    create_time: int
    expire_time: int | None = None
    """When the match is aborted unless it has started.

    It is None for a match that the host created for a tournament, which is exempt from limits.
    """
    runners: tuple[str, ...] = ()
    """For each seat that a program bot plays, the id of the tournament whose bot runner starts the program.

    Other seats have an empty string. For a match outside a tournament, the tuple is empty.
    """
    private: bool = False
    """Whether the match is left out of `listings`, and shown only to those who have a token."""
    ended_as: Status | None = None
    """Whether the match is listed as finished or as aborted. `create` ignores this and what follows."""
    held: bool = False
    """Whether a restore found the match unfinished, and the operator has not released it."""
    removed: str = ""
    """This is "deleted" or "archived" if only the match's id and fingerprint are left."""

    def __repr__(self) -> str:
        return f"<MatchRow {self.match_id}>"


class TournamentRow(Value):
    """A tournament's log is kept like a match's: `append`, `entries` and `entry_for` take its id too."""

    tournament_id: str
    header: bytes
    seed: bytes
    fingerprint: bytes
    create_time: int
    held: bool = False
    """See `MatchRow.held`."""
    ended: bool = False

    def __repr__(self) -> str:
        return f"<TournamentRow {self.tournament_id}>"


class Lease(Value):
    """When a tournament's bot runner was last available. A time is 0 if the thing has never happened."""

    renewed_at: int = 0
    lapsed_at: int = 0
    """The last renewal before the latest lapse."""
    back_at: int = 0
    """When that lapse counts as having ended."""


class Projection(Value):
    """What is stored beside a match's log, so that it can be listed and scheduled without reading the log."""

    status: Status
    names: tuple[str, ...]
    outcome: Outcome | None
    wake_at: int | None
    """When the host must next act by itself: to move a bot, to time a seat out, or to expire the match."""


class EntryRow(Value):
    seq: int
    line: bytes
    request: RequestKey | None


class Listing(Value):
    number: int
    """A number that increases with each match created."""
    match_id: str
    game: str
    create_time: int
    projection: Projection


class Outage(Value):
    """An interval in which no server could accept a move."""

    start: int
    end: int


class Store(Protocol):
    """Every method may raise StoreUnavailable. A write returns only once it is durable."""

    secrets: Secrets
    shared: bool
    """Whether other servers also write to the store, in which case a cached log may be stale at any time."""

    async def reload_secrets(self) -> None:
        """Updates `secrets`, which an operator may have rotated."""

    async def create(self, match: MatchRow, entries: Sequence[EntryRow], projection: Projection) -> None:
        """Stores a match and its first entries atomically. Raises Conflict if the id is taken."""

    async def append(self, match_id: str, entries: Sequence[EntryRow], projection: Projection | None) -> None:
        """Appends entries atomically, or raises Conflict. `projection` is None if it has not changed."""

    def listen(self, listener: Listener) -> None:
        """Notifies one listener of other servers' appends. Any notification may be lost."""

    async def ahead_of(self, known: Mapping[str, int]) -> list[str]:
        """Returns the ids of those matches whose stored log continues past the given `seq`."""

    async def match(self, match_id: str) -> MatchRow | None: ...

    async def entries(self, match_id: str, after: int, limit: int) -> list[bytes]: ...

    async def entry_for(self, match_id: str, key: bytes) -> EntryRow | None:
        """Returns the entry that was logged for the request with this key, if there is one."""

    async def listings(
        self, game: str | None, status: Status | None, before: int | None, limit: int
    ) -> list[Listing]:
        """Returns the matches numbered below `before`, newest first. Private ones are left out."""

    async def count_unfinished(self) -> int:
        """Returns the number of matches that are not over."""

    async def due(self, by: int, limit: int) -> list[str]:
        """Returns the ids of the matches whose `wake_at` is no later than `by`, earliest first."""

    async def untimed(self, created_before: int, after: int, limit: int) -> list[tuple[int, str, bytes]]:
        """Returns the number, id and last entry of callers' matches that are playing and will never be due.

        They are those numbered above `after`, oldest first.
        """

    async def abort_unlogged(self, match_id: str) -> None:
        """Lists an unfinished match as aborted, and leaves its log as it is."""

    async def remove(self, match_id: str, how: str) -> None:
        """Erases all of a match but its id, which stays taken. `how` becomes `MatchRow.removed`."""

    async def reveal(self, match_ids: Sequence[str]) -> None:
        """Records that these matches may be shown, because every match on their shared seed has ended."""

    async def is_revealed(self, match_id: str) -> bool: ...

    async def create_tournament(self, tournament: TournamentRow) -> None:
        """Raises Conflict if the id is taken."""

    async def tournament(self, tournament_id: str) -> TournamentRow | None: ...

    async def tournaments(self, running: bool, before: int | None, limit: int) -> list[tuple[int, str]]:
        """Returns the number and id of the tournaments numbered below `before`, newest first.

        With `running`, those that have ended are left out.
        """

    async def end_tournament(self, tournament_id: str) -> None: ...

    async def renew_lease(self, tournament_id: str, now: int, max_gap: int, back_at: int) -> None:
        """Renews the lease. If the last renewal is over `max_gap` old, it records a lapse until `back_at`."""

    async def lease(self, tournament_id: str) -> Lease: ...

    async def heartbeat(self, now: int, max_gap: int) -> list[Outage]:
        """Records that a server is up, and an outage if none was for over `max_gap`. Returns all outages."""

    async def last_heartbeat(self) -> int:
        """Returns the latest time at which a server was up, or 0."""

    async def prune_outages(self, before: int) -> None:
        """Deletes the outages that ended before that time and before every match with a running clock."""

    async def close(self) -> None: ...
