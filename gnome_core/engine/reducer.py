"""The reducer for whole matches, which turns a position and an entry into the next position."""

from typing import Any

from msgspec.structs import replace

from gnome_core.engine.position import Position
from gnome_core.log import hashes, lifecycle
from gnome_core.log.lifecycle import SHARED_EVENTS, Join
from gnome_core.log.records import AnyEntry
from gnome_core.text.phrases import printable
from gnome_core.values import Event, Seat, put


def apply(position: Position, entry: AnyEntry) -> Position:
    """The position after an entry that is trusted: the reducer for whole matches."""
    state = position.state
    evolve = position.terms.game.evolve
    for event in entry.events:
        if type(event) not in SHARED_EVENTS:
            state = evolve(state, event)
    return with_entry(position, entry, state, bytes.fromhex(entry.hash))


def with_entry(position: Position, entry: AnyEntry, state: Any, hash: bytes) -> Position:
    """`apply`, for a caller that has already run the entry's events through the game."""
    seq, asked, timers = entry.seq, position.question, position.timers
    at = position.at if entry.at is None else entry.at
    question = position.terms.game.prompt(state)
    after = replace(position, state=state, seq=seq, hash=hash, at=at, question=question)
    if type(entry.command) in _NOT_ANSWERS:
        after = _with_join(after, entry)
    else:
        if timers and asked:
            timers = timers.answered(asked.seat, at)
        after = replace(after, prompt_id=seq, prompt_hash=hash, timers=timers, answers=position.answers + 1)
    for event in entry.events:
        if type(event) in SHARED_EVENTS:
            after = _with_event(after, event)
    return after


def chance_key_with(position: Position, seat: Seat, join: Join) -> bytes:
    """The match's chance key if this is the last join, and otherwise nothing."""
    entropy = [each.entropy for each in put(position.joins, seat, join) if each]
    return hashes.chance_key(position.terms.seed, entropy) if len(entropy) == len(position.joins) else b""


def _with_join(position: Position, entry: AnyEntry) -> Position:
    seat, join = entry.by, entry.command
    if not (isinstance(join, Join) and isinstance(seat, int)):
        return position
    name = printable(join.name.strip()) or position.names[seat]
    joined = replace(position, joins=put(position.joins, seat, join), names=put(position.names, seat, name))
    if not (key := chance_key_with(position, seat, join)):
        return joined
    timers = position.timers and position.timers.started(position.at)
    return replace(joined, chance_key=key, prompt_id=position.seq, prompt_hash=position.hash, timers=timers)


def _with_event(position: Position, event: Event) -> Position:
    match event:
        case lifecycle.Resigned(seat) | lifecycle.Forfeited(seat):
            return replace(position, conceded=(*position.conceded, seat))
        case lifecycle.Paused():
            return replace(position, paused_at=position.at)
        case lifecycle.Resumed() if position.paused_at is not None:
            timers = position.timers and position.timers.resumed(position.at - position.paused_at)
            return replace(position, paused_at=None, timers=timers)
        case lifecycle.Aborted():
            return replace(position, aborted=True, question=None)
        case lifecycle.Ended(outcome):
            return replace(position, outcome=outcome)
    return position


_NOT_ANSWERS = frozenset(
    {Join, lifecycle.Resign, lifecycle.Forfeit, lifecycle.Pause, lifecycle.Resume, lifecycle.Abort}
)
