"""Decides the moves of the built-in bots that play on the host."""

from time import perf_counter

from gnome_core.bots.builtin import bot_move, is_slow
from gnome_core.engine.position import Position
from gnome_core.engine.referee import Step, play
from gnome_core.values import Command
from gnome_server.hosting.matches import timeouts
from gnome_server.hosting.matches.cached_match import bot_to_move

_CPU_SLICE_SECONDS = 0.003


def play_bots(bots: tuple[str, ...], precomputed: Command | None, position: Position, now: int) -> list[Step]:
    """Returns consecutive bot moves for one commit. It stops after a CPU slice, so that other matches go on.

    If the first bot to move is a slow one, `precomputed` is the move that the bot pool found for it.
    """
    steps: list[Step] = []
    stop = perf_counter() + _CPU_SLICE_SECONDS
    while bot := bot_to_move(position, bots):
        if steps and (is_slow(bot) or perf_counter() > stop):
            return steps
        assert position.question
        move = precomputed or bot_move(bot, position)
        precomputed = None
        steps += play(position, position.question.seat, move, timeouts.clamp_to_deadline(position, now))
        position = steps[-1].position
    # A late bot's move is dated at its deadline, and the next seat must not pay for the time since then.
    return steps + timeouts.refund_bot_delay(position, now)
