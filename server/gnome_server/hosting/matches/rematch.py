"""Sets up the table of a match that is over again, with everyone one seat on."""

from gnome_core.engine import referee
from gnome_core.refusal import Refusal
from gnome_core.values import Seat
from gnome_server.errors import HostCode
from gnome_server.hosting.matches.creation import NewMatch
from gnome_server.hosting.matches.service import MatchHost


async def rematch(host: MatchHost, match_id: str, seat: Seat) -> tuple[str, Seat]:
    """Creates the rematch unless it exists. Returns its id, and where this seat's player sits in it."""
    position = await host.read(match_id)
    row, header = await host.store.match(match_id), position.terms.header
    assert row
    if row.expire_time is None:
        raise Refusal(HostCode.IN_TOURNAMENT, "", "A tournament's match has no rematch.")
    referee.check_over(position)
    # The old seed is in the old log for all to read, so it is never used again, even if the creator chose it.
    new = NewMatch(
        position.terms.game,
        header.seats,
        header.options,
        bots=(row.bots[-1], *row.bots[:-1]),
        clock=header.clock,
        private=row.private,
    )
    created = await host.create_for_caller(host.tokens.rematch_key(match_id), new)
    return created.match_id, (seat + 1) % header.seats


async def is_offered(host: MatchHost, match_id: str) -> bool:
    return await host.store.match(host.tokens.rematch_key(match_id).key.hex()) is not None
