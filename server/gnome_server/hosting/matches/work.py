"""Runs a game's code for one match: on the event loop while that is cheap, and otherwise in a worker.

Whatever may go to a worker must be a function of a module, or a `partial` of one, so that it can be pickled.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from gnome_core.caching import CacheBudget, estimated_bytes
from gnome_core.engine.position import Position
from gnome_core.engine.reducer import apply
from gnome_core.engine.referee import Step
from gnome_core.engine.terms import Terms, read_terms
from gnome_core.games import find_game
from gnome_core.log.canonical import codec_for
from gnome_core.log.records import AnyEntry
from gnome_core.values import Viewer
from gnome_server.hosting.cached_log import read_stored_header
from gnome_server.hosting.workers.lane import Lane
from gnome_server.hosting.workers.pool import WorkerPool

T = TypeVar("T")

StepMaker = Callable[[Position, int], list[Step]]
"""A function that takes a position and a time, and returns the steps of one commit or raises Refusal."""

MAX_SMALL_HEADER_BYTES = 16 * 1024
_MAX_FEW_STREAMS = 4
_BYTES_PER_HEADER_BYTE = 20
_MAX_SMALL_STATE_BYTES = 360 * 1024


class MatchWork:
    """Each kind of work has a lane of its own, so a bot that thinks delays nothing else in its match."""

    def __init__(self, pool: WorkerPool) -> None:
        self.slices = pool.slices
        self.large_bytes = 0
        """The memory that the match is thought to take, if it is too large for any work to be cheap, or 0."""
        self.jobs = 0
        """The number of jobs that are in the pool or waiting for it. Each holds a position in memory."""
        self._streams = Counter[Viewer]()
        self._lanes = defaultdict[Hashable, Lane](lambda: Lane(pool))

    def size_by_header(self, header: bytes) -> None:
        """Makes a first estimate of `large_bytes`, before any time is spent on the header."""
        if len(header) > MAX_SMALL_HEADER_BYTES:
            self.large_bytes = _BYTES_PER_HEADER_BYTE * len(header)

    async def read_terms(self, header: bytes, seed: bytes) -> Terms:
        """Call this first. It raises UnreadableLog for a header that this server cannot use."""
        if len(header) <= MAX_SMALL_HEADER_BYTES:
            read = partial(read_terms, header, seed, find_game)
            terms = await self.slices.run(partial(read_stored_header, "match", read))
        else:
            terms = await self._lanes["terms"].in_pool(partial(_portable_terms, header, seed))
            game = find_game(terms.header.game, terms.header.rules)
            terms = replace(terms, game=game, codec=codec_for(game))
        self.sized_for(terms)
        return terms

    def sized_for(self, terms: Terms) -> Self:
        self.size_by_header(terms.header_bytes)
        if not self.large_bytes and (size := estimated_bytes(terms.initial)) > _MAX_SMALL_STATE_BYTES:
            self.large_bytes = size
        return self

    def is_cheap(self, kind: Hashable, request_bytes: int = 0) -> bool:
        return not self.large_bytes and self._lanes[kind].is_cheap(request_bytes)

    @contextmanager
    def streaming(self, viewer: Viewer) -> Iterator[None]:
        self._streams[viewer] += 1
        try:
            yield
        finally:
            self._streams[viewer] -= 1

    def is_crowd(self, viewer: Viewer) -> bool:
        """Returns whether the viewer has so many streams that their updates should not be built at once."""
        return self._streams[viewer] > _MAX_FEW_STREAMS

    def on_loop(self, kind: Hashable, function: Callable[..., T], *arguments: object) -> T:
        return self._lanes[kind].on_loop(function, *arguments)

    async def in_pool(
        self, kind: Hashable, function: Callable[[Position], T], position: Position, request_bytes: int = 0
    ) -> T:
        job = partial(_call, function, _PortablePosition(position))
        self.jobs += 1
        try:
            return await self._lanes[kind].in_pool(job, request_bytes)
        finally:
            self.jobs -= 1

    async def run(
        self, kind: Hashable, function: Callable[[Position], T], position: Position, request_bytes: int = 0
    ) -> T:
        """Runs work that no move waits for. Even if it is cheap, it gives way to moves."""

        def if_still_cheap() -> list[T]:
            """The calls that were ahead of this one may have shown that the work is slow."""
            return [self.on_loop(kind, function, position)] if self.is_cheap(kind) else []

        if self.is_cheap(kind, request_bytes) and (done := await self.slices.run(if_still_cheap)):
            return done[0]
        return await self.in_pool(kind, function, position, request_bytes)

    async def steps(
        self, make_steps: StepMaker, position: Position, at: int, request_bytes: int = 0
    ) -> list[Step]:
        """Decides a command, at once if that is cheap."""
        if self.is_cheap("command", request_bytes):
            return self.on_loop("command", make_steps, position, at)
        steps = []
        for entry in await self.in_pool(
            "command", partial(_entries, make_steps, at), position, request_bytes
        ):
            position = apply(position, entry)
            steps.append(Step(entry, position))
        return steps


class _PortablePosition:
    """Is unpickled as a position. It leaves out what a worker can derive from the header, which is most."""

    def __init__(self, position: Position) -> None:
        self._position = position

    def __reduce__(self) -> tuple[Any, ...]:
        terms, state, unchanged = self._position.terms, self._position.state, []
        if isinstance(state, Struct) and type(state) is type(terms.initial):
            fields = state.__struct_fields__
            unchanged = [name for name in fields if getattr(state, name) is getattr(terms.initial, name)]
            state = replace(state, **dict.fromkeys(unchanged))
        rest = replace(self._position, terms=None, state=state)
        return _restore_position, (terms.header_bytes, terms.seed, rest, unchanged)


def _restore_position(header: bytes, seed: bytes, rest: Position, unchanged: list[str]) -> Position:
    terms, state = _cached_terms(header, seed), rest.state
    if unchanged:
        state = replace(state, **{name: getattr(terms.initial, name) for name in unchanged})
    return replace(rest, terms=terms, state=state)


@CacheBudget(megabytes=8).cache
def _cached_terms(header: bytes, seed: bytes) -> Terms:
    return read_terms(header, seed, find_game)


def _portable_terms(header: bytes, seed: bytes) -> Terms:
    """A game is known by its identity, so each process must use its own."""
    terms = read_stored_header("match", partial(_cached_terms, header, seed))
    return replace(terms, game=None, codec=None)


def _call(function: Callable[[Position], T], position: Any) -> T:
    return function(position)


def _entries(make_steps: StepMaker, at: int, position: Position) -> list[AnyEntry]:
    """The server applies these itself, so that its positions go on sharing whatever has not changed."""
    return [step.entry for step in make_steps(position, at)]
