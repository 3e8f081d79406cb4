"""The store is the truth: whatever it has committed happened, and nothing else did."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, Self

from gnome_core.engine.position import Status
from gnome_core.values import Outcome, Value

Hear = Callable[[str, int], None]
"""Takes the id of a match or a tournament, and the `seq` that its log has reached."""


class Conflict(Exception):
    """The match id, the `seq` or the request is taken. Nothing was written."""


class StoreUnavailable(Exception):
    """The store failed. A write may or may not have been committed."""


class CannotOpen(Exception):
    """The message tells the host what to do about it."""


def check_version(database: str, found: int, known: int) -> None:
    if found > known:
        raise CannotOpen(
            f"{database} has schema version {found}, and this release knows {known}. Use a later release."
        )


class Secrets(Value):
    """Made once for each database."""

    host_key: bytes
    token_key: bytes

    @classmethod
    def new(cls) -> Self:
        return cls(secrets.token_bytes(32), secrets.token_bytes(32))

    def __repr__(self) -> str:
        return "<Secrets>"


class Request(Value):
    """What is kept of a request that succeeded. Both are hashes, so the request id itself is never stored."""

    key: bytes
    fingerprint: bytes


class MatchRow(Value):
    match_id: str
    game: str
    header: bytes
    seed: bytes
    bots: tuple[str, ...]
    """By seat, and empty for a seat that the host does not play."""
    fingerprint: bytes
    """Of the request that created it."""
    create_time: int
    expire_time: int | None = None
    """When it is aborted if it has not started. None for the host's own matches, which no limit touches."""
    runners: tuple[str, ...] = ()
    """By seat, the tournament whose runner plays it, if one does. Empty for a match outside a tournament."""

    def __repr__(self) -> str:
        return f"<MatchRow {self.match_id}>"


class TournamentRow(Value):
    """Its log is kept like a match's, with `append`, `entries` and `entry_for` under its own id."""

    tournament_id: str
    header: bytes
    seed: bytes
    fingerprint: bytes
    create_time: int

    def __repr__(self) -> str:
        return f"<TournamentRow {self.tournament_id}>"


class Lease(Value):
    """When a tournament's runner of program bots was there. A time that has never come is 0."""

    renewed_at: int = 0
    lapsed_at: int = 0
    """The last renewal before its latest absence."""
    back_at: int = 0
    """When that absence counts as over."""


class Progress(Value):
    """What can be asked of a match without reading its log."""

    status: Status
    names: tuple[str, ...]
    outcome: Outcome | None
    wake_at: int | None
    """When the host must next act by itself: for a bot, at a deadline, or to expire the match."""


class EntryRow(Value):
    seq: int
    line: bytes
    request: Request | None


class Listing(Value):
    number: int
    """Rises with each match created."""
    match_id: str
    game: str
    create_time: int
    progress: Progress


class Outage(Value):
    """A stretch of time in which no server could take a move."""

    start: int
    end: int


class Store(Protocol):
    """Every method may raise StoreUnavailable. A write returns only once it is durable."""

    secrets: Secrets
    shared: bool
    """Whether other servers write too, so that a cached match is only a hint."""

    async def create(self, match: MatchRow, entries: Sequence[EntryRow], progress: Progress) -> None:
        """All or nothing. Raises Conflict."""

    async def append(self, match_id: str, entries: Sequence[EntryRow], progress: Progress | None) -> None:
        """All or nothing. Raises Conflict. `progress` is None if it has not changed."""

    def listen(self, hear: Hear) -> None:
        """Tells one listener of other servers' appends. It is only a hint: any may be lost."""

    async def ahead_of(self, known: Mapping[str, int]) -> list[str]:
        """Of these matches, those whose log goes on past the given `seq`."""

    async def match(self, match_id: str) -> MatchRow | None: ...

    async def entries(self, match_id: str, after: int, limit: int) -> list[bytes]: ...

    async def entry_for(self, match_id: str, key: bytes) -> EntryRow | None:
        """The entry that the request with this key made."""

    async def listings(
        self, game: str | None, status: Status | None, before: int | None, limit: int
    ) -> list[Listing]:
        """Newest first, among those numbered below `before`."""

    async def count_live(self) -> int:
        """How many matches are not over."""

    async def due(self, by: int, limit: int) -> list[str]:
        """The matches whose `wake_at` has come by then, earliest first."""

    async def reveal(self, match_ids: Sequence[str]) -> None:
        """Notes that every match on these matches' shared seed has ended."""

    async def is_revealed(self, match_id: str) -> bool: ...

    async def create_tournament(self, tournament: TournamentRow) -> None:
        """Raises Conflict."""

    async def tournament(self, tournament_id: str) -> TournamentRow | None: ...

    async def tournaments(self, running: bool, before: int | None, limit: int) -> list[tuple[int, str]]:
        """Numbers and ids, newest first, below `before`. With `running`, only those not yet ended."""

    async def end_tournament(self, tournament_id: str) -> None: ...

    async def renew_lease(self, tournament_id: str, now: int, longest_gap: int, back_at: int) -> None:
        """After a longer gap than that, it notes an absence that lasts until `back_at`."""

    async def lease(self, tournament_id: str) -> Lease: ...

    async def beat(self, now: int, longest_gap: int) -> list[Outage]:
        """Notes that a server is up, and an outage if none was for longer than that. Returns all outages."""

    async def close(self) -> None: ...
