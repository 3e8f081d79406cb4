"""The backend for a match that is played on a server."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import grpc
import msgspec

from gnome_api.v1 import match_pb2
from gnome_api.v1.match_pb2 import Snapshot, Update
from gnome_api.v1.match_service_pb2 import GetMatchRequest, RematchRequest
from gnome_cli.errors import UsageError
from gnome_cli.play.backend import Told, Turn, Waiting
from gnome_cli.play.invite import checked_header
from gnome_cli.play.lineup import chosen_name
from gnome_client import CallFailed, Client, Ticket
from gnome_client.transport import OVER
from gnome_core import Refusal, find_game
from gnome_core.engine.briefing import Term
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
_PRIVATE = Term("Private", "yes", "The match is not listed, and nobody can watch it without a token.")


class SavedSeats(Value):
    """The save file holds this until the match is over. The tickets are secret."""

    server: str
    match_id: str
    tickets: tuple[Ticket, ...]
    spectator_token: str = ""
    """A private match needs this if its creator has no seat in it."""
    against_bots: bool = False
    """Only the creator of a match knows this, since a person can join under a bot's name."""


def game_of(header: bytes) -> AnyGame:
    """Returns the game and revision of a server's match. The terminal needs them to draw its views."""
    fields = json.loads(header)
    try:
        return find_game(fields["game"], fields["rules"])
    except Refusal as refusal:
        raise UsageError(f"To play this match, install the game that the server has. {refusal}") from None


def join(client: Client, match_id: str, invite: str, name: str) -> Ticket:
    # The invite is not used up on a game that cannot be shown.
    game_of(checked_header(client, match_id, invite))
    return client.join(match_id, invite, name).ticket


class RemoteBackend:
    def __init__(self, client: Client, saved: SavedSeats, resumed: bool = False) -> None:
        self._client = client
        self._saved = saved
        self._seats = {ticket.seat: client.rejoin(ticket) for ticket in saved.tickets}
        self.people = tuple(self._seats)
        self.receipt_files: Sequence[Path] = [
            each.receipt_file for each in self._seats.values() if each.receipt_file
        ]
        self.against_bots = saved.against_bots
        self.is_hosted = True
        self.is_log_hidden = False
        self._first_seat = self.people[0] if self.people else None
        self._spectator_token = saved.spectator_token
        found = client.get_match(saved.match_id, self._token(self._first_seat))
        self._spectator_token = found.spectator_token
        if json.loads(found.header)["seed_source"] == "shared":
            # A tournament hides this match from spectators. All the seats here are one entrant's.
            self._spectator_token = self._token(self._first_seat)
        self.game = game_of(found.header)
        self._latest: Snapshot = found.snapshot
        self._feeds: dict[Viewer, _NarrationFeed] = {}
        narrate_after = self._latest.seq if resumed else 0
        for viewer in (*self.people, None):
            # A seat's feed goes back to its last move, to count the time-outs while its player was away.
            last_move = None if viewer is None else _last_receipt_seq(self._seats[viewer].receipt_file)
            after = min(last_move or narrate_after, narrate_after)
            watch = partial(client.watch, saved.match_id, self._token(viewer))
            self._feeds[viewer] = _NarrationFeed(watch, after, narrate_after)

    @property
    def names(self) -> Sequence[str]:
        return [printable(player.name) for player in self._latest.players]

    def terms(self) -> Sequence[Term]:
        request = GetMatchRequest(match_id=self._saved.match_id, include_terms=True)
        found = with_retries(lambda: self._client.call(request, self._spectator_token))
        terms = [Term(each.name, each.value, each.help) for each in found.terms]
        return [*terms, _PRIVATE] if found.private else terms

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
        return Turn(seat, theirs.prompt.kind, wire_for(self.game).bot_input(theirs), seconds_left)

    def wait(self) -> None:
        self._feeds[self._first_seat].read_to(self._latest.seq + 1)

    def unread_narration(self, viewer: Viewer) -> Sequence[Told]:
        feed = self._feeds[viewer]
        feed.read_to(self._latest.seq)
        unread, feed.unread = feed.unread, []
        return unread

    def missed_moves(self, seat: Seat) -> int:
        feed = self._feeds[seat]
        feed.read_to(self._latest.seq)
        return feed.missed_moves.pop(seat, 0)

    def view(self, viewer: Viewer) -> Value:
        view: Value = wire_for(self.game).view.unpack(self._snapshot(viewer).view)
        return view

    def submit(self, seat: Seat, text: str) -> None:
        # The seat sends a retry under its first request id, so a move that was played gets its receipt.
        with_retries(lambda: self._seats[seat].submit(self._latest.prompt, text))

    def resign(self, seat: Seat) -> None:
        with_retries(self._seats[seat].resign)

    def rematch(self) -> "RemoteBackend":
        request, tickets = RematchRequest(match_id=self._saved.match_id), []
        for seat in self.people:
            offer = with_retries(partial(self._client.call, request, self._token(seat)))
            name = chosen_name(self.names[seat], seat)
            tickets.append(join(self._client, offer.match_id, offer.invite, name))
        saved = msgspec.structs.replace(self._saved, match_id=tickets[0].match_id, tickets=tuple(tickets))
        return RemoteBackend(self._client, saved)

    def saved(self) -> bytes:
        if self._latest.status in OVER:
            if log := with_retries(self._disclosed_log):
                return log
            self.is_log_hidden = True
        return msgspec.json.encode(self._saved) + b"\n"

    def _disclosed_log(self) -> bytes | None:
        try:
            return self._client.export_log(self._saved.match_id, self._spectator_token)
        except CallFailed as failure:
            if failure.code != "HIDDEN":
                raise
            return None

    def _token(self, viewer: Viewer) -> str:
        return self._spectator_token if viewer is None else self._seats[viewer].ticket.token

    def _snapshot(self, viewer: Viewer) -> Snapshot:
        if viewer is None:
            return with_retries(
                partial(self._client.get_match, self._saved.match_id, self._token(None))
            ).snapshot
        return with_retries(self._seats[viewer].snapshot)


class _NarrationFeed:
    """Reads one viewer's stream of updates, only as far as is needed."""

    def __init__(self, watch: Callable[..., Iterator[Update]], after: int, narrate_after: int) -> None:
        self.unread: list[Told] = []
        self.missed_moves: Counter[Seat] = Counter()
        self._seq = after
        self._narrate_after = narrate_after
        self._watch = watch
        self._updates: Iterator[Update] | None = None

    def read_to(self, seq: int) -> None:
        while self._seq < seq:
            update = with_retries(self._next)
            self._seq = update.seq
            if update.seq > self._narrate_after:
                self.unread += [Told(event.text, event.story) for event in update.events]
            late = (each.common.timed_out.seat for each in update.events if each.common.HasField("timed_out"))
            self.missed_moves.update(seat for seat in late if not update.snapshot.players[seat].conceded)

    def _next(self) -> Update:
        updates, self._updates = self._updates or self._watch(after_seq=self._seq), None
        update = next(updates)
        self._updates = updates  # Only a stream that did not fail can be read again.
        return update


def _last_receipt_seq(file: Path | None) -> int | None:
    try:
        return int(json.loads(file.read_bytes().splitlines()[-1])["seq"]) if file else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def with_retries(call: Callable[[], T]) -> T:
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
