"""Whether the runner that plays a match's program bots is there, as its lease in the store tells.

Every server reads the same lease, so it does not matter which of them the runner has lost, or how.
"""

import asyncio

from gnome_core.engine.position import Position
from gnome_core.log import lifecycle
from gnome_server.hosting.time import Time
from gnome_server.store.interface import Lease, Store

RUNNER_AWAY = lifecycle.Pause("the host's bot runner is away")

_LAPSE_MS = 1000
_RETURN_MS = 1000
"""What a runner that comes back is given to open its streams and start its programs."""
_POLL_SECONDS = 0.05


async def renew_lease(store: Store, tournament_id: str, now: int) -> None:
    await store.renew_lease(tournament_id, now, _LAPSE_MS, now + _RETURN_MS)


class Runner:
    """As one match sees it. The store is read only when the lease last read leaves a doubt."""

    def __init__(self, store: Store, time: Time, by_seat: tuple[str, ...]) -> None:
        self._store = store
        self._time = time
        self._by_seat = by_seat
        self._lease = Lease()

    def is_awaited(self, position: Position) -> bool:
        """Whether the prompted seat is one of its own."""
        return bool(self._tournament_id(position))

    async def is_there(self, position: Position) -> bool:
        """For a match in which it is awaited."""
        now = self._time.now()
        await self._look(position, max(now - _LAPSE_MS, self._lease.back_at))
        return max(now - _LAPSE_MS, self._lease.back_at) <= min(now, self._lease.renewed_at)

    async def away_since(self, position: Position, now: int) -> int | None:
        """The start of an absence that a program's running clock has not been spared.

        Once the deadline has passed, this waits until the runner is heard from or its lease lapses.
        """
        if (deadline := position.deadline) is None or not self.is_awaited(position):
            return None
        wanted = deadline + 1 if now > deadline else now - _LAPSE_MS
        while True:
            looked_at = self._time.now()
            await self._look(position, wanted)
            if self._lease.back_at > position.at:
                return self._lease.lapsed_at
            if self._lease.renewed_at >= wanted:
                return None
            if self._lease.renewed_at < looked_at - _LAPSE_MS:
                return self._lease.renewed_at
            await asyncio.sleep(_POLL_SECONDS)

    async def _look(self, position: Position, unless_renewed_at: int) -> None:
        if self._lease.renewed_at < unless_renewed_at:
            self._lease = await self._store.lease(self._tournament_id(position))

    def _tournament_id(self, position: Position) -> str:
        return self._by_seat[position.question.seat] if self._by_seat and position.question else ""
