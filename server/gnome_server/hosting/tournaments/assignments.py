"""Tells a tournament's entrants which seats to take, as their matches are created."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from gnome_core.tournament.log import match_id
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

    def __repr__(self) -> str:
        return f"<Assignment of seat {self.seat} in {self.match_id}>"


async def watch_assignments(
    host: MatchHost, tournament: CachedTournament, entrants: set[int], changes: AsyncGenerator[bool, None]
) -> AsyncGenerator[Assignment | None, None]:
    """Yields each of these entrants' open seats once, and None when `changes` asks for a heartbeat."""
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
                if (found := await _open_seats(host, tournament, fixture, entrants)) is not None:
                    sent.add(fixture.number)
                    for assignment in found:
                        yield assignment


async def _open_seats(
    host: MatchHost, tournament: CachedTournament, fixture: Fixture, entrants: set[int]
) -> list[Assignment] | None:
    """Returns None if the match has not been created yet."""
    if entrants.isdisjoint(fixture.entrants):
        return []
    id = match_id(tournament.id, fixture.number)
    if not await host.store.match(id):
        return None
    try:
        position = await host.read(id)
    except UnreadableLog:  # The entrants' other matches can still be played.
        return []
    names = tournament.header.plan.names(fixture.entrants)
    return [
        Assignment(
            match_id=id,
            number=fixture.number,
            seat=seat,
            entrant=names[seat],
            invite="" if position.joins[seat] else host.tokens.invite(id, seat),
            seat_token=host.tokens.for_seat(id, seat),
        )
        for seat, entrant in enumerate(fixture.entrants)
        if entrant in entrants and not position.over and seat not in position.conceded
    ]
