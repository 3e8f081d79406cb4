"""The backend for a match that is played on a server."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import grpc
import msgspec

from gnome_api.v1 import match_pb2
from gnome_api.v1.match_pb2 import Snapshot, Update
from gnome_cli.errors import UsageError
from gnome_cli.play.backend import Told, Turn, Waiting
from gnome_client import CallFailed, Client, Ticket
from gnome_client.transport import OVER
from gnome_core import Refusal, find_game
from gnome_core.game import AnyGame
from gnome_core.kit import Seat, Value, Viewer
from gnome_core.text.phrases import listed, printable
from gnome_server.wire.games import wire_for

T = TypeVar("T")

_REFUSAL_STATUSES = (
    grpc.StatusCode.INVALID_ARGUMENT,
    grpc.StatusCode.FAILED_PRECONDITION,
    grpc.StatusCode.ABORTED,
)


class SavedSeats(Value):
    """The save file holds this until the match is over. The tickets are secret."""

    server: str
    match_id: str
    tickets: tuple[Ticket, ...]


def game_of(header: bytes) -> AnyGame:
    """Returns the game and revision of a server's match. The terminal needs them to draw its views."""
    fields = json.loads(header)
    try:
        return find_game(fields["game"], fields["rules"])
    except Refusal as refusal:
        raise UsageError(f"To play this match, install the game that the server has. {refusal}") from None


class RemoteBackend:
    def __init__(self, client: Client, saved: SavedSeats, resumed: bool = False) -> None:
        self._client = client
        self._saved = saved
        self._seats = {ticket.seat: client.rejoin(ticket) for ticket in saved.tickets}
        self.people = tuple(self._seats)
        self.receipt_files: Sequence[Path] = [
            each.receipt_file for each in self._seats.values() if each.receipt_file
        ]
        self._first_seat = self.people[0] if self.people else None
        found = client.get_match(saved.match_id, self._token(self._first_seat))
        self.game = game_of(found.header)
        self._latest: Snapshot = found.snapshot
        self._feeds = {
            viewer: _NarrationFeed(
                client, saved.match_id, self._token(viewer), self._latest.seq if resumed else 0
            )
            for viewer in (*self.people, None)
        }

    @property
    def names(self) -> Sequence[str]:
        return [printable(player.name) for player in self._latest.players]

    def poll(self) -> Turn | Waiting | None:
        latest = self._latest = self._snapshot(self._first_seat)
        if latest.status in OVER:
            for other in self.people[1:]:
                self._snapshot(other)  # Each seat keeps the host's signature on the ending.
            return None
        if latest.status == match_pb2.STATUS_PAUSED:
            return Waiting("Waiting for the host to resume the match.")
        if absent := [f"seat {seat}" for seat, player in enumerate(latest.players) if not player.joined]:
            return Waiting(f"Waiting for {listed(absent)} to join.")
        seat = latest.prompt.seat
        if seat not in self._seats:
            return Waiting(f"Waiting for {self.names[seat]}.")
        theirs = latest if seat == self._first_seat else self._snapshot(seat)
        if not theirs.prompt.choices:  # A time-out or a pause came between the two calls.
            return Waiting()
        self._latest = theirs
        seconds_left = None
        if theirs.prompt.HasField("deadline"):
            seconds_left = (theirs.prompt.deadline - theirs.clocks.server_time) // 1000
        return Turn(seat, wire_for(self.game).bot_input(theirs), seconds_left)

    def wait(self) -> None:
        self._feeds[self._first_seat].read_to(self._latest.seq + 1)

    def unread_narration(self, viewer: Viewer) -> Sequence[Told]:
        feed = self._feeds[viewer]
        feed.read_to(self._latest.seq)
        unread, feed.unread = feed.unread, []
        return unread

    def view(self, viewer: Viewer) -> Value:
        view: Value = wire_for(self.game).view.unpack(self._snapshot(viewer).view)
        return view

    def submit(self, seat: Seat, text: str) -> None:
        # The seat sends a retry under its first request id, so a move that was played gets its receipt.
        _with_retries(lambda: self._seats[seat].submit(self._latest.prompt, text))

    def resign(self, seat: Seat) -> None:
        _with_retries(self._seats[seat].resign)

    def saved(self) -> bytes:
        if self._latest.status in OVER:
            return _with_retries(lambda: self._client.export_log(self._saved.match_id))
        return msgspec.json.encode(self._saved) + b"\n"

    def _token(self, viewer: Viewer) -> str:
        return "" if viewer is None else self._seats[viewer].ticket.token

    def _snapshot(self, viewer: Viewer) -> Snapshot:
        if viewer is None:
            return _with_retries(lambda: self._client.get_match(self._saved.match_id)).snapshot
        return _with_retries(self._seats[viewer].snapshot)


class _NarrationFeed:
    """Reads one viewer's stream of updates, only as far as is needed."""

    def __init__(self, client: Client, match_id: str, token: str, after: int) -> None:
        self.unread: list[Told] = []
        self._seq = after
        self._watch = partial(client.watch, match_id, token)
        self._updates: Iterator[Update] | None = None

    def read_to(self, seq: int) -> None:
        while self._seq < seq:
            update = _with_retries(self._next)
            self._seq = update.seq
            self.unread += [Told(event.text, event.story) for event in update.events]

    def _next(self) -> Update:
        updates, self._updates = self._updates or self._watch(after_seq=self._seq), None
        update = next(updates)
        self._updates = updates  # Only a stream that did not fail can be read again.
        return update


def _with_retries(call: Callable[[], T]) -> T:
    """Retries for as long as the server is unavailable, and raises its refusals as the library's Refusal."""
    reconnecting = False
    while True:
        try:
            result = call()
        except CallFailed as failure:
            if failure.status in _REFUSAL_STATUSES:
                message = failure.message.removesuffix(f" ({failure.rule})")
                raise Refusal(failure.code, failure.rule, message, failure.details) from None
            if not failure.may_pass:
                raise
            if not reconnecting:
                print("Reconnecting… Ctrl-C leaves, and keeps your seat.", flush=True)
            reconnecting = True
            time.sleep(0.2)
        else:
            if reconnecting:
                print("Connected.", flush=True)
            return result
