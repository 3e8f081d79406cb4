"""Follows a match, and yields every entry once and in order, however far behind the watcher is."""

from collections.abc import AsyncGenerator, AsyncIterator

from gnome_core.engine.position import Position, first_position
from gnome_core.log.records import AnyEntry
from gnome_core.refusal import malformed
from gnome_core.values import Value
from gnome_server.errors import shutting_down
from gnome_server.hosting.matches.cache import MatchCache
from gnome_server.hosting.matches.cached_match import CachedMatch, MatchStep
from gnome_server.hosting.matches.commands import Commands
from gnome_server.hosting.matches.outages import OutageMonitor
from gnome_server.store.interface import StoreUnavailable


class WatchedStep(Value):
    entry: AnyEntry | None
    """This is None when a stream opens with no backlog, and so has only the current position to send."""
    position: Position
    current: bool
    """Whether this is the newest position, whose prompt is still open."""
    far_behind: bool = False
    """Whether the step is too old to be in memory, and was replayed from the store."""


async def watch(
    cache: MatchCache, commands: Commands, outages: OutageMonitor, match_id: str, after: int
) -> AsyncGenerator[WatchedStep | None, None]:
    """Yields None when a heartbeat is due. It ends without an error only when the match is over."""
    with cache.pinned(match_id) as match:
        newest = await commands.read(match_id)
        if after > newest.seq:
            raise malformed(f"after_seq is {after}, but the match has only {newest.seq} entries.")
        seen = newest if after == newest.seq else first_position(newest.terms)
        if after == newest.seq:
            yield WatchedStep(None, newest, True)
        while not seen.over:
            if cache.closed:
                raise shutting_down()
            if outages.isolated:
                raise StoreUnavailable("this server cannot see what the others commit")
            if seen.seq == match.position.seq:
                await match.changed.wait()
                if match_id in cache.unreadable:  # Another server has logged something unknown here.
                    await commands.read(match_id)
                if seen.seq == match.position.seq:
                    yield None
                continue
            async for step in _next_steps(match, seen, after):
                seen = step.position
                if seen.seq > after:
                    far_behind = seen.seq < match.recent[0].entry.seq
                    yield WatchedStep(step.entry, seen, seen.seq == match.position.seq, far_behind)


async def _next_steps(match: CachedMatch, seen: Position, after: int) -> AsyncIterator[MatchStep]:
    sent = max(seen.seq, after)
    if match.recent[0].entry.seq <= sent + 1:
        for step in [step for step in match.recent if step.entry.seq > sent]:
            yield step
        return
    async for step in match.steps_after(seen):
        if step.entry.seq > match.position.seq:  # It has only just been committed, and will reach `recent`.
            return
        yield step
