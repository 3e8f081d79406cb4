"""The reducer for whole matches, which turns a position and a trusted entry into the next position.

The unit that is reduced is the entry, not the event. In log format 1, a seat's name, key and entropy are only
in the `join` command, and the type of the command says whether the entry closes the open prompt.
"""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from gnome_core.engine.position import Position
from gnome_core.game import AnyGame
from gnome_core.log import hashes, lifecycle
from gnome_core.log.lifecycle import SHARED_EVENTS, Join
from gnome_core.log.records import AnyEntry
from gnome_core.text.names import shown_name
from gnome_core.values import Event, Seat, put

_LEAVES_THE_PROMPT_OPEN = frozenset(
    {Join, lifecycle.Resign, lifecycle.Forfeit, lifecycle.Pause, lifecycle.Resume, lifecycle.Abort}
)


def apply(position: Position, entry: AnyEntry) -> Position:
    """Returns the position after an entry. It checks nothing, so the entry must be trusted."""
    state = evolve_all(position.terms.game, position.state, entry.events)
    return with_entry(position, entry, state, bytes.fromhex(entry.hash))


def evolve_all(game: AnyGame, state: Any, events: Iterable[Event]) -> Any:
    """Folds the game's own events into its state, and skips the events that all games share."""
    for event in events:
        if type(event) not in SHARED_EVENTS:
            state = game.evolve(state, event)
    return state


def with_entry(position: Position, entry: AnyEntry, state: Any, hash: bytes) -> Position:
    """Does the rest of `apply`, for a caller that has already evolved the game's state."""
    seq, asked, timers = entry.seq, position.question, position.timers
    at = position.at if entry.at is None else entry.at
    # A game with no set-up has a question from the first, which must wait until every seat has joined.
    question = position.terms.game.prompt(state) if position.chance_key else None
    after = replace(position, state=state, seq=seq, hash=hash, at=at, question=question)
    if type(entry.command) in _LEAVES_THE_PROMPT_OPEN:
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
    """Returns the match's chance key if this is the last join, and otherwise no bytes."""
    entropy = [each.entropy for each in put(position.joins, seat, join) if each]
    return hashes.chance_key(position.terms.seed, entropy) if len(entropy) == len(position.joins) else b""


def _with_join(position: Position, entry: AnyEntry) -> Position:
    seat, join = entry.by, entry.command
    if not (isinstance(join, Join) and isinstance(seat, int)):
        return position
    name = shown_name(join.name, position.names[seat], position.names[:seat] + position.names[seat + 1 :])
    joined = replace(position, joins=put(position.joins, seat, join), names=put(position.names, seat, name))
    if not (key := chance_key_with(position, seat, join)):
        return joined
    timers = position.timers and position.timers.started(position.at)
    question = position.terms.game.prompt(position.state)
    opened = replace(joined, question=question, prompt_id=position.seq, prompt_hash=position.hash)
    return replace(opened, chance_key=key, timers=timers)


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
            return replace(position, outcome=outcome, question=None)
    return position
