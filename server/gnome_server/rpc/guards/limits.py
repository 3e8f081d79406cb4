"""The limits on a caller's requests a second and on open streams, and who is exempt from them."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NamedTuple

from gnome_server.errors import too_many
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.rpc.guards.rate_limit import RateLimiter, network_of


class Claim(NamedTuple):
    """What a request says about its caller. None of it has been checked."""

    match_id: str
    token: str
    invite: str = ""
    reads_header: bool = False


class Limits:
    def __init__(self, host: MatchHost, per_second: int) -> None:
        """A `per_second` of 0 means no limit on the rate."""
        self.streams = 0
        self.rate = RateLimiter(per_second) if per_second else None
        self._host = host

    async def check_rate(self, claim: Claim, peer: Callable[[], str]) -> None:
        """A genuine token has a limit of its own, so that players behind one address do not share one."""
        if not (rate := self.rate):
            return
        if not (rate.allows(self._credential(claim) or network_of(peer())) or await self._is_exempt(claim)):
            raise too_many(f"The limit is {rate.per_second:,} requests a second from one caller.")

    async def check_exempt(self, *claims: Claim) -> None:
        """Refuses a stream that is over the limit, unless one of the claims is exempt."""
        for claim in claims:
            if await self._is_exempt(claim):
                return
        raise too_many(f"The server has reached its limit of {self._host.settings.streams:,} open streams.")

    def add_stream(self) -> bool:
        """Counts a stream, and returns whether it is within the limit."""
        self.streams += 1
        return self.streams <= self._host.settings.streams

    async def _is_exempt(self, claim: Claim) -> bool:
        return await self._host.is_exempt(claim.match_id, self._credential(claim), claim.reads_header)

    def _credential(self, claim: Claim) -> str:
        """Returns the caller's token or invite if it is genuine for this request, or else an empty string."""
        tokens, given = self._host.tokens, claim.token or claim.invite.strip()
        if given and (tokens.is_genuine(given, claim.match_id) or tokens.is_entrant(claim.token)):
            return given
        return ""


class CallerLimits(NamedTuple):
    """Lets the handler of a stream apply the limits to each seat and command that the caller sends."""

    limits: Limits
    peer: Callable[[], str]

    async def check_rate(self, match_id: str, token: str) -> None:
        if self.limits.rate:
            await self.limits.check_rate(Claim(match_id, token), self.peer)

    @asynccontextmanager
    async def stream(self, match_id: str, token: str) -> AsyncIterator[None]:
        """Counts a seat as one request, and as one open stream for the length of the block."""
        within_limit = self.limits.add_stream()
        try:
            await self.check_rate(match_id, token)
            if not within_limit:
                await self.limits.check_exempt(Claim(match_id, token))
            yield
        finally:
            self.limits.streams -= 1
