"""A match played on a server."""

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
from gnome_cli.play.table import Asked, Waiting
from gnome_client import CallFailed, Client, Ticket
from gnome_client.transport import OVER
from gnome_core import Refusal, find_game
from gnome_core.text.phrases import listed, printable
from gnome_core.values import Seat, Value, Viewer
from gnome_server.wire.games import wire_for

T = TypeVar("T")

_REFUSED = (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.FAILED_PRECONDITION, grpc.StatusCode.ABORTED)


class SavedSeats(Value):
    server: str
    match_id: str
    tickets: tuple[Ticket, ...]


class RemoteTable:
    def __init__(self, client: Client, saved: SavedSeats, resumed: bool = False) -> None:
        self._client = client
        self._saved = saved
        self._seats = {ticket.seat: client.rejoin(ticket) for ticket in saved.tickets}
        self.people = tuple(self._seats)
        self.receipt_files: Sequence[Path] = [
            each.receipt_file for each in self._seats.values() if each.receipt_file
        ]
        self._lead = self.people[0] if self.people else None
        found = client.get_match(saved.match_id, self._token(self._lead))
        header = json.loads(found.header)
        self.game = find_game(header["game"], header["rules"])
        self._now: Snapshot = found.snapshot
        self._feeds = {
            viewer: _Feed(client, saved.match_id, self._token(viewer), self._now.seq if resumed else 0)
            for viewer in (*self.people, None)
        }

    @property
    def names(self) -> Sequence[str]:
        return [printable(player.name) for player in self._now.players]

    def standing(self) -> Asked | Waiting | None:
        now = self._now = self._snapshot(self._lead)
        if now.status in OVER:
            return None
        if now.status == match_pb2.STATUS_PAUSED:
            return Waiting("Waiting for the host to resume the match.")
        if absent := [f"seat {seat}" for seat, player in enumerate(now.players) if not player.joined]:
            return Waiting(f"Waiting for {listed(absent)} to join.")
        seat = now.prompt.seat
        if seat not in self._seats:
            return Waiting(f"Waiting for {self.names[seat]}.")
        theirs = now if seat == self._lead else self._snapshot(seat)
        if not theirs.prompt.choices:  # A time-out or a pause came between the two calls.
            return Waiting()
        self._now = theirs
        left = (theirs.prompt.deadline - theirs.clocks.server_time) // 1000
        return Asked(
            seat, wire_for(self.game).bot_input(theirs), left if theirs.prompt.HasField("deadline") else None
        )

    def wait(self) -> None:
        self._feeds[self._lead].read_to(self._now.seq + 1)

    def news(self, viewer: Viewer) -> Sequence[str]:
        feed = self._feeds[viewer]
        feed.read_to(self._now.seq)
        news, feed.untold = feed.untold, []
        return news

    def view(self, viewer: Viewer) -> Value:
        view: Value = wire_for(self.game).view.unpack(self._snapshot(viewer).view)
        return view

    def submit(self, seat: Seat, text: str) -> None:
        # The prompt's id keeps a move that is sent twice from being played twice.
        _persistently(lambda: self._seats[seat].submit(self._now.prompt, text))

    def resign(self, seat: Seat) -> None:
        _persistently(self._seats[seat].resign)

    def saved(self) -> bytes:
        if self._now.status in OVER:
            return _persistently(lambda: self._client.export_log(self._saved.match_id))
        return msgspec.json.encode(self._saved) + b"\n"

    def _token(self, viewer: Viewer) -> str:
        return "" if viewer is None else self._seats[viewer].ticket.token

    def _snapshot(self, viewer: Viewer) -> Snapshot:
        return _persistently(
            lambda: self._client.get_match(self._saved.match_id, self._token(viewer))
        ).snapshot


class _Feed:
    """One viewer's stream, read only as far as it is needed."""

    def __init__(self, client: Client, match_id: str, token: str, after: int) -> None:
        self.untold: list[str] = []
        self._seq = after
        self._watch = partial(client.watch, match_id, token)
        self._updates: Iterator[Update] | None = None

    def read_to(self, seq: int) -> None:
        while self._seq < seq:
            update = _persistently(self._next)
            self._seq = update.seq
            self.untold += [printable(event.text) for event in update.events]

    def _next(self) -> Update:
        updates, self._updates = self._updates or self._watch(after_seq=self._seq), None
        update = next(updates)
        self._updates = updates  # Only a stream that did not fail can be read again.
        return update


def _persistently(call: Callable[[], T]) -> T:
    """Waits for the server for as long as the player cares to, and words its refusals as the library's."""
    away = False
    while True:
        try:
            result = call()
        except CallFailed as failure:
            if failure.status in _REFUSED:
                message = failure.message.removesuffix(f" ({failure.rule})")
                raise Refusal(failure.code, failure.rule, message, failure.details) from None
            if not failure.may_pass:
                raise
            if not away:
                print("Reconnecting… Ctrl-C leaves, and keeps your seat.", flush=True)
            away = True
            time.sleep(0.2)
        else:
            if away:
                print("Connected.", flush=True)
            return result
