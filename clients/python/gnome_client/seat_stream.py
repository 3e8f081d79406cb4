"""Follows one seat's match for the asyncio client, through broken streams and on servers old and new."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

import grpc

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.match_pb2 import Receipt, Update
from gnome_client.connections import Connection, Connections
from gnome_client.errors import CallFailed, ended_early, from_refusal
from gnome_client.json_updates import JsonUpdate, from_message
from gnome_client.shared_stream import MAX_COMMAND_BYTES, Lane, SharedStream
from gnome_client.streams import read_async
from gnome_client.ticket import Ticket
from gnome_client.transport import Backoff, Cursor

Received = tuple[Update, JsonUpdate | None]
"""An update, and its JSON if that was asked for. The update may then be no more than an outline."""


class SeatStream:
    def __init__(self, connections: Connections, ticket: Ticket, patience: float) -> None:
        self._connections = connections
        self._ticket = ticket
        self._patience = patience
        self._open: tuple[SharedStream, Lane] | None = None

    async def updates(self, options: pb.OpenSeat) -> AsyncGenerator[Received, None]:
        """Yields each update once and in order, until the match is over."""
        cursor = Cursor(self._ticket.match_id, options.after_seq, options.include_text)
        backoff = Backoff(self._patience)
        while True:
            try:
                with self._connections.use() as connection:
                    async with aclosing(self._follow(connection, cursor.request, options)) as updates:
                        async for received in updates:
                            backoff.reset()
                            if cursor.advance(received[0]):
                                yield received
                            if cursor.over:
                                return
            except CallFailed as failure:
                await asyncio.sleep(backoff.delay_after(failure))

    async def submit(self, request: pb.SubmitCommandRequest) -> Receipt | None:
        """Sends a command on the stream, if `updates` has one open. Returns None if no answer came on it."""
        if not (self._open and self._open[1].is_open) or request.ByteSize() > MAX_COMMAND_BYTES:
            return None
        stream, lane = self._open
        if (response := await stream.send(lane, request)) is None:
            return None
        if not response.status_code:
            return Receipt.FromString(response.receipt.SerializeToString())  # A part would keep the batch.
        if (failure := from_refusal(response.refusal, response.status_code)).may_pass:
            return None
        raise failure

    async def _follow(
        self, connection: Connection, start: pb.WatchMatchRequest, options: pb.OpenSeat
    ) -> AsyncGenerator[Received, None]:
        """It ends without an error only if the seat should be opened again at once."""
        opening = pb.OpenSeat(match_id=start.match_id, token=self._ticket.token)
        opening.MergeFrom(options)
        opening.after_seq = start.after_seq
        try:
            if (stream := connection.shared_stream).is_supported:
                with stream.lane(opening) as lane:
                    self._open = stream, lane
                    while response := await lane.next_update():
                        as_json = JsonUpdate.read(response.update_json) if options.json else None
                        yield as_json.outline() if as_json else response.update, as_json
                return
        except CallFailed as failure:
            if failure.status is not grpc.StatusCode.UNIMPLEMENTED:
                raise
        # A server without PlayMany sends every update, and none as JSON.
        call = connection.route(type(start))(start, metadata=connection.metadata(self._ticket.token))
        async with aclosing(read_async(call, has_heartbeats=True)) as responses:
            async for response in responses:
                if response.HasField("update"):
                    yield response.update, from_message(response.update) if options.json else None
        raise ended_early()
