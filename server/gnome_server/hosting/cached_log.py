"""The in-memory copy of a stored log, which matches and tournaments share.

The copy is never ahead of the store: an entry reaches memory and watchers only once it is durable. The copy
can be stale, after a failed commit or another server's commit. That is safe, because the store accepts each
`seq` only once, so a write decided on a stale copy conflicts and is decided again.
"""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Generic, NamedTuple, Protocol, TypeVar

import msgspec

from gnome_core.log.canonical import canon
from gnome_core.refusal import Code, Refusal
from gnome_server.errors import log
from gnome_server.hosting import retries
from gnome_server.hosting.damage import Chain, DamagedLog, HeldLog, no_salt
from gnome_server.hosting.damage import UnreadableLog as UnreadableLog
from gnome_server.hosting.workers.slices import SLICE_SECONDS, Slices
from gnome_server.store.interface import Conflict, EntryRow, Projection, RequestKey, Store

PAGE_SIZE = 200
_MAX_RECENT_STEPS = 12


class Numbered(Protocol):
    @property
    def seq(self) -> int: ...


E = TypeVar("E", bound=Numbered)
P = TypeVar("P", bound="Hashed")
T = TypeVar("T")
E_co = TypeVar("E_co", covariant=True)
P_co = TypeVar("P_co", covariant=True)


class LogStep(Protocol[E_co, P_co]):
    """An entry, and the position after it."""

    @property
    def entry(self) -> E_co: ...

    @property
    def position(self) -> P_co: ...


class Hashed(Numbered, Protocol):
    @property
    def hash(self) -> bytes: ...


class Reducer(NamedTuple, Generic[E, P]):
    """The two pure functions that turn one kind of log into positions."""

    decode: Callable[[P, bytes], E]
    step: Callable[[P, E], LogStep[E, P]]


class UnreadableLogs(set[str]):
    """The ids of the unreadable logs found so far, which background work skips."""

    def report(self, kind: str, log_id: str, refusal: UnreadableLog) -> None:
        """Adds the log, and warns the operator the first time. A held one may be released at any time."""
        if log_id not in self and not isinstance(refusal, HeldLog):
            self.add(log_id)
            log.warning(f"{kind} unreadable", reason=refusal.message, **{kind: log_id})


class CachedLog(ABC, Generic[E, P]):
    """Hold `lock` to call `sync`, `catch_up`, `write` or `commit`. Reading `position` needs no lock."""

    position: P
    """The position after the newest cached entry. It is immutable, and is set once the log is `loaded`."""

    def __init__(
        self, store: Store, log_id: str, reducer: Reducer[E, P], slices: Slices | None = None
    ) -> None:
        """Logs that share `slices` take turns in replaying, so that together they delay nothing else."""
        self.id = log_id
        self.lock = asyncio.Lock()
        self.changed = asyncio.Event()
        """This is set and replaced at each notification, so take it before reading `position`."""
        self.recent: deque[LogStep[E, P]] = deque(maxlen=_MAX_RECENT_STEPS)
        """Watchers that keep up read these. The others read the store, so a stalled one costs no memory."""
        self.stored_bytes = 0
        """The total size of the entries up to `position`."""
        self._store = store
        self._reducer = reducer
        self._slices = slices or Slices()
        self._loaded = False
        self._uncertain = False
        """A read or a commit is under way or has failed, so the store may have more."""
        self._invalidated = False
        """`invalidate` has been called since the last read of the store began."""
        self._following = False

    @abstractmethod
    async def _read_header(self) -> P:
        """Returns the position before the first entry. Raises Refusal if the log is missing or unreadable."""

    def _check_loaded(self) -> None:
        """Raises DamagedLog if what is stored beside the log shows that `position` is not its end."""

    def _salt(self, seq: int) -> bytes:
        return no_salt(seq)

    @property
    def loaded(self) -> bool:
        return self._loaded

    @property
    def stale(self) -> bool:
        """Whether there is a reason to think that the store has more. A shared store may have more anyway."""
        return self._uncertain or self._invalidated or not self._loaded

    @property
    def following(self) -> bool:
        """Whether the newest entry was read from the store after loading, and not committed here."""
        return self._following

    def invalidate(self) -> None:
        """Makes the next `sync` read the store, unless another read begins first.

        Call this before waiting for the lock, so that concurrent readers share one query.
        """
        self._invalidated = True

    def invalidate_if_shared(self) -> None:
        if self._store.shared:
            self.invalidate()

    def invalidate_if_behind(self, seq: int) -> bool:
        """Takes note that the stored log has reached `seq`. Returns whether that calls for a new `sync`."""
        if self._invalidated or (self._loaded and seq <= self.position.seq):
            return False
        self.invalidate()
        return True

    def notify_watchers(self, has_moved: bool = False) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    async def sync(self) -> None:
        """Loads the log, or catches up if the copy is stale."""
        if not self._loaded:
            self.position = await self._read_header()
            await self.catch_up()
            self._check_loaded()
            self._loaded, self._following = True, False
        if self._uncertain or self._invalidated:
            await self.catch_up()

    async def catch_up(self) -> bool:
        """Reads any newer entries from the store, and returns whether there were any."""
        self._uncertain, self._invalidated = True, False
        newest: deque[LogStep[E, P]] = deque(maxlen=_MAX_RECENT_STEPS)
        size = 0
        async for line, step in self._replay(self.position):
            newest.append(step)
            size += len(line)
        self._advance(newest, size, following=True)
        return bool(newest)

    async def write(self, attempt: Callable[[], Awaitable[T]], request: RequestKey | None) -> T | E:
        """Runs `attempt`, which decides on `position` and commits, until it has run on an up-to-date copy.

        This is idempotent: if the request has been logged before, its original entry is returned.
        """
        while True:
            await self.sync()
            try:
                return await attempt()
            except (Refusal, Conflict) as error:
                # A retry is always refused or in conflict, so other requests never pay for this query.
                if request and (line := await retries.original_line(self._store, self.id, request)):
                    self._uncertain = self._store.shared
                    return _decode(self._reducer, self.position, line)
                if isinstance(error, Refusal) and not (self._store.shared and await self.catch_up()):
                    raise

    async def _append(
        self, steps: Sequence[LogStep[E, P]], rows: list[EntryRow], projection: Projection | None = None
    ) -> None:
        """Stores the steps' rows, caches them and notifies watchers. Raises Conflict or StoreUnavailable."""
        self._uncertain = True
        await self._store.append(self.id, rows, projection)
        self._advance(steps, sum(len(row.line) for row in rows), following=False)

    async def steps_after(self, position: P) -> AsyncIterator[LogStep[E, P]]:
        """Replays the stored log from any position. It needs no lock, and does not change the copy."""
        async for _, step in self._replay(position):
            yield step

    async def checked_lines(self, seq: int, hash: bytes) -> AsyncIterator[list[bytes]]:
        """Yields pages of the lines after that entry. Raises DamagedLog if one is changed or missing."""
        chain, known = Chain(self.id, self._salt, seq, hash), self.position.seq
        async for lines in lines_after(self._store, self.id, seq):
            for line in lines:
                chain.add(line)
            yield lines
        chain.check_reached(known)

    async def _replay(self, position: P) -> AsyncIterator[tuple[bytes, LogStep[E, P]]]:
        """The first slice runs at once, because it is usually the only one, and a move may be waiting."""
        is_first = True
        async for page in self.checked_lines(position.seq, position.hash):
            lines = deque(page)
            while lines:
                reduce = partial(self._reduce_slice, position, lines)
                for line, step in reduce() if is_first else await self._slices.run(reduce):
                    position = step.position
                    yield line, step
                is_first = False

    def _reduce_slice(self, position: P, lines: deque[bytes]) -> list[tuple[bytes, LogStep[E, P]]]:
        """Takes lines from the queue for one slice of time."""
        reduced, stop = [], perf_counter() + SLICE_SECONDS
        while lines:
            line = lines.popleft()
            step = self._reducer.step(position, _decode(self._reducer, position, line))
            reduced.append((line, step))
            position = step.position
            if perf_counter() > stop:
                break
        return reduced

    def _advance(self, steps: Sequence[LogStep[E, P]], size: int, following: bool) -> None:
        self._uncertain = False
        if steps:
            self.position, self._following = steps[-1].position, following
            self.stored_bytes += size
            self.recent.extend(steps)
            self.notify_watchers(has_moved=True)


async def lines_after(store: Store, log_id: str, seq: int) -> AsyncIterator[list[bytes]]:
    """Yields a page of lines at a time, so that a long log neither fills memory nor delays other matches."""
    while lines := await store.entries(log_id, seq, PAGE_SIZE):
        yield lines
        if len(lines) < PAGE_SIZE:
            return
        seq += len(lines)


async def all_lines(store: Store, log_id: str) -> list[bytes]:
    return [line async for lines in lines_after(store, log_id, 0) for line in lines]


def entry_rows(
    steps: Sequence[LogStep[Numbered, object]], request: RequestKey | None = None
) -> list[EntryRow]:
    """The request is stored with the first entry only, which is the one that it asked for."""
    return [
        EntryRow(step.entry.seq, canon(step.entry), None if n else request) for n, step in enumerate(steps)
    ]


def read_stored_header(kind: str, read: Callable[[], T]) -> T:
    """Returns what `read` makes of a stored header, and turns any failure into UnreadableLog."""
    try:
        return read()
    except Refusal as refusal:
        raise UnreadableLog(refusal.code, "", f"This server cannot host the {kind}. {refusal}") from None
    except msgspec.ValidationError:
        raise _unknown_record("The stored log's header") from None
    except (msgspec.DecodeError, UnicodeError):
        raise DamagedLog(Code.BAD_LOG, "", f"The {kind}'s stored header is damaged.") from None


def _decode(reducer: Reducer[E, P], position: P, line: bytes) -> E:
    try:
        return reducer.decode(position, line)
    except msgspec.DecodeError:
        raise _unknown_record("An entry in the stored log") from None


def _unknown_record(what: str) -> UnreadableLog:
    """The decoder's own message is withheld, because it may quote a secret."""
    return UnreadableLog(Code.BAD_LOG, "", f"{what} is damaged, or was written by a later release.")
