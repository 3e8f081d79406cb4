"""Gives a program back the time that it takes to start, which is the wait for its first answer."""

from typing import NamedTuple

from gnome_core.engine.position import Position
from gnome_core.values import Seat
from gnome_server.store.interface import Outage


class _Start(NamedTuple):
    lapsed_at: int
    prompt_id: int
    until: int


class StartupTimes:
    """Remembers the first prompt that each seat's program was given.

    This is kept only in memory. A server that loads the match anew therefore allows each program to start
    again, as it must if the programs went down with the server.
    """

    def __init__(self) -> None:
        self._starts: dict[Seat, _Start] = {}

    def unrefunded(self, position: Position, lapsed_at: int, now: int) -> Outage | None:
        """Returns the start-up time that the prompted seat has been charged for by `now`, if any.

        `lapsed_at` is when the bot runner's lease last lapsed. A runner that returns restarts its programs.
        """
        by_seat = (position.terms.header.meta or {}).get("startup_ms")
        if not (by_seat and position.timers and position.question) or position.paused_at is not None:
            return None
        seat = position.question.seat
        start = self._starts.get(seat)
        if start is None or start.lapsed_at != lapsed_at:
            start = self._starts[seat] = _Start(lapsed_at, position.prompt_id, position.at + by_seat[seat])
        within_grace = now <= position.timers.opened_at + position.timers.clock.grace_ms
        if start.prompt_id != position.prompt_id or within_grace:
            return None
        return Outage(position.at, min(now, start.until))
