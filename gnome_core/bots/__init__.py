"""The built-in bots. Each gets its seat's view and choices, and never the state or the seed."""

import hmac
from collections.abc import Callable, Sequence

from gnome_core.chance import Dice, SeededDice
from gnome_core.game import AnyGame
from gnome_core.position import Position
from gnome_core.refusal import Code, Refusal, bad_option
from gnome_core.text import hint, quoted
from gnome_core.values import Command, Value


class Turn(Value):
    """All that a bot is told."""

    view: Value
    choices: Sequence[Command]
    default: Command


Bot = Callable[[AnyGame, Turn, Dice], Command]


def passive(game: AnyGame, turn: Turn, rng: Dice) -> Command:
    return turn.default


def random(game: AnyGame, turn: Turn, rng: Dice) -> Command:
    return turn.choices[rng.below(len(turn.choices))]


def greedy(game: AnyGame, turn: Turn, rng: Dice) -> Command:
    command: Command = game.greedy(turn.view, turn.choices, rng)
    return command


BOTS: dict[str, Bot] = {"passive": passive, "random": random, "greedy": greedy}


def bot_name(typed: str) -> str:
    name = typed.strip().lower()
    if name not in BOTS:
        raise bad_option("bots", f"there is no bot {quoted(typed)}. {hint(name, BOTS)}")
    return name


def bot_move(name: str, position: Position) -> Command:
    """The same position always gives the same move, so a bot needs no memory to survive a restart."""
    game, question = position.terms.game, position.question
    if question is None:
        raise Refusal(Code.NOT_ALLOWED, "", "No seat is prompted.")
    turn = Turn(game.view(position.state, question.seat), game.choices(position.state), question.default)
    # The bot's key comes from the seed through a one-way function, and says nothing of the match's dice.
    key = hmac.digest(position.terms.seed, b"gnome/1/bot", "sha256")
    return BOTS[bot_name(name)](game, turn, SeededDice(key, str(position.prompt_id)))
