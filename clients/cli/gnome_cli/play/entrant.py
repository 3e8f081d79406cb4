"""Follows a tournament for one person: shows their standing, and seats them at each of their matches."""

import asyncio
import re
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from urllib.parse import unquote

from gnome_api.v1 import tournament_pb2
from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_api.v1.tournament_pb2 import Assignment, Tournament
from gnome_cli import server_flags
from gnome_cli.errors import UsageError
from gnome_cli.output import print_table
from gnome_cli.play.remote import RemoteBackend, SavedSeats, game_of, with_retries
from gnome_cli.play.save_file import new_file
from gnome_cli.play.session import Session
from gnome_cli.play.terminal import Terminal
from gnome_cli.tournament.formatting import number
from gnome_client import Ticket
from gnome_client.errors import ended_early
from gnome_client.seat_keys import key_folder
from gnome_client.tournament import take_seat
from gnome_core.text.phrases import counted, printable

_TOKEN = re.compile(r"(?:.*[?&]token=)?(entrant\d+\.([^&]+)-[0-9a-f]+)(?:&.*)?")
_LEADERS = 8
_TO_PLAY_ON = "run the same command again. The tournament's clocks keep running."


class Entrant:
    def __init__(self, args: Namespace, connection: ExitStack, terminal: Terminal) -> None:
        if not (found := _TOKEN.fullmatch(unquote(server_flags.given_token(args)))):
            raise UsageError("That is not an entrant's token. Give the token or the link that the host sent.")
        self._token, self._tournament_id = found.groups()
        self._args = args
        self._client = connection.enter_context(server_flags.connect(args))
        self._terminal = terminal
        # This first call is not retried for ever, so that a wrong address or token is reported.
        self._name: str = next(self._client.stream(pb.WatchAssignmentsRequest(), self._token)).entrant
        self._last_match_id = ""

    def attend(self) -> None:
        """Plays until the tournament is over or the person leaves."""
        while self._play_next_match():
            pass

    def _play_next_match(self) -> bool:
        if not self._name:
            self._terminal.say("The tournament has not started.")
        elif not self._show_standings():
            return False
        self._terminal.say("Waiting for your next match. Ctrl-C leaves, and the same command comes back.")
        if not (seats := with_retries(self._next_seats)):
            self._show_standings()
            return False
        match_id, resumed = seats[0].match_id, not any(each.invite for each in seats)
        self._terminal.say(f"Match {seats[0].number}: you have seat {seats[0].seat}.")
        file = new_file(None)
        game_of(with_retries(lambda: self._client.get_match(match_id, seats[0].seat_token)).header)
        tickets = with_retries(lambda: asyncio.run(self._take(seats)))
        if resumed and not all(ticket.private_key for ticket in tickets):
            self._terminal.say(
                f"This seat's key is not in {key_folder()}. If you took the seat on another device or in a"
                " browser, play this match there."
            )
        backend = RemoteBackend(self._client, SavedSeats(self._args.server, match_id, tickets), resumed)
        is_first, self._last_match_id = not (resumed or self._last_match_id), match_id
        return Session(backend, file, self._terminal, to_play_on=_TO_PLAY_ON).run(introduce=is_first)

    def _next_seats(self) -> list[Assignment]:
        """Waits for a match, and returns all of the person's seats in it, or none if the tournament ends."""
        seats: list[Assignment] = []
        for response in self._client.stream(pb.WatchAssignmentsRequest(), self._token):
            self._name = response.entrant
            if response.HasField("assignment") and response.assignment.match_id != self._last_match_id:
                seats.append(response.assignment)
            # A match's seats are sent one after another, and partners may be one entrant.
            ours = [each for each in seats if each.match_id == seats[0].match_id]
            if ours and len(ours) >= self._open_seat_count(ours[0]):
                return ours
        return []

    def _open_seat_count(self, assignment: Assignment) -> int:
        found = self._client.call(pb.GetTournamentRequest(tournament_id=self._tournament_id, top=1))
        names = next(
            (each.names for each in found.tournament.matches if each.number == assignment.number), ()
        )
        players = self._client.get_match(assignment.match_id, assignment.seat_token).snapshot.players
        return sum(name == self._name and not players[seat].conceded for seat, name in enumerate(names))

    async def _take(self, seats: Sequence[Assignment]) -> tuple[Ticket, ...]:
        async with server_flags.connect_async(self._args) as client:
            return tuple([(await take_seat(client, each)).ticket for each in seats])

    def _scored_tournament(self) -> Tournament:
        """Returns the tournament once it has counted the person's last match."""
        for response in self._client.stream(pb.WatchStandingsRequest(tournament_id=self._tournament_id)):
            tournament: Tournament = response.tournament
            playing = [each.match_id for each in tournament.matches if each.status == "playing"]
            if response.HasField("tournament") and self._last_match_id not in playing:
                return tournament
        raise ended_early()

    def _show_standings(self) -> bool:
        """Returns whether the person may have more matches to play."""
        tournament = with_retries(self._scored_tournament)
        print()
        self._terminal.say(f"{tournament.name} {_progress(tournament)}.")
        rows = [
            [each.rank, printable(each.name), number(each.points), each.played]
            for place, each in enumerate(tournament.standings)
            if place < _LEADERS or each.name == self._name
        ]
        print_table(["rank", "name", "points", "played"], rows, left=2)
        if own := next((each for each in tournament.standings if each.name == self._name), None):
            status = "" if own.status == "active" else f" You are {own.status}."
            field = counted(tournament.entrants, "entrant")
            self._terminal.say(f"{own.name}, your rank is {own.rank} of {field}.{status}")
        has_left = own is not None and own.status != "active"
        return not has_left and tournament.status != tournament_pb2.TOURNAMENT_STATUS_FINISHED


def _progress(tournament: Tournament) -> str:
    match tournament.status:
        case tournament_pb2.TOURNAMENT_STATUS_FINISHED:
            return "is over"
        case tournament_pb2.TOURNAMENT_STATUS_PAUSED:
            return "is paused"
        case tournament_pb2.TOURNAMENT_STATUS_SEALED:
            return "has not started"
    return f"is in round {tournament.round}" + (f" of {tournament.rounds}" if tournament.rounds else "")
