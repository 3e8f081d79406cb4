"""The asyncio client. Each method does what its namesake in `sync` does."""

import asyncio
import inspect
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Any, Self

import grpc
from google.protobuf.message import Message

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import replay_service_pb2 as replay_pb
from gnome_api.v1.game_pb2 import Preview
from gnome_api.v1.match_pb2 import Prompt, Receipt, Snapshot, Update
from gnome_client import transport
from gnome_client.errors import from_play, from_rpc, unless_overtaken
from gnome_client.seat_base import Application, Keep, Move, SeatBase, receipt_folder, text_of
from gnome_client.ticket import Ticket
from gnome_client.transport import Cursor, Patience, Routes

AsyncDecide = Callable[[Update], Move | Awaitable[Move]]


class AsyncClient:
    def __init__(
        self,
        server: str | grpc.aio.Channel,
        *,
        api_key: str = "",
        credentials: grpc.ChannelCredentials | None = None,
        receipts: Keep = True,
        patience: float = 30.0,
    ) -> None:
        if isinstance(server, str) and credentials:
            server = grpc.aio.secure_channel(server, credentials, transport.CHANNEL_OPTIONS)
        elif isinstance(server, str):
            server = grpc.aio.insecure_channel(server, transport.CHANNEL_OPTIONS)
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
        request, patience = transport.with_request_id(request), Patience(self._patience)
        route, metadata = self._routes.route(type(request)), self._routes.metadata(token)
        while True:
            try:
                return await route(request, metadata=metadata, timeout=transport.attempt_seconds(request))
            except grpc.RpcError as error:
                await asyncio.sleep(patience.wait_after(error))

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
        folder = receipt_folder(self._receipts)
        application = Application(match_id, (await self.get_match(match_id)).header, invite, name, sign)
        joined = await self.call(application.request)
        seat = AsyncSeat(self, application.ticket(joined), folder)
        seat._keep(joined.receipt, **application.notes)
        return seat

    def rejoin(self, ticket: Ticket) -> "AsyncSeat":
        return AsyncSeat(self, ticket, receipt_folder(self._receipts))

    async def watch(
        self, match_id: str, token: str = "", *, after_seq: int = 0, include_text: bool = False
    ) -> AsyncGenerator[Update, None]:
        cursor, patience = Cursor(match_id, after_seq, include_text), Patience(self._patience)
        while not cursor.over:
            failure = None
            try:
                async with aclosing(self._open(cursor.request, token)) as responses:
                    async for response in responses:
                        patience.restore()
                        if response.HasField("update") and cursor.is_news(response.update):
                            yield response.update
            except grpc.RpcError as error:
                failure = error
            if not cursor.over:
                await asyncio.sleep(patience.wait_after(failure))

    async def export_log(self, match_id: str) -> bytes:
        request, patience = replay_pb.ExportLogRequest(match_id=match_id), Patience(self._patience)
        while True:
            try:
                return b"".join([each.chunk async for each in self._open(request, "")])
            except grpc.RpcError as error:
                await asyncio.sleep(patience.wait_after(error))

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
        self._unanswered: pb.SubmitCommandRequest | None = None

    async def snapshot(self) -> Snapshot:
        return (await self._client.get_match(self.ticket.match_id, self.ticket.token)).snapshot

    def watch(self, *, after_seq: int = 0, include_text: bool = False) -> AsyncGenerator[Update, None]:
        return self._client.watch(
            self.ticket.match_id, self.ticket.token, after_seq=after_seq, include_text=include_text
        )

    async def validate(self, move: Move) -> pb.ValidateCommandResponse:
        judged: pb.ValidateCommandResponse = await self._call(self._validation(move))
        return judged

    async def preview(self, move: Move) -> Preview:
        preview: Preview = (await self._call(self._preview(move))).preview
        return preview

    async def submit(self, prompt: Prompt, move: Move) -> Receipt:
        return self._keep((await self._call(await self._request(prompt, move))).receipt)

    async def resign(self) -> Receipt:
        return self._keep((await self._call(self._resignation())).receipt)

    async def play(
        self,
        decide: AsyncDecide,
        *,
        on_update: Callable[[Update], None] | None = None,
        include_text: bool = False,
    ) -> Snapshot:
        """Plays over one Play stream. `decide` may be async."""
        cursor, patience = Cursor(self.ticket.match_id, 0, include_text), Patience(self._client._patience)
        latest = Update()
        while not cursor.over:
            failure = None
            routes = self._client._routes
            call = routes.route(pb.PlayRequest)(metadata=routes.metadata(self.ticket.token))
            try:
                await _send(call, pb.PlayRequest(open=cursor.request))
                async for response in call:
                    patience.restore()
                    if not response.HasField("update"):
                        self._settle(response)
                    elif cursor.is_news(latest := response.update) and on_update:
                        on_update(latest)
                    if not self._unanswered and self._must_answer(latest):
                        asked, latest = latest, Update()
                        await self._answer(call, asked, decide)
            except grpc.RpcError as error:
                failure = error
            finally:
                call.cancel()
            await self._resend()
            if not cursor.over:
                await asyncio.sleep(patience.wait_after(failure))
        return latest.snapshot

    async def _answer(self, call: Any, update: Update, decide: AsyncDecide) -> None:
        decided = decide(update)
        move = await decided if inspect.isawaitable(decided) else decided
        with unless_overtaken():
            self._unanswered = await self._request(update.snapshot.prompt, move)
            await _send(call, pb.PlayRequest(command=self._unanswered))

    def _settle(self, response: pb.PlayResponse) -> None:
        if self._unanswered is None or response.HasField("heartbeat"):
            return
        request, self._unanswered = self._unanswered, None
        with unless_overtaken():
            if response.HasField("refusal"):
                raise from_play(response)
            self._keep(response.receipt)
            self._answered = request.prompt_id

    async def _resend(self) -> None:
        """The stream broke before its answer came. The same request id makes it safe to ask again."""
        if request := self._unanswered:
            self._unanswered = None
            with unless_overtaken():
                self._keep((await self._call(request)).receipt)
                self._answered = request.prompt_id

    async def _request(self, prompt: Prompt, move: Move) -> pb.SubmitCommandRequest:
        return self._command(prompt, text_of(await self.validate(move)) if self._needs_text(move) else move)

    async def _call(self, request: Message) -> Any:
        return await self._client.call(request, self.ticket.token)


async def _send(call: Any, request: pb.PlayRequest) -> None:
    with suppress(asyncio.InvalidStateError, grpc.RpcError):  # The stream has ended, and reading it says why.
        await call.write(request)
