"""Decides the moves of the built-in bots that play on the host."""

import asyncio
from functools import partial
from time import perf_counter

from gnome_core.bots.builtin import bot_move, is_slow
from gnome_core.engine.position import Position, Status
from gnome_core.engine.referee import Step, play
from gnome_core.values import Command
from gnome_server.errors import log
from gnome_server.hosting.matches import timeouts
from gnome_server.hosting.matches.cached_match import CachedMatch, bot_to_move
from gnome_server.hosting.workers.pool import OutOfTime
from gnome_server.hosting.workers.slices import SLICE_SECONDS

BOTS = "bots"
"""This names the lane of the bots' work."""
_POLL_SECONDS = 0.25


def can_play_on_loop(match: CachedMatch) -> bool:
    """Returns whether a bot must move now, and is quick enough to need no worker."""
    bot = bot_to_move(match.position, match.bots)
    return bool(bot) and not is_slow(bot) and match.work.is_cheap(BOTS)


def play_bots(bots: tuple[str, ...], position: Position, now: int) -> list[Step]:
    """Returns consecutive bot moves for one commit. It stops after a slice, so that other matches go on."""
    steps: list[Step] = []
    stop = perf_counter() + SLICE_SECONDS
    while bot := bot_to_move(position, bots):
        if steps and (is_slow(bot) or perf_counter() > stop):
            break
        steps += play_move(bots, bot_move(bot, position), position, now)
        position = steps[-1].position
    return steps


def play_move(bots: tuple[str, ...], move: Command, position: Position, now: int) -> list[Step]:
    assert position.question
    steps = play(position, position.question.seat, move, timeouts.clamp_to_deadline(position, now))
    if bot_to_move(steps[-1].position, bots):
        return steps
    # A late bot's move is dated at its deadline, and the next seat must not pay for the time since then.
    return steps + timeouts.refund_bot_delay(steps[-1].position, now)


async def think(match: CachedMatch) -> Command | None:
    """Finds the prompted bot's move in a worker. It needs no lock, and gives up if the prompt closes.

    A bot that reaches the pool's time limit plays the prompt's default.
    """
    asked = match.position
    assert asked.question
    job = partial(bot_move, bot_to_move(asked, match.bots))
    thinking = asyncio.create_task(match.work.in_pool(BOTS, job, asked))
    try:
        while is_still_asked(asked, match.position):
            if thinking.done():
                return thinking.result()
            await asyncio.wait([thinking], timeout=_POLL_SECONDS)
    except OutOfTime:
        log.warning("bot out of time", match=match.id, seq=asked.seq)
        return asked.question.default
    finally:
        thinking.cancel()
    return None


def is_still_asked(then: Position, now: Position) -> bool:
    """Returns whether a move that was found earlier can be played. A pause that has ended changes nothing."""
    return now.status is Status.PLAYING and (now.answers, now.conceded) == (then.answers, then.conceded)
