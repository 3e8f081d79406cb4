"""Describes actors, commands, events, rolls and durations to someone who holds the whole log."""

from gnome_core.engine.narration import narrate_event
from gnome_core.engine.position import Position
from gnome_core.engine.visibility import shown_events
from gnome_core.log import lifecycle, records
from gnome_core.log.records import Actor, AnyEntry
from gnome_core.text.phrases import listed, printable
from gnome_core.values import Command, Event, Roll, Value, Viewer


def describe_actor(position: Position, by: Actor) -> str:
    """Names a seat or the host. `by` comes from a log, so it may be a seat that the match does not have."""
    if isinstance(by, str):
        return "the host"
    if 0 <= by < len(position.names) and position.names[by] != f"Seat {by}":
        return f"{position.names[by]} (seat {by})"
    return f"seat {by}"


def describe_command(position: Position, command: Command) -> str:
    """Returns a move in the game's notation, or the type of a shared command."""
    if isinstance(command, lifecycle.SharedCommand):
        return type_of(command)
    return printable(position.terms.game.notation(command))


def describe_event(position: Position, entry: AnyEntry, event: Event, viewer: Viewer) -> str:
    """Returns the event's sentence for this viewer, or an empty string if the viewer is not shown it.

    `position` may be any position from the entry onwards.
    """
    single_event = records.Entry(entry.seq, entry.by, entry.command, (event,))
    return printable(
        " ".join(
            narrate_event(position.terms, position.names, each)
            for each in shown_events(position, single_event, viewer)
        )
    )


def rolls_in(value: object) -> tuple[Roll, ...]:
    """Returns every roll inside an event or a tuple of events, at any depth."""
    if isinstance(value, Roll):
        return (value,)
    if isinstance(value, Value):
        value = tuple(getattr(value, name) for name in value.__struct_fields__)
    return tuple(roll for part in value for roll in rolls_in(part)) if isinstance(value, tuple) else ()


def describe_roll(roll: Roll) -> str:
    modifier = f" {roll.modifier:+}" if roll.modifier else ""
    needed = "" if roll.needed is None else f", needing {roll.needed},"
    dice = f"{len(roll.faces)}d{roll.sides}{modifier}{needed}"
    return f"{printable(roll.purpose)}: {dice} shows {listed(roll.faces)}"


def type_of(value: Command | Event) -> str:
    return str(value.__struct_config__.tag)


def describe_duration(ms: int) -> str:
    """Formats a duration in seconds without rounding, since a dispute can turn on one millisecond."""
    sign = "-" if ms < 0 else ""
    seconds, fraction = divmod(abs(ms), 1000)
    return f"{sign}{seconds:,}.{fraction:03}".rstrip("0").rstrip(".") + " s"
