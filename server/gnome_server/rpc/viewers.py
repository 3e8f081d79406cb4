"""Builds what a viewer is sent of a match: on the event loop if that is cheap, or else in a worker."""

from collections.abc import Callable
from functools import partial

from gnome_api.v1 import game_pb2, match_pb2
from gnome_core.engine.position import Position
from gnome_core.values import Viewer
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.matches.work import MatchWork
from gnome_server.wire.updates import Fields, UpdateBuilder

Build = Callable[[Position], Fields]
"""A function that returns the fields of a response."""


async def response(work: MatchWork, viewer: Viewer, build: Build, position: Position, urgent: bool) -> Fields:
    """Each viewer has a lane, so a crowd of spectators does not delay a seat."""
    if not work.is_cheap(viewer):
        return await work.in_pool(viewer, partial(_portable, build), position)
    return work.on_loop(viewer, build, position) if urgent else await work.run(viewer, build, position)


async def snapshot(host: MatchHost, viewer: Viewer, position: Position) -> match_pb2.Snapshot:
    """Returns the match as it is now, with the view as text too."""
    build = partial(_snapshot, UpdateBuilder(viewer, include_text=True), host.time.now())
    fields = await response(host.work(position), viewer, build, position, urgent=True)
    return match_pb2.Snapshot(**fields["update"]["snapshot"])


def _snapshot(builder: UpdateBuilder, now: int, position: Position) -> Fields:
    return {"update": builder.update((), position, now, True)}


def _portable(build: Build, position: Position) -> Fields:
    """Makes the large parts of an update whole messages, which pass quickly between processes."""
    fields = build(position)
    if update := fields.get("update"):
        snapshot = update["snapshot"]
        snapshot["view"] = game_pb2.View(**snapshot["view"])
        snapshot["prompt"] = snapshot["prompt"] and match_pb2.Prompt(**snapshot["prompt"])
    return fields
