"""Says what a viewer is shown. Every event and choice that leaves an unfinished match passes through here."""

from collections.abc import Sequence

from gnome_core.engine.position import Position
from gnome_core.log import lifecycle
from gnome_core.log.lifecycle import SHARED_EVENTS
from gnome_core.log.records import AnyEntry
from gnome_core.values import Command, Event, Viewer


def shown_events(position: Position, entry: AnyEntry, viewer: Viewer) -> list[Event]:
    shown: list[Event] = []
    for event in entry.events:
        if isinstance(event, lifecycle.Joined):
            assert isinstance(entry.command, lifecycle.Join)
            shown.append(lifecycle.SeatJoined(int(entry.by), entry.command.name))
        elif type(event) in SHARED_EVENTS:
            shown.append(event)
        elif (seen := position.terms.game.show(event, viewer)) is not None:
            shown.append(seen)
    return shown


def shown_choices(position: Position, viewer: Viewer) -> Sequence[Command]:
    """Choices give away a hand, so only the prompted seat has any. Nobody has any during a pause."""
    question = position.question
    if question is None or question.seat != viewer or position.paused_at is not None:
        return ()
    return (question.default,) if position.owes_default else position.terms.game.choices(position.state)


def shown_banks(position: Position, now: int) -> list[int]:
    """Returns the time that each seat of a timed match has left."""
    assert position.timers
    banks = list(position.timers.banks)
    if question := position.question:
        stopped = now if position.paused_at is None else position.paused_at
        banks[question.seat] = position.timers.left(question.seat, stopped)
    return banks
