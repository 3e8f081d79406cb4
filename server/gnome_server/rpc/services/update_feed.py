"""Turns a match's entries into the updates that one viewer of a stream has asked for."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from functools import partial

from gnome_api.v1 import match_service_pb2 as pb
from gnome_core import Receipt
from gnome_core.engine.position import Position
from gnome_core.log.records import AnyEntry
from gnome_core.values import Viewer
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.rpc import viewers
from gnome_server.wire import updates
from gnome_server.wire.json_updates import update_json
from gnome_server.wire.updates import Fields, UpdateBuilder


async def update_feed(host: MatchHost, opening: pb.OpenSeat, viewer: Viewer) -> AsyncGenerator[Fields, None]:
    """Yields the fields of each response, heartbeats included, until the match is over."""
    check_not_rotated = host.tokens.rotation_check()
    await host.read_as(opening.match_id, viewer)
    builder = UpdateBuilder(viewer, opening.include_text)
    prompts_for, as_json = viewer if opening.prompts_only else None, opening.json
    async with aclosing(host.watch(opening.match_id, opening.after_seq, prompts_for)) as watching:
        async for seen in watching:
            check_not_rotated()
            if seen is None:
                yield {"heartbeat": {"server_time": host.time.now()}}
                continue
            position = seen.position
            now = host.time.now() if seen.current else position.at
            build = partial(
                _response, builder, seen.entries, now, seen.current, host.ending(position), as_json
            )
            yield await viewers.response(host, viewer, build, position, urgent=not seen.far_behind)


def _response(
    builder: UpdateBuilder,
    entries: Sequence[AnyEntry],
    now: int,
    current: bool,
    ending: Receipt | None,
    as_json: bool,
    position: Position,
) -> Fields:
    if as_json:
        return {"update_json": update_json(builder, entries, position, now, current, ending)}
    update = builder.update(None, position, now, current)
    update["events"] = [event for entry in entries for event in builder.events(entry, position)]
    if ending:
        update["snapshot"]["ending"] = updates.receipt(ending)
    return {"update": update}
