"""Commands, events, rolls and durations in words, for whoever holds a log and so may know all its secrets."""

from gnome_core.engine.narration import narrate_event
from gnome_core.engine.position import Position
from gnome_core.engine.visibility import shown_events
from gnome_core.log import lifecycle, records
from gnome_core.log.records import Actor, AnyEntry
from gnome_core.text.phrases import listed, printable
from gnome_core.values import Command, Event, Roll, Value, Viewer


def describe_actor(position: Position, by: Actor) -> str:
    """`by` comes from a log, so it need not be a seat at the table."""
    if isinstance(by, str):
        return "the host"
    if 0 <= by < len(position.names) and position.names[by] != f"Seat {by}":
        return f"{position.names[by]} (seat {by})"
    return f"seat {by}"


def describe_command(position: Position, command: Command) -> str:
    """A move in the game's notation, or a shared command's word."""
    if isinstance(command, lifecycle.SharedCommand):
        return type_of(command)
    return printable(position.terms.game.notation(command))


def describe_event(position: Position, entry: AnyEntry, event: Event, viewer: Viewer) -> str:
    """Empty if the viewer is not shown the event. `position` is any from the entry onwards."""
    alone = records.Entry(entry.seq, entry.by, entry.command, (event,))
    return printable(
        " ".join(
            narrate_event(position.terms, position.names, each)
            for each in shown_events(position, alone, viewer)
        )
    )


def rolls_in(value: object) -> tuple[Roll, ...]:
    """Wherever in an event they stand."""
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
    """Exact, since a dispute can turn on one millisecond."""
    whole, part = divmod(abs(ms), 1000)
    return f"{'-' * (ms < 0)}{whole:,}.{part:03}".rstrip("0").rstrip(".") + " s"
