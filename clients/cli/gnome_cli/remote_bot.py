"""Lets a built-in bot play a seat on a server, where it sees only what any client is sent."""

from gnome_api.v1.match_pb2 import Update
from gnome_client.seat_base import ChooseMove
from gnome_core import QuickChance
from gnome_core.bots.builtin import find_bot
from gnome_core.game import AnyGame
from gnome_server.wire.games import wire_for


def remote_bot(game: AnyGame, name: str, seed: str | bytes) -> ChooseMove:
    bot, wire, rng = find_bot(name), wire_for(game), QuickChance(seed)

    def decide(update: Update) -> str:
        return game.notation(bot(game, wire.bot_input(update.snapshot), rng))

    return decide
