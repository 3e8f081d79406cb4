"""Filters an entry for a viewer. Every event that leaves an unfinished match passes through here."""

from gnome_core.engine.position import Position
from gnome_core.log import lifecycle
from gnome_core.log.lifecycle import SHARED_EVENTS
from gnome_core.log.records import AnyEntry
from gnome_core.values import Event, Viewer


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
