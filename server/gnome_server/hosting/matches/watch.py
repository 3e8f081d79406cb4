"""Follows a match: every entry once and in order, however far behind the watcher is."""

from collections.abc import AsyncGenerator, AsyncIterator

from gnome_core.engine.position import Position, first_position
from gnome_core.engine.referee import Step
from gnome_core.log.records import AnyEntry
from gnome_core.refusal import malformed
from gnome_core.values import Value
from gnome_server.errors import shutting_down
from gnome_server.hosting.matches.cache import Matches
from gnome_server.hosting.matches.cached_match import LiveMatch, steps_after
from gnome_server.store.interface import Store, StoreUnavailable


class Moment(Value):
    entry: AnyEntry | None
    """None when a stream opens with nothing to catch up on."""
    position: Position
    current: bool
    """Whether it is the newest, so that its prompt is still open."""


async def watch(
    matches: Matches, store: Store, match_id: str, after: int
) -> AsyncGenerator[Moment | None, None]:
    """Ends only when the match is over. None is a heartbeat."""
    with matches.pinned(match_id) as live:
        newest = await matches.read(match_id)
        if after > newest.seq:
            raise malformed(f"after_seq is {after}, but the match has only {newest.seq} entries.")
        seen = newest if after == newest.seq else first_position(newest.terms)
        if after == newest.seq:
            yield Moment(None, newest, True)
        while not seen.over:
            if matches.closing:
                raise shutting_down()
            if matches.pulse.cut_off:
                raise StoreUnavailable("this server cannot tell what the others commit")
            if seen.seq == live.position.seq:
                await live.news.wait()
                if seen.seq == live.position.seq:
                    yield None
                continue
            async for step in _next_steps(live, store, seen, after):
                seen = step.position
                if seen.seq > after:
                    yield Moment(step.entry, seen, seen.seq == live.position.seq)


async def _next_steps(live: LiveMatch, store: Store, seen: Position, after: int) -> AsyncIterator[Step]:
    sent = max(seen.seq, after)
    if live.recent[0].entry.seq <= sent + 1:
        for step in [step for step in live.recent if step.entry.seq > sent]:
            yield step
        return
    async for step in steps_after(store, seen):
        if step.entry.seq > live.position.seq:  # Committed a moment ago. It will come by way of `recent`.
            return
        yield step
