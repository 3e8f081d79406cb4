"""The asyncio client. Each method behaves like the method of the same name in `sync`."""

import asyncio
import inspect
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Any, Self

import grpc
from google.protobuf.message import Message
from nacl.signing import SigningKey

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import replay_service_pb2 as replay_pb
from gnome_api.v1.game_pb2 import Preview
from gnome_api.v1.match_pb2 import Prompt, Receipt, Snapshot, Update
from gnome_client import transport
from gnome_client.errors import CallFailed, from_play, from_rpc
from gnome_client.prompts import PromptTracker
from gnome_client.seat_base import (
    JoinAttempt,
    Move,
    ReceiptLocation,
    SeatBase,
    receipt_folder,
    validated_text,
)
from gnome_client.ticket import Ticket
from gnome_client.transport import Backoff, Cursor, Routes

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
        if isinstance(server, str) and credentials:
            server = grpc.aio.secure_channel(server, credentials, transport.channel_options(server))
        elif isinstance(server, str):
            server = grpc.aio.insecure_channel(server, transport.channel_options(server))
        self._channel = server
        self._routes = Routes(server, api_key)
        self._receipts = receipts
        self._patience = patience

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._channel.close(None)

    async def call(self, request: Message, token: str = "") -> Any:
        request, backoff = transport.with_request_id(request), Backoff(self._patience)
        route, metadata = self._routes.route(type(request)), self._routes.metadata(token)
        while True:
            try:
                return await route(request, metadata=metadata, timeout=transport.timeout_for(request))
            except grpc.RpcError as error:
                await asyncio.sleep(backoff.delay_after(error))

    async def stream(self, request: Message, token: str = "") -> AsyncGenerator[Any, None]:
        try:
            async with aclosing(self._open(request, token)) as responses:
                async for response in responses:
                    yield response
        except grpc.RpcError as error:
            raise from_rpc(error) from None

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
        attempt = JoinAttempt(match_id, (await self.get_match(match_id)).header, invite, name, key)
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
            failure = None
            try:
                async with aclosing(self._open(cursor.request, token)) as responses:
                    async for response in responses:
                        backoff.reset()
                        if response.HasField("update") and cursor.advance(response.update):
                            yield response.update
            except grpc.RpcError as error:
                failure = error
            if not cursor.over:
                await asyncio.sleep(backoff.delay_after(failure))

    async def export_log(self, match_id: str) -> bytes:
        request, backoff = replay_pb.ExportLogRequest(match_id=match_id), Backoff(self._patience)
        while True:
            try:
                return b"".join([each.chunk async for each in self._open(request, "")])
            except grpc.RpcError as error:
                await asyncio.sleep(backoff.delay_after(error))

    async def verify_log(
        self, log: bytes, receipts: Iterable[Receipt] = (), host_key: str = ""
    ) -> replay_pb.VerifyLogResponse:
        request = replay_pb.VerifyLogRequest(log=log, receipts=receipts, host_key=host_key)
        report: replay_pb.VerifyLogResponse = await self.call(request)
        return report

    async def _open(self, request: Message, token: str) -> AsyncGenerator[Any, None]:
        call = self._routes.route(type(request))(request, metadata=self._routes.metadata(token))
        try:
            async for response in call:
                yield response
        finally:
            call.cancel()


class AsyncSeat(SeatBase):
    def __init__(self, client: AsyncClient, ticket: Ticket, folder: Path | None) -> None:
        """Use `AsyncClient.join` or `AsyncClient.rejoin`."""
        super().__init__(ticket, folder)
        self._client = client

    async def snapshot(self) -> Snapshot:
        found = await self._client.get_match(self.ticket.match_id, self.ticket.token)
        return self._keep_ending(found.snapshot)

    async def watch(self, *, after_seq: int = 0, include_text: bool = False) -> AsyncGenerator[Update, None]:
        updates = self._client.watch(
            self.ticket.match_id, self.ticket.token, after_seq=after_seq, include_text=include_text
        )
        async with aclosing(updates):
            async for update in updates:
                self._keep_ending(update.snapshot)
                yield update

    async def validate(self, move: Move) -> pb.ValidateCommandResponse:
        validation: pb.ValidateCommandResponse = await self._call(self._validate_request(move))
        return validation

    async def preview(self, move: Move) -> Preview:
        preview: Preview = (await self._call(self._preview_request(move))).preview
        return preview

    async def submit(self, prompt: Prompt, move: Move) -> Receipt:
        return await self._submit(await self._request(prompt, move))

    async def resign(self) -> Receipt:
        request = self._resign_request()
        return self._confirm(request, (await self._call(request)).receipt)

    async def play(
        self,
        decide: AsyncChooseMove,
        *,
        on_update: Callable[[Update], None] | None = None,
        include_text: bool = False,
    ) -> Snapshot:
        """Plays like `Seat.play`, but over one Play stream, which is faster. `decide` may be async."""
        cursor, backoff = Cursor(self.ticket.match_id, 0, include_text), Backoff(self._client._patience)
        prompts, routes = PromptTracker(), self._client._routes
        in_flight: pb.SubmitCommandRequest | None = None
        while not cursor.over:
            failure = None
            call = routes.route(pb.PlayRequest)(metadata=routes.metadata(self.ticket.token))
            try:
                await _send(call, pb.PlayRequest(open=cursor.request))
                async for response in call:
                    backoff.reset()
                    if response.HasField("update"):
                        self._keep_ending(response.update.snapshot)
                        prompts.receive(response.update)
                        if cursor.advance(response.update) and on_update:
                            on_update(response.update)
                    elif in_flight and not response.HasField("heartbeat"):
                        sent, in_flight = in_flight, None
                        with prompts.settle(), self._keeping_late_note(sent):
                            self._confirm(sent, _receipt_of(response))
                    if request := await self._next_answer(prompts, decide):
                        in_flight = request
                        await _send(call, pb.PlayRequest(command=request))
            except grpc.RpcError as error:
                failure = error
            finally:
                call.cancel()
            if in_flight:  # The stream broke before the receipt came. Sending it again is idempotent.
                with prompts.settle():
                    await self._submit(in_flight)
                in_flight = None
            if not cursor.over:
                await asyncio.sleep(backoff.delay_after(failure))
        return prompts.latest.snapshot

    async def _next_answer(
        self, prompts: PromptTracker, decide: AsyncChooseMove
    ) -> pb.SubmitCommandRequest | None:
        """Returns the request to send, or None if there is nothing to answer now."""
        if not (update := prompts.take()):
            return None
        try:
            decided = decide(update)
            move = await decided if inspect.isawaitable(decided) else decided
            return await self._request(update.snapshot.prompt, move)
        except CallFailed as failure:
            prompts.fail(failure)
            return None

    async def _request(self, prompt: Prompt, move: Move) -> pb.SubmitCommandRequest:
        if self._needs_text(move):
            move = validated_text(await self.validate(move))
        return self._submit_request(prompt, move)

    async def _submit(self, request: pb.SubmitCommandRequest) -> Receipt:
        with self._keeping_late_note(request):
            return self._confirm(request, (await self._call(request)).receipt)

    async def _forfeit(self, reason: str) -> Receipt:
        """Resigns, with a reason that a tournament counts as a forfeit."""
        request = self._forfeit_request(reason)
        return self._confirm(request, (await self._call(request)).receipt)

    async def _call(self, request: Message) -> Any:
        return await self._client.call(request, self.ticket.token)


def _receipt_of(response: pb.PlayResponse) -> Receipt:
    if response.HasField("refusal"):
        raise from_play(response)
    return response.receipt


async def _send(call: Any, request: pb.PlayRequest) -> None:
    """Ignores a write to a stream that has ended, because the next read reports why it ended."""
    with suppress(asyncio.InvalidStateError, grpc.RpcError):
        await call.write(request)
