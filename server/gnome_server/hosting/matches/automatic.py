"""What the host does in a match by itself: it gives back outages, calls time, expires it, and plays bots."""

import time
from collections.abc import Sequence

from gnome_core.bots.builtin import bot_move, is_slow
from gnome_core.engine.position import Position, Status
from gnome_core.engine.referee import Step, advance, play
from gnome_core.log import lifecycle
from gnome_core.log.records import HOST
from gnome_core.values import Command
from gnome_server.hosting.matches.cached_match import bot_to_move
from gnome_server.hosting.runner_lease import RUNNER_AWAY
from gnome_server.store.interface import Outage

_BOT_SLICE_SECONDS = 0.003
_BOT_WAS_LATE = "the host's bot was late"


def give_back(position: Position, outages: Sequence[Outage], why: str = "no server was up") -> list[Step]:
    """A pause and a resume for the first outage that the running clock has not been spared."""
    if position.deadline is None or not outages or outages[-1].end <= position.at:
        return []
    outage = next(each for each in outages if each.end > position.at)
    paused = advance(position, HOST, lifecycle.Pause(why), max(outage.start, position.at))
    return [paused, advance(paused.position, HOST, lifecycle.Resume("the time is given back"), outage.end)]


def excuse_late_bot(position: Position, bots: tuple[str, ...], until: int) -> list[Step]:
    """Comes before any entry dated `until`. After one past its deadline, a bot could never move in time."""
    if position.deadline is None or until <= position.deadline or not bot_to_move(position, bots):
        return []
    return give_back(position, [Outage(position.at, until)], _BOT_WAS_LATE)


def pause_for_runner(position: Position, away_since: int | None) -> list[Step]:
    """Dated when the runner was last heard from. The match's steward resumes it."""
    return [] if away_since is None else [advance(position, HOST, RUNNER_AWAY, max(away_since, position.at))]


def is_overdue(position: Position, bots: tuple[str, ...], now: int) -> bool:
    """The host's own bots are never late: any delay is the host's."""
    deadline = position.deadline
    return deadline is not None and now > deadline and not bot_to_move(position, bots)


def call_time(position: Position, now: int) -> list[Step]:
    return play(position, HOST, lifecycle.Timeout(position.deadline), max(now, position.at))


def expire(position: Position, expire_time: int | None, now: int) -> list[Step]:
    if position.started or expire_time is None or now < expire_time:
        return []
    if position.status is not Status.JOINING:  # Aborted already, or paused by the operator.
        return []
    return play(position, HOST, lifecycle.Abort("not every seat joined in time"), max(now, position.at))


def play_bots(bots: tuple[str, ...], thought: Command | None, position: Position, now: int) -> list[Step]:
    """Consecutive bot moves share a commit, but only as many as fit a moment, so other matches go on.

    `thought` is the first move, if it is a slow bot's.
    """
    steps: list[Step] = []
    stop = time.perf_counter() + _BOT_SLICE_SECONDS
    while bot := bot_to_move(position, bots):
        if steps and (is_slow(bot) or time.perf_counter() > stop):
            return steps
        assert position.question
        move, thought = thought or bot_move(bot, position), None
        steps += play(position, position.question.seat, move, _in_time(position, now))
        position = steps[-1].position
    # A late bot's move is dated at its deadline, and the next seat must not pay for the difference.
    return steps + give_back(position, [Outage(position.at, now)], _BOT_WAS_LATE)


def pause_for_fault(position: Position, now: int) -> list[Step]:
    """A bug in the rules must not run down anybody's clock."""
    if position.paused_at is not None or position.over:
        return []
    return [
        advance(position, HOST, lifecycle.Pause("the server met a fault of its own"), _in_time(position, now))
    ]


def _in_time(position: Position, now: int) -> int:
    return max(position.at, min(now, position.deadline or now))
