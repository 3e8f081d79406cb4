"""Tells from its lease whether a bot runner, which starts a tournament's program bots, is available.

The lease is in the store, so it does not matter which server the runner has lost contact with, or how.
"""

import asyncio

from gnome_core.engine.position import Position
from gnome_core.log import lifecycle
from gnome_server.hosting.time import Time
from gnome_server.store.interface import Lease, Store

RUNNER_UNAVAILABLE = lifecycle.Pause("the host's bot runner is away")
"""This text is stored in logs and compared to find such a pause again, so it must never change."""

_LAPSE_MS = 1000
_RESTART_MS = 1000
"""The time that a returning runner is given to open its streams and start its programs."""
_POLL_SECONDS = 0.05


async def renew_lease(store: Store, tournament_id: str, now: int) -> None:
    await store.renew_lease(tournament_id, now, _LAPSE_MS, now + _RESTART_MS)


class RunnerLease:
    """One match's copy of the lease. It is reloaded only when the copy is too old to answer the question."""

    def __init__(self, store: Store, time: Time, by_seat: tuple[str, ...]) -> None:
        self._store = store
        self._time = time
        self._by_seat = by_seat
        self._lease = Lease()

    @property
    def lapsed_at(self) -> int:
        """The start of the latest lapse, as of the last call of `lapsed_since`."""
        return self._lease.lapsed_at

    def is_prompted(self, position: Position) -> bool:
        """Returns whether the prompted seat is played by one of the runner's programs."""
        return bool(self._tournament_id(position))

    async def is_held(self, position: Position) -> bool:
        """Returns whether the runner is available now. Call this only if `is_prompted`."""
        now = self._time.now()
        await self._reload(position, max(now - _LAPSE_MS, self._lease.back_at))
        return max(now - _LAPSE_MS, self._lease.back_at) <= min(now, self._lease.renewed_at)

    async def lapsed_since(self, position: Position, now: int) -> int | None:
        """Returns the start of a lapse that has not been refunded to a program's running clock, if any.

        Once the deadline has passed, this waits until the lease is either renewed or lapses.
        """
        if (deadline := position.deadline) is None or not self.is_prompted(position):
            return None
        wanted = deadline + 1 if now > deadline else now - _LAPSE_MS
        while True:
            read_at = self._time.now()
            await self._reload(position, wanted)
            if self._lease.back_at > position.at:
                return self._lease.lapsed_at
            if self._lease.renewed_at >= wanted:
                return None
            if self._lease.renewed_at < read_at - _LAPSE_MS:
                return self._lease.renewed_at
            await asyncio.sleep(_POLL_SECONDS)

    async def _reload(self, position: Position, unless_renewed_since: int) -> None:
        if self._lease.renewed_at < unless_renewed_since:
            self._lease = await self._store.lease(self._tournament_id(position))

    def _tournament_id(self, position: Position) -> str:
        return self._by_seat[position.question.seat] if self._by_seat and position.question else ""
