"""The blocking client."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

import grpc
from google.protobuf.message import Message
from nacl.signing import SigningKey

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import replay_service_pb2 as replay_pb
from gnome_api.v1.game_pb2 import Preview
from gnome_api.v1.match_pb2 import Prompt, Receipt, Snapshot, Update
from gnome_client import streams, transport
from gnome_client.connections import Connections
from gnome_client.errors import CallFailed, ended_early
from gnome_client.prompts import PromptTracker
from gnome_client.seat_base import (
    ChooseMove,
    JoinAttempt,
    Move,
    ReceiptLocation,
    SeatBase,
    invite_as_token,
    receipt_folder,
    validated_text,
)
from gnome_client.ticket import Ticket
from gnome_client.transport import Backoff, Cursor


class Client:
    """A connection to one server.

    Every method raises CallFailed if the server refuses the call, or is unavailable for `patience` seconds.
    """

    def __init__(
        self,
        server: str | grpc.Channel,
        *,
        api_key: str = "",
        credentials: grpc.ChannelCredentials | None = None,
        receipts: ReceiptLocation = True,
        patience: float = 30.0,
    ) -> None:
        """`server` is HOST:PORT, or a channel of your own. Passing `credentials` turns on TLS.

        `receipts` is the folder to save receipts in, True for the default folder, or False to save none.
        """

        def connect(address: str) -> grpc.Channel:
            options = transport.channel_options(address)
            if credentials:
                return grpc.secure_channel(address, credentials, options)
            return grpc.insecure_channel(address, options)

        self._connections = Connections(server, api_key, connect, lambda channel: channel.close())
        self._receipts = receipts
        self._patience = patience

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connections.close()

    def call(self, request: Message, token: str = "") -> Any:
        """Makes any call that has one response. It fills in `request_id`, so its retries are idempotent."""
        request, backoff = transport.with_request_id(request), Backoff(self._patience)
        while True:
            try:
                with self._connections.use() as connection:
                    route, metadata = connection.route(type(request)), connection.metadata(token)
                    return route(request, metadata=metadata, timeout=transport.timeout_for(request))
            except CallFailed as failure:
                time.sleep(backoff.delay_after(failure))

    def stream(self, request: Message, token: str = "") -> Iterator[Any]:
        """Makes any call that has a stream of responses. Unlike `watch`, it fails if the stream breaks."""
        with self._connections.use() as connection:
            call = connection.route(type(request))(request, metadata=connection.metadata(token))
            yield from streams.read(call, transport.has_heartbeats(request))

    def create_match(self, game: str, seats: int = 0, **fields: Any) -> pb.CreateMatchResponse:
        """`fields` are the other fields of CreateMatchRequest, such as `bots`, `clock` and `options`."""
        created: pb.CreateMatchResponse = self.call(pb.CreateMatchRequest(game=game, seats=seats, **fields))
        return created

    def get_match(self, match_id: str, token: str = "") -> pb.GetMatchResponse:
        found: pb.GetMatchResponse = self.call(pb.GetMatchRequest(match_id=match_id), token)
        return found

    def join(self, match_id: str, invite: str, name: str = "", *, sign: bool = True) -> "Seat":
        """Reads the header, then joins with fresh entropy and, if `sign` is set, a key for this seat."""
        folder = receipt_folder(self._receipts)
        key = SigningKey.generate() if sign else None
        attempt = JoinAttempt(
            match_id, self.get_match(match_id, invite_as_token(invite)).header, invite, name, key
        )
        joined = self.call(attempt.request)
        seat = Seat(self, attempt.ticket(joined), folder)
        seat._confirm(attempt.request, joined.receipt)
        return seat

    def rejoin(self, ticket: Ticket) -> "Seat":
        """Takes a seat again from its ticket, without calling the server."""
        return Seat(self, ticket, receipt_folder(self._receipts))

    def watch(
        self, match_id: str, token: str = "", *, after_seq: int = 0, include_text: bool = False
    ) -> Iterator[Update]:
        """Yields each update once and in order, reconnecting as needed, until the match is over."""
        cursor, backoff = Cursor(match_id, after_seq, include_text), Backoff(self._patience)
        while not cursor.over:
            failure = ended_early()
            try:
                for response in self.stream(cursor.request, token):
                    backoff.reset()
                    if response.HasField("update") and cursor.advance(response.update):
                        yield response.update
            except CallFailed as error:
                failure = error
            if not cursor.over:
                time.sleep(backoff.delay_after(failure))

    def export_log(self, match_id: str, token: str = "") -> bytes:
        """Fetches the log of a match that is over. Only a private match needs a token."""
        request, backoff = replay_pb.ExportLogRequest(match_id=match_id), Backoff(self._patience)
        while True:
            try:
                return b"".join(each.chunk for each in self.stream(request, token))
            except CallFailed as failure:
                time.sleep(backoff.delay_after(failure))

    def verify_log(
        self, log: bytes, receipts: Iterable[Receipt] = (), host_key: str = ""
    ) -> replay_pb.VerifyLogResponse:
        """Asks the server for its verdict. If you do not trust the server, use `gnome_core.verify`."""
        request = replay_pb.VerifyLogRequest(log=log, receipts=receipts, host_key=host_key)
        report: replay_pb.VerifyLogResponse = self.call(request)
        return report


class Seat(SeatBase):
    """A seat that has joined. Its receipts are in `receipts`, and in `receipt_file`."""

    def __init__(self, client: Client, ticket: Ticket, folder: Path | None) -> None:
        """Use `Client.join` or `Client.rejoin`."""
        super().__init__(ticket, folder)
        self._client = client

    def snapshot(self) -> Snapshot:
        return self._keep_ending(self._client.get_match(self.ticket.match_id, self.ticket.token).snapshot)

    def watch(self, *, after_seq: int = 0, include_text: bool = False) -> Iterator[Update]:
        for update in self._client.watch(
            self.ticket.match_id, self.ticket.token, after_seq=after_seq, include_text=include_text
        ):
            self._keep_ending(update.snapshot)
            yield update

    def validate(self, move: Move) -> pb.ValidateCommandResponse:
        validation: pb.ValidateCommandResponse = self._call(self._validate_request(move))
        return validation

    def preview(self, move: Move) -> Preview:
        preview: Preview = self._call(self._preview_request(move)).preview
        return preview

    def submit(self, prompt: Prompt, move: Move) -> Receipt:
        """After a failure, calling this again with the same move is an idempotent retry."""
        if self._needs_text(move):
            move = validated_text(self.validate(move))
        request = self._submit_request(prompt, move)
        with self._keeping_late_note(request):
            return self._confirm(request, self._call(request).receipt)

    def resign(self) -> Receipt:
        request = self._resign_request()
        return self._confirm(request, self._call(request).receipt)

    def play(
        self,
        decide: ChooseMove,
        *,
        on_update: Callable[[Update], None] | None = None,
        include_text: bool = False,
    ) -> Snapshot:
        """Answers each of this seat's prompts with `decide(update)`, and returns the last snapshot.

        `on_update` is called with every update, before `decide` is. An illegal move raises CallFailed. A move
        that a time-out or a pause superseded does not, and after a pause `decide` is called again.
        """
        prompts = PromptTracker[Update]()
        for update in self.watch(include_text=include_text):
            if on_update:
                on_update(update)
            prompts.receive(update)
            if asked := prompts.take():
                with prompts.settle():
                    self.submit(asked.snapshot.prompt, decide(asked))
        return prompts.latest.snapshot

    def _call(self, request: Message) -> Any:
        return self._client.call(request, self.ticket.token)
