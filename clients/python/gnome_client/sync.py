"""The blocking client."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

import grpc
from google.protobuf.message import Message

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import replay_service_pb2 as replay_pb
from gnome_api.v1.game_pb2 import Preview
from gnome_api.v1.match_pb2 import Prompt, Receipt, Snapshot, Update
from gnome_client import transport
from gnome_client.errors import from_rpc, unless_overtaken
from gnome_client.seat_base import Application, Decide, Keep, Move, SeatBase, receipt_folder, text_of
from gnome_client.ticket import Ticket
from gnome_client.transport import Cursor, Patience, Routes


class Client:
    """Every method raises CallFailed once the server has refused, or been away for `patience` seconds."""

    def __init__(
        self,
        server: str | grpc.Channel,
        *,
        api_key: str = "",
        credentials: grpc.ChannelCredentials | None = None,
        receipts: Keep = True,
        patience: float = 30.0,
    ) -> None:
        """`server` is HOST:PORT, or a channel of your own. `credentials` turn on TLS."""
        if isinstance(server, str) and credentials:
            server = grpc.secure_channel(server, credentials, transport.CHANNEL_OPTIONS)
        elif isinstance(server, str):
            server = grpc.insecure_channel(server, transport.CHANNEL_OPTIONS)
        self._channel = server
        self._routes = Routes(server, api_key)
        self._receipts = receipts
        self._patience = patience

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._channel.close()

    def call(self, request: Message, token: str = "") -> Any:
        """Any call with one response. It fills in `request_id`, and retries."""
        request, patience = transport.with_request_id(request), Patience(self._patience)
        route, metadata = self._routes.route(type(request)), self._routes.metadata(token)
        while True:
            try:
                return route(request, metadata=metadata, timeout=transport.attempt_seconds(request))
            except grpc.RpcError as error:
                time.sleep(patience.wait_after(error))

    def stream(self, request: Message, token: str = "") -> Iterator[Any]:
        """Any call with a stream of responses. It does not resume: `watch` does."""
        try:
            yield from self._open(request, token)
        except grpc.RpcError as error:
            raise from_rpc(error) from None

    def create_match(self, game: str, seats: int = 0, **fields: Any) -> pb.CreateMatchResponse:
        """`fields` are the rest of CreateMatchRequest: `bots`, `clock`, `options`, `scenario` and so on."""
        created: pb.CreateMatchResponse = self.call(pb.CreateMatchRequest(game=game, seats=seats, **fields))
        return created

    def get_match(self, match_id: str, token: str = "") -> pb.GetMatchResponse:
        found: pb.GetMatchResponse = self.call(pb.GetMatchRequest(match_id=match_id), token)
        return found

    def join(self, match_id: str, invite: str, name: str = "", *, sign: bool = True) -> "Seat":
        folder = receipt_folder(self._receipts)
        application = Application(match_id, self.get_match(match_id).header, invite, name, sign)
        joined = self.call(application.request)
        seat = Seat(self, application.ticket(joined), folder)
        seat._keep(joined.receipt, **application.notes)
        return seat

    def rejoin(self, ticket: Ticket) -> "Seat":
        return Seat(self, ticket, receipt_folder(self._receipts))

    def watch(
        self, match_id: str, token: str = "", *, after_seq: int = 0, include_text: bool = False
    ) -> Iterator[Update]:
        """Each update once and in order, across any break. It ends only when the match is over."""
        cursor, patience = Cursor(match_id, after_seq, include_text), Patience(self._patience)
        while not cursor.over:
            failure = None
            try:
                for response in self._open(cursor.request, token):
                    patience.restore()
                    if response.HasField("update") and cursor.is_news(response.update):
                        yield response.update
            except grpc.RpcError as error:
                failure = error
            if not cursor.over:
                time.sleep(patience.wait_after(failure))

    def export_log(self, match_id: str) -> bytes:
        patience = Patience(self._patience)
        while True:
            try:
                return b"".join(
                    each.chunk for each in self._open(replay_pb.ExportLogRequest(match_id=match_id), "")
                )
            except grpc.RpcError as error:
                time.sleep(patience.wait_after(error))

    def verify_log(
        self, log: bytes, receipts: Iterable[Receipt] = (), host_key: str = ""
    ) -> replay_pb.VerifyLogResponse:
        """The server's verdict. To trust nobody, use `gnome_core.verify` or `gnomes verify`."""
        request = replay_pb.VerifyLogRequest(log=log, receipts=receipts, host_key=host_key)
        report: replay_pb.VerifyLogResponse = self.call(request)
        return report

    def _open(self, request: Message, token: str) -> Iterator[Any]:
        call = self._routes.route(type(request))(request, metadata=self._routes.metadata(token))
        try:
            yield from call
        finally:
            call.cancel()


class Seat(SeatBase):
    """A seat that has joined. Its receipts are in `receipts`, and in `receipt_file`."""

    def __init__(self, client: Client, ticket: Ticket, folder: Path | None) -> None:
        """Use `Client.join` or `Client.rejoin`."""
        super().__init__(ticket, folder)
        self._client = client

    def snapshot(self) -> Snapshot:
        return self._client.get_match(self.ticket.match_id, self.ticket.token).snapshot

    def watch(self, *, after_seq: int = 0, include_text: bool = False) -> Iterator[Update]:
        return self._client.watch(
            self.ticket.match_id, self.ticket.token, after_seq=after_seq, include_text=include_text
        )

    def validate(self, move: Move) -> pb.ValidateCommandResponse:
        judged: pb.ValidateCommandResponse = self._call(self._validation(move))
        return judged

    def preview(self, move: Move) -> Preview:
        preview: Preview = self._call(self._preview(move)).preview
        return preview

    def submit(self, prompt: Prompt, move: Move) -> Receipt:
        if self._needs_text(move):
            move = text_of(self.validate(move))
        return self._keep(self._call(self._command(prompt, move)).receipt)

    def resign(self) -> Receipt:
        return self._keep(self._call(self._resignation()).receipt)

    def play(
        self, decide: Decide, *, on_update: Callable[[Update], None] | None = None, include_text: bool = False
    ) -> Snapshot:
        """Answers each of this seat's prompts with `decide(update)`, and returns the last snapshot.

        `on_update` sees every update first.
        """
        for update in self.watch(include_text=include_text):
            if on_update:
                on_update(update)
            if self._must_answer(update):
                with unless_overtaken():
                    self.submit(update.snapshot.prompt, decide(update))
                    self._answered = update.snapshot.prompt.id
        return update.snapshot

    def _call(self, request: Message) -> Any:
        return self._client.call(request, self.ticket.token)
