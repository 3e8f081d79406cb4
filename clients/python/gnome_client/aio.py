"""The asyncio client. Each method behaves like the method of the same name in `sync`."""

import asyncio
import inspect
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from contextlib import aclosing
from pathlib import Path
from typing import Any, Self

import grpc
from google.protobuf.message import Message
from nacl.signing import SigningKey

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import replay_service_pb2 as replay_pb
from gnome_api.v1.game_pb2 import Event, Preview
from gnome_api.v1.match_pb2 import Prompt, Receipt, Snapshot, Update
from gnome_client import streams, transport
from gnome_client.connections import Connections
from gnome_client.errors import CallFailed, ended_early
from gnome_client.prompts import PromptTracker
from gnome_client.seat_base import (
    JoinAttempt,
    Move,
    ReceiptLocation,
    SeatBase,
    invite_as_token,
    receipt_folder,
    validated_text,
)
from gnome_client.seat_stream import Received, SeatStream
from gnome_client.ticket import Ticket
from gnome_client.transport import Backoff, Cursor

AsyncChooseMove = Callable[[Update], Move | Awaitable[Move]]


class AsyncClient:
    def __init__(
        self,
        server: str | grpc.aio.Channel,
        *,
        api_key: str = "",
        credentials: grpc.ChannelCredentials | None = None,
        receipts: ReceiptLocation = True,
        patience: float = 30.0,
    ) -> None:
        def connect(address: str) -> grpc.aio.Channel:
            options = transport.channel_options(address)
            if credentials:
                return grpc.aio.secure_channel(address, credentials, options)
            return grpc.aio.insecure_channel(address, options)

        def close(channel: grpc.aio.Channel) -> None:
            self._closing.add(task := asyncio.ensure_future(channel.close(None)))
            task.add_done_callback(self._closing.discard)

        self._connections = Connections(server, api_key, connect, close)
        self._closing: set[asyncio.Future[None]] = set()
        self._receipts = receipts
        self._patience = patience

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._connections.close()
        await asyncio.gather(*self._closing)

    async def call(self, request: Message, token: str = "") -> Any:
        request, backoff = transport.with_request_id(request), Backoff(self._patience)
        while True:
            try:
                with self._connections.use() as connection:
                    route, metadata = connection.route(type(request)), connection.metadata(token)
                    return await route(request, metadata=metadata, timeout=transport.timeout_for(request))
            except CallFailed as failure:
                await asyncio.sleep(backoff.delay_after(failure))

    async def stream(self, request: Message, token: str = "") -> AsyncGenerator[Any, None]:
        with self._connections.use() as connection:
            call = connection.route(type(request))(request, metadata=connection.metadata(token))
            async with aclosing(streams.read_async(call, transport.has_heartbeats(request))) as responses:
                async for response in responses:
                    yield response

    async def create_match(self, game: str, seats: int = 0, **fields: Any) -> pb.CreateMatchResponse:
        created: pb.CreateMatchResponse = await self.call(
            pb.CreateMatchRequest(game=game, seats=seats, **fields)
        )
        return created

    async def get_match(self, match_id: str, token: str = "") -> pb.GetMatchResponse:
        found: pb.GetMatchResponse = await self.call(pb.GetMatchRequest(match_id=match_id), token)
        return found

    async def join(self, match_id: str, invite: str, name: str = "", *, sign: bool = True) -> "AsyncSeat":
        return await self._join(match_id, invite, name, SigningKey.generate() if sign else None)

    async def _join(self, match_id: str, invite: str, name: str, key: SigningKey | None) -> "AsyncSeat":
        folder = receipt_folder(self._receipts)
        attempt = JoinAttempt(
            match_id, (await self.get_match(match_id, invite_as_token(invite))).header, invite, name, key
        )
        joined = await self.call(attempt.request)
        seat = AsyncSeat(self, attempt.ticket(joined), folder)
        seat._confirm(attempt.request, joined.receipt)
        return seat

    def rejoin(self, ticket: Ticket) -> "AsyncSeat":
        return AsyncSeat(self, ticket, receipt_folder(self._receipts))

    async def watch(
        self, match_id: str, token: str = "", *, after_seq: int = 0, include_text: bool = False
    ) -> AsyncGenerator[Update, None]:
        cursor, backoff = Cursor(match_id, after_seq, include_text), Backoff(self._patience)
        while not cursor.over:
            failure = ended_early()
            try:
                async with aclosing(self.stream(cursor.request, token)) as responses:
                    async for response in responses:
                        backoff.reset()
                        if response.HasField("update") and cursor.advance(response.update):
                            yield response.update
            except CallFailed as error:
                failure = error
            if not cursor.over:
                await asyncio.sleep(backoff.delay_after(failure))

    async def export_log(self, match_id: str, token: str = "") -> bytes:
        """Fetches the log of a match that is over. Only a private match needs a token."""
        request, backoff = replay_pb.ExportLogRequest(match_id=match_id), Backoff(self._patience)
        while True:
            try:
                return b"".join([each.chunk async for each in self.stream(request, token)])
            except CallFailed as failure:
                await asyncio.sleep(backoff.delay_after(failure))

    async def verify_log(
        self, log: bytes, receipts: Iterable[Receipt] = (), host_key: str = ""
    ) -> replay_pb.VerifyLogResponse:
        request = replay_pb.VerifyLogRequest(log=log, receipts=receipts, host_key=host_key)
        report: replay_pb.VerifyLogResponse = await self.call(request)
        return report


class AsyncSeat(SeatBase):
    def __init__(self, client: AsyncClient, ticket: Ticket, folder: Path | None) -> None:
        """Use `AsyncClient.join` or `AsyncClient.rejoin`."""
        super().__init__(ticket, folder)
        self._client = client
        self._stream = SeatStream(client._connections, ticket, client._patience)

    async def snapshot(self) -> Snapshot:
        found = await self._client.get_match(self.ticket.match_id, self.ticket.token)
        return self._keep_ending(found.snapshot)

    async def watch(self, *, after_seq: int = 0, include_text: bool = False) -> AsyncGenerator[Update, None]:
        async with aclosing(self._follow(after_seq=after_seq, include_text=include_text)) as updates:
            async for update, _ in updates:
                yield update

    async def validate(self, move: Move) -> pb.ValidateCommandResponse:
        validation: pb.ValidateCommandResponse = await self._call(self._validate_request(move))
        return validation

    async def preview(self, move: Move) -> Preview:
        preview: Preview = (await self._call(self._preview_request(move))).preview
        return preview

    async def submit(self, prompt: Prompt, move: Move) -> Receipt:
        if self._needs_text(move):
            move = validated_text(await self.validate(move))
        request = self._submit_request(prompt, move)
        with self._keeping_late_note(request):
            # If the stream breaks before the receipt comes, sending the request again is idempotent.
            receipt = await self._stream.submit(request) or (await self._call(request)).receipt
            return self._confirm(request, receipt)

    async def resign(self) -> Receipt:
        request = self._resign_request()
        return self._confirm(request, (await self._call(request)).receipt)

    async def play(
        self,
        decide: AsyncChooseMove,
        *,
        on_update: Callable[[Update], None] | None = None,
        include_text: bool = False,
        prompts_only: bool = False,
    ) -> Snapshot:
        """Plays like `Seat.play`, but `decide` may be async, and all the client's seats share one stream.

        With `prompts_only`, which is faster, the server leaves out most updates that do not prompt this seat.
        The update that `decide` is given then has all the events since the last one that it was given.
        """
        prompts = PromptTracker[Update]()
        unseen: list[Event] = []
        async with aclosing(self._follow(include_text=include_text, prompts_only=prompts_only)) as updates:
            async for update, _ in updates:
                if on_update:
                    on_update(update)
                prompts.receive(update)
                if not prompts.take():
                    unseen += update.events if prompts_only else ()
                    continue
                if unseen:
                    events, unseen = [*unseen, *update.events], []
                    update = Update(seq=update.seq, hash=update.hash, events=events, snapshot=update.snapshot)
                with prompts.settle():
                    move = decide(update)
                    await self.submit(
                        update.snapshot.prompt, await move if inspect.isawaitable(move) else move
                    )
        return prompts.latest.snapshot

    async def _follow(self, **options: Any) -> AsyncGenerator[Received, None]:
        """Works like `SeatStream.updates`, and keeps the ending. `options` are fields of OpenSeat."""
        async with aclosing(self._stream.updates(pb.OpenSeat(**options))) as updates:
            async for update, as_json in updates:
                self._keep_ending(update.snapshot)
                yield update, as_json

    async def _forfeit(self, reason: str) -> Receipt:
        """Resigns, with a reason that a tournament counts as a forfeit."""
        request = self._forfeit_request(reason)
        return self._confirm(request, (await self._call(request)).receipt)

    async def _call(self, request: Message) -> Any:
        return await self._client.call(request, self.ticket.token)
