"""Decides when a seat has run out of time, when a match expires, and which lost time is refunded.

These are pure functions from a position and a time to the steps to log. `commands.py` applies them before
every command, and whenever the scheduler wakes a match. A refund is logged as a pause and a resume.
"""

from collections.abc import Sequence

from gnome_core.engine.position import Position, Status
from gnome_core.engine.referee import Step, advance, play
from gnome_core.log import lifecycle
from gnome_core.log.records import HOST
from gnome_server.hosting.matches.cached_match import bot_to_move
from gnome_server.hosting.runner_lease import RUNNER_UNAVAILABLE
from gnome_server.store.interface import Outage


def is_overdue(position: Position, bots: tuple[str, ...], now: int) -> bool:
    """Returns whether the prompted seat must be timed out. A built-in bot never is, as the host runs it."""
    deadline = position.deadline
    return deadline is not None and now > deadline and not bot_to_move(position, bots)


def time_out(position: Position, now: int) -> list[Step]:
    return play(position, HOST, lifecycle.Timeout(position.deadline), max(now, position.at))


def expire(position: Position, expire_time: int | None, now: int) -> list[Step]:
    """Aborts a match that is still waiting for its seats at `expire_time`, unless it has been paused."""
    if expire_time is None or now < expire_time or position.status is not Status.JOINING:
        return []
    return play(position, HOST, lifecycle.Abort("not every seat joined in time"), max(now, position.at))


def refund_outages(
    position: Position, bots: tuple[str, ...], outages: Sequence[Outage], stalls: Sequence[Outage]
) -> list[Step]:
    """Refunds any outages since the last entry, and the stalls with them. A late bot is refunded first."""
    if not outages or outages[-1].end <= position.at:
        return []
    return refund_late_bot(position, bots, outages[-1].start) or _refund(
        position, [*outages, *stalls], "no server was up"
    )


def refund_stalls(
    position: Position, bots: tuple[str, ...], stalls: Sequence[Outage], now: int
) -> list[Step]:
    """Refunds this server's stalls, unless the seat is still within its grace, and so has lost nothing."""
    timers = position.timers
    if (
        not (stalls and timers)
        or now <= timers.opened_at + timers.clock.grace_ms
        or bot_to_move(position, bots)
    ):
        return []
    return _refund(position, stalls, "the server stalled")


def refund_late_bot(position: Position, bots: tuple[str, ...], until: int) -> list[Step]:
    """Refunds the time until `until`, if a built-in bot has missed its deadline by then.

    Call this before logging anything dated `until`. Log time cannot go back, so after such an entry the bot
    could never move in time.
    """
    if position.deadline is None or until <= position.deadline or not bot_to_move(position, bots):
        return []
    return refund_bot_delay(position, until)


def refund_bot_delay(position: Position, until: int) -> list[Step]:
    """Refunds the time between the last entry and `until`, which a built-in bot has used up."""
    return _refund(position, [Outage(position.at, until)], "the host's bot was late")


def refund_startup(position: Position, startup: Outage | None) -> list[Step]:
    return _refund(position, [startup], "a program was starting") if startup else []


def pause_for_runner(position: Position, lapsed_since: int | None) -> list[Step]:
    """Pauses the match as of the bot runner's last renewal. The tournament's match driver resumes it."""
    if lapsed_since is None:
        return []
    return [advance(position, HOST, RUNNER_UNAVAILABLE, max(lapsed_since, position.at))]


def pause_for_fault(position: Position, now: int) -> list[Step]:
    """Pauses the match, so that a bug in the rules does not run down anybody's clock."""
    if position.paused_at is not None or position.over:
        return []
    pause = lifecycle.Pause("the server met a fault of its own")
    return [advance(position, HOST, pause, clamp_to_deadline(position, now))]


def clamp_to_deadline(position: Position, now: int) -> int:
    """Returns the time nearest to `now` that is neither before the last entry nor after the deadline."""
    return max(position.at, min(now, position.deadline or now))


def _refund(position: Position, lost: Sequence[Outage], reason: str) -> list[Step]:
    """Logs one pause, as long as all the time that was lost since the last entry. Overlaps count once."""
    total, end = 0, position.at
    for each in sorted(lost, key=lambda each: each.start):
        total += max(0, each.end - max(each.start, end))
        end = max(end, each.end)
    if position.deadline is None or not total:
        return []
    paused = advance(position, HOST, lifecycle.Pause(reason), end - total)
    return [paused, advance(paused.position, HOST, lifecycle.Resume("the time is given back"), end)]
