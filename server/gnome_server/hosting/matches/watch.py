"""Follows a match, and yields every entry once and in order, however far behind the watcher is."""

from collections.abc import AsyncGenerator, Sequence

from gnome_core.engine.position import Position, first_position
from gnome_core.log.records import AnyEntry
from gnome_core.refusal import malformed
from gnome_core.values import Seat, Value
from gnome_server.errors import shutting_down
from gnome_server.hosting.matches.cache import MatchCache
from gnome_server.hosting.matches.cached_match import CachedMatch, MatchStep
from gnome_server.hosting.matches.commands import Commands
from gnome_server.hosting.matches.outages import OutageMonitor
from gnome_server.store.interface import StoreUnavailable

_MAX_HELD_ENTRIES = 64
_MAX_SLEPT_ENTRIES = 6
"""A watcher is woken after this many entries, whoever they are for, so that it finds them still in memory."""


class Watched(Value):
    entries: Sequence[AnyEntry]
    """This is empty when a stream opens with no backlog, and so has only the current position to send."""
    position: Position
    current: bool
    """Whether this is the newest position, whose prompt is still open."""
    far_behind: bool = False
    """Whether the position is too old to be in memory, and was replayed from the store."""


class _Watcher:
    """Holds back the entries that a watcher need not be told of yet."""

    def __init__(self, newest: Position, after: int, prompts_for: Seat | None) -> None:
        self.seen = newest if after == newest.seq else first_position(newest.terms)
        self._after = after
        self._seat = prompts_for
        self._held: list[AnyEntry] = []
        self._had_conceded: bool | None = None
        """This is None until the watcher has been told of a current position."""

    def should_wake(self, newest: Position) -> bool:
        return self._is_concerned(newest) or newest.seq >= self.seen.seq + _MAX_SLEPT_ENTRIES

    def take(self, step: MatchStep, match: CachedMatch) -> Watched | None:
        """Takes the next step, and returns what the watcher must be told now, if anything."""
        self.seen = seen = step.position
        if seen.seq <= self._after:
            return None
        self._held.append(step.entry)
        current = seen.seq == match.position.seq
        if (
            self._seat is None
            or len(self._held) >= _MAX_HELD_ENTRIES
            or (current and self._is_concerned(seen))
        ):
            return self.tell(current, far_behind=seen.seq < match.recent[0].entry.seq)
        return None

    def tell(self, current: bool, far_behind: bool = False) -> Watched:
        if current:
            self._had_conceded = self._seat in self.seen.conceded
        entries, self._held = self._held, []
        return Watched(entries, self.seen, current, far_behind)

    def _is_concerned(self, position: Position) -> bool:
        seat, question = self._seat, position.question
        if seat is None or (question and question.seat == seat):
            return True
        return position.over or (seat in position.conceded) != self._had_conceded


async def watch(
    cache: MatchCache,
    commands: Commands,
    outages: OutageMonitor,
    match_id: str,
    after: int,
    prompts_for: Seat | None,
) -> AsyncGenerator[Watched | None, None]:
    """Yields None when a heartbeat is due. It ends without an error only when the match is over.

    Entries come one at a time. With `prompts_for`, they are held until the watcher has caught up, that seat
    is prompted or concedes, or the match is over.
    """
    with cache.pinned(match_id) as match:
        newest = await commands.read(match_id)
        if after > newest.seq:
            raise malformed(f"after_seq is {after}, but the match has only {newest.seq} entries.")
        watcher = _Watcher(newest, after, prompts_for)
        if after == newest.seq:
            yield watcher.tell(current=True)
        while not watcher.seen.over:
            if cache.closed:
                raise shutting_down()
            if outages.isolated:
                raise StoreUnavailable("this server cannot see what the others commit")
            if watcher.seen.seq == match.position.seq:
                await match.wait_until(watcher.should_wake)
                if match_id in cache.unreadable:  # Another server has logged something unknown here.
                    await commands.read(match_id)
                if watcher.seen.seq == match.position.seq:
                    yield None
            elif (index := max(watcher.seen.seq, after) + 1 - match.recent[0].entry.seq) >= 0:
                for step in list(match.recent)[index:]:
                    if watched := watcher.take(step, match):
                        yield watched
            else:
                async for step in match.steps_after(watcher.seen):
                    if (
                        step.entry.seq > match.position.seq
                    ):  # It was only just committed, and will reach `recent`.
                        break
                    if watched := watcher.take(step, match):
                        yield watched
