"""The built-in bots. Each gets its seat's view and choices, and never the state or the seed."""

import hmac
import re
from collections.abc import Callable, Sequence
from functools import partial

from gnome_core.bots.monte_carlo import best_candidate
from gnome_core.chance import Dice, SeededDice
from gnome_core.engine.position import Position
from gnome_core.game import AnyGame
from gnome_core.games import find_game
from gnome_core.refusal import Code, Refusal, bad_option
from gnome_core.text.phrases import hint, quoted
from gnome_core.values import Command, Value

MAX_BUDGET = 100_000
MAX_TIMES_DEFAULT = 25
"""Names come from strangers too, and one game's commands cost a hundred times as much as another's."""


class BotInput(Value):
    """All that a bot is told."""

    view: Value
    choices: Sequence[Command]
    default: Command


Bot = Callable[[AnyGame, BotInput, Dice], Command]


def passive(game: AnyGame, turn: BotInput, rng: Dice) -> Command:
    return turn.default


def random(game: AnyGame, turn: BotInput, rng: Dice) -> Command:
    return turn.choices[rng.below(len(turn.choices))]


def greedy(game: AnyGame, turn: BotInput, rng: Dice) -> Command:
    command: Command = game.greedy(turn.view, turn.choices, rng)
    return command


def search(game: AnyGame, turn: BotInput, rng: Dice, budget: int | None = None) -> Command:
    """`budget` is the most commands to simulate. None is the game's default."""
    if len(turn.choices) == 1:
        return turn.choices[0]
    lookahead = game.lookahead(turn.view, turn.choices, rng)
    budget = lookahead.budget if budget is None else min(budget, MAX_TIMES_DEFAULT * lookahead.budget)
    return best_candidate(game, turn.view, lookahead, budget, rng)


BOTS: dict[str, Bot] = {"passive": passive, "random": random, "greedy": greedy, "search": search}


def bot_name(typed: str) -> str:
    """The one spelling of a name in `BOTS`, or of "search:N". Refuses any other."""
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
    return bot_task(name, position)()


def bot_task(name: str, position: Position) -> Callable[[], Command]:
    """`bot_move`, put off. It holds only what the bot may know, and can be pickled for another process."""
    game, question = position.terms.game, position.question
    if question is None:
        raise Refusal(Code.NOT_ALLOWED, "", "No seat is prompted.")
    turn = BotInput(game.view(position.state, question.seat), game.choices(position.state), question.default)
    # The bot's key comes from the seed through a one-way function, and says nothing of the match's dice.
    key = hmac.digest(position.terms.seed, b"gnome/1/bot", "sha256")
    rng = SeededDice(
        key, str(len(position.joins) + position.answers)
    )  # A pause must not change a bot's mind.
    return partial(_answer, name, game.id, game.revision, turn, rng)


def _answer(name: str, game: str, revision: int, turn: BotInput, rng: Dice) -> Command:
    return find_bot(name)(find_game(game, revision), turn, rng)
