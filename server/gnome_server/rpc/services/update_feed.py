"""Turns a match's entries into the updates that one viewer of a stream has asked for."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Sequence
from contextlib import AsyncExitStack, aclosing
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
    work = host.work(await host.read_as(opening.match_id, viewer))
    builder = UpdateBuilder(viewer, opening.include_text)
    prompts_for, as_json = viewer if opening.prompts_only else None, opening.json
    async with AsyncExitStack() as stack:
        stack.enter_context(work.streaming(viewer))
        watching = host.watch(opening.match_id, opening.after_seq, prompts_for)
        async for seen in await stack.enter_async_context(aclosing(watching)):
            check_not_rotated()
            if seen is None:
                yield _heartbeat(host)
                continue
            position = seen.position
            now = host.time.now() if seen.current else position.at
            build = partial(
                _response, builder, seen.entries, now, seen.current, host.ending(position), as_json
            )
            urgent = not (seen.far_behind or work.is_crowd(viewer))
            building = viewers.response(work, viewer, build, position, urgent)
            if work.is_cheap(viewer):
                yield await building
                continue
            async with aclosing(_with_heartbeats(host, building)) as responses:
                async for response in responses:
                    yield response


async def _with_heartbeats(host: MatchHost, building: Awaitable[Fields]) -> AsyncGenerator[Fields, None]:
    """A client must not take a long wait for a worker to mean that the server has frozen."""
    task = asyncio.ensure_future(building)
    try:
        while not (await asyncio.wait([task], timeout=host.settings.heartbeat_ms / 2000))[0]:
            yield _heartbeat(host)
        yield task.result()
    finally:
        task.cancel()


def _heartbeat(host: MatchHost) -> Fields:
    return {"heartbeat": {"server_time": host.time.now()}}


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
    update = builder.update(entries, position, now, current)
    if ending:
        update["snapshot"]["ending"] = updates.receipt(ending)
    return {"update": update}
