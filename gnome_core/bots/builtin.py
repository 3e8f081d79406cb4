"""The four built-in bots, their names, and how one is asked for a move."""

import hmac
import re
from collections.abc import Callable, Sequence
from functools import partial

from gnome_core.bots.monte_carlo import best_candidate
from gnome_core.chance import Dice, SeededDice
from gnome_core.engine.position import Position
from gnome_core.game import AnyGame
from gnome_core.refusal import Code, Refusal, bad_option
from gnome_core.text.phrases import hint, quoted
from gnome_core.values import Command, Value

MAX_BUDGET = 100_000
MAX_TIMES_DEFAULT = 25
"""A budget may come from a stranger, so it is also capped at this multiple of the game's default."""


class BotInput(Value):
    """Everything that a bot is told. It holds no other seat's secrets."""

    view: Value
    choices: Sequence[Command]
    default: Command


Bot = Callable[[AnyGame, BotInput, Dice], Command]


def passive(game: AnyGame, given: BotInput, rng: Dice) -> Command:
    return given.default


def random(game: AnyGame, given: BotInput, rng: Dice) -> Command:
    return given.choices[rng.below(len(given.choices))]


def greedy(game: AnyGame, given: BotInput, rng: Dice) -> Command:
    command: Command = game.greedy(given.view, given.choices, rng)
    return command


def search(game: AnyGame, given: BotInput, rng: Dice, budget: int | None = None) -> Command:
    """Simulates at most `budget` commands, or the game's default number if it is None."""
    if len(given.choices) == 1:
        return given.choices[0]
    lookahead = game.lookahead(given.view, given.choices, rng)
    budget = lookahead.budget if budget is None else min(budget, MAX_TIMES_DEFAULT * lookahead.budget)
    return best_candidate(game, given.view, lookahead, budget, rng)


BOTS: dict[str, Bot] = {"passive": passive, "random": random, "greedy": greedy, "search": search}


def bot_name(typed: str) -> str:
    """Returns the canonical spelling of a name in `BOTS` or of "search:N", and refuses any other."""
    name, budget = _read_name(typed)
    return name if budget is None else f"{name}:{budget}"


def find_bot(typed: str) -> Bot:
    name, budget = _read_name(typed)
    return BOTS[name] if budget is None else partial(search, budget=budget)


def is_slow(name: str) -> bool:
    """Whether a move can take long enough to hold up an event loop."""
    return _read_name(name)[0] == "search"


def _read_name(typed: str) -> tuple[str, int | None]:
    name, colon, budget = (part.strip() for part in typed.lower().partition(":"))
    if name not in BOTS:
        raise bad_option("bots", f"there is no bot {quoted(typed)}. {hint(name, BOTS)}")
    if not colon:
        return name, None
    if name != "search":
        raise bad_option("bots", f"{quoted(name)} takes no budget: only search does.")
    if not (re.fullmatch("[0-9]{1,9}", budget) and 1 <= int(budget) <= MAX_BUDGET):
        expected = f"a whole number from 1 to {MAX_BUDGET}"
        raise bad_option("bots", f"the budget in search:N is {expected}, not {quoted(budget)}.")
    return name, int(budget)


def bot_move(name: str, position: Position) -> Command:
    """The same position always gives the same move, so a bot needs no memory to survive a restart."""
    game, question = position.terms.game, position.question
    if question is None:
        raise Refusal(Code.NOT_ALLOWED, "", "No seat is prompted.")
    given = BotInput(game.view(position.state, question.seat), game.choices(position.state), question.default)
    # The bot's key comes from the seed through a one-way function, and says nothing of the match's dice.
    key = hmac.digest(position.terms.seed, b"gnome/1/bot", "sha256")
    # The label counts answers and not entries, because a pause must not change a bot's move.
    rng = SeededDice(key, str(len(position.joins) + position.answers))
    return find_bot(name)(game, given, rng)
