"""Writes an update as the line that a program bot reads. It is the library's JSON, and needs no protobuf."""

from collections.abc import Sequence

from msgspec import Raw
from msgspec.json import encode

from gnome_core import Receipt
from gnome_core.caching import CacheBudget
from gnome_core.engine.position import Position
from gnome_core.game import AnyGame
from gnome_core.json_shape import updates
from gnome_core.json_shape.writer import write
from gnome_core.log.records import AnyEntry
from gnome_core.values import Command, Event
from gnome_server.wire.updates import UpdateBuilder, written_events


def update_json(
    builder: UpdateBuilder,
    entries: Sequence[AnyEntry],
    position: Position,
    now: int,
    with_prompt: bool,
    ending: Receipt | None,
) -> str:
    """`position` is the one after the last of the entries."""
    viewer = builder.viewer
    snapshot = updates.snapshot(position, viewer, with_prompt, builder.include_text, now, _choice)
    if ending:
        snapshot["ending"] = write(ending)
    events = written_events(position, entries, viewer, _event)
    update = {"seq": position.seq, "hash": snapshot["hash"], "events": events, "snapshot": snapshot}
    return encode(update).decode()


def _event(position: Position, shown: Event, story: str) -> Raw:
    return Raw(encode(updates.event(position, shown, story)))


@CacheBudget(megabytes=8).cache
def _choice(game: AnyGame, command: Command) -> Raw:
    return Raw(encode(updates.choice(game, command)))
