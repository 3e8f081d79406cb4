"""The `greedy` and `search` bots for a game that has no heuristic. They judge a move by outcomes alone.

Both need a whole state to look ahead in. In a game that has secrets and no `resample`, they play at random.
"""

from collections.abc import Callable, Sequence
from typing import Any

from gnome_core.chance import Dice, QuickChance
from gnome_core.game import AnyGame, Lookahead
from gnome_core.values import Command, Outcome, Seat

_SEEDS = 2**32
_BUDGET = 5000
_MAX_CANDIDATES = 8
_MAX_PLAYOUT_LENGTH = 60


def greedy(game: AnyGame, view: Any, choices: Sequence[Command], rng: Dice) -> Command:
    """Wins at once if it can, avoids losing at once, and otherwise picks at random."""
    shuffled, chance = rng.shuffle(choices), QuickChance(rng.below(_SEEDS))
    if not (guess := _guess(game, view, chance)):
        return shuffled[0]
    state, seat = guess

    def worth(command: Command) -> int:
        after = state
        for event in game.decide(state, seat, command, chance):
            after = game.evolve(after, event)
        return _worth(game.outcome(after), seat)

    return max(shuffled, key=worth)


def lookahead(game: AnyGame, view: Any, choices: Sequence[Command], rng: Dice) -> Lookahead:
    """Offers greedy's choice and a few others, each to be played out greedily to the end of the game."""
    favourite, chance = game.greedy(view, choices, rng), QuickChance(rng.below(_SEEDS))
    guess = _guess(game, view, chance)
    others = [each for each in chance.shuffle(choices) if each != favourite] if guess else []

    def playout(state: Any, command: Command, play: Callable[[Any, Command], Any]) -> int:
        assert guess
        state = play(state, command)
        for _ in range(_MAX_PLAYOUT_LENGTH):
            if (question := game.prompt(state)) is None:
                break
            tried = [play(state, each) for each in chance.shuffle(game.choices(state))[:_MAX_CANDIDATES]]
            state = max(tried, key=lambda each: _worth(game.outcome(each), question.seat))
        return _worth(game.outcome(state), guess[1])

    return Lookahead([favourite, *others][:_MAX_CANDIDATES], playout, _BUDGET)


def _guess(game: AnyGame, view: Any, rng: Dice) -> tuple[Any, Seat] | None:
    """Returns a state that fits the view, and the seat that it asks, if the game can make one."""
    try:
        state = game.resample(view, rng)
    except NotImplementedError:
        return None
    question = game.prompt(state)
    assert question, "A bot is asked only when its seat is prompted."
    return state, question.seat


def _worth(outcome: Outcome | None, seat: Seat) -> int:
    """A win is worth 1 and a loss −1. A draw, or a game that is not over, is worth 0."""
    if outcome is None:
        return 0
    if seat in outcome.winners:
        return 1
    return -1 if outcome.winners or outcome.ranks[seat] > 1 else 0
