"""Tells a tournament's entrants which seats to take, as their matches are created."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from gnome_core.tournament.log import match_id
from gnome_core.tournament.plan import Kind
from gnome_core.tournament.state import Fixture
from gnome_core.values import Seat, Value
from gnome_server.hosting.cached_log import UnreadableLog
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.tournaments.cached_tournament import CachedTournament


class Assignment(Value):
    match_id: str
    number: int
    seat: Seat
    entrant: str
    invite: str
    """This is empty if the seat has already joined."""
    seat_token: str
    hash: str

    def __repr__(self) -> str:
        return f"<Assignment of seat {self.seat} in {self.match_id}>"


async def watch_assignments(
    host: MatchHost, tournament: CachedTournament, entrant: int | None, changes: AsyncGenerator[bool, None]
) -> AsyncGenerator[Assignment | None, None]:
    """Yields each open seat of the entrant once, or of every program if `entrant` is None.

    It yields None when `changes` asks for a heartbeat.
    """
    sent: set[int] = set()
    async with aclosing(changes):
        async for heartbeat_due in changes:
            if heartbeat_due:
                yield None
            state = tournament.state
            if state.finished:
                return
            sent.intersection_update(state.playing)
            for fixture in [state.fixture(number) for number in state.playing if number not in sent]:
                if (found := await _open_seats(host, tournament, fixture, entrant)) is not None:
                    sent.add(fixture.number)
                    for assignment in found:
                        yield assignment


async def _open_seats(
    host: MatchHost, tournament: CachedTournament, fixture: Fixture, entrant: int | None
) -> list[Assignment] | None:
    """Returns None if the match has not been created yet."""
    players = tournament.state.players(fixture)
    if entrant is None:
        seats = [seat for seat, each in enumerate(players) if each.kind is Kind.PROGRAM]
    else:
        seats = [seat for seat, each in enumerate(fixture.entrants) if each == entrant]
    if not seats:
        return []
    id = match_id(tournament.id, fixture.number)
    if not await host.store.match(id):
        return None
    try:
        position = await host.read(id)
    except UnreadableLog:  # The entrants' other matches can still be played.
        return []
    return [
        Assignment(
            match_id=id,
            number=fixture.number,
            seat=seat,
            entrant=players[seat].name,
            invite="" if position.joins[seat] else host.tokens.invite(id, seat),
            seat_token=host.tokens.for_seat(id, seat),
            hash=players[seat].hash,
        )
        for seat in seats
        if not position.over and seat not in position.conceded
    ]


def person_link(web_url: str, tournament_id: str, token: str) -> str:
    """The token is in the fragment, which a browser never sends to a server or a proxy."""
    return f"{web_url.rstrip('/')}/#/tournament/{tournament_id}?token={token}"
