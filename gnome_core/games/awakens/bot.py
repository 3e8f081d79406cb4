"""The greedy bot plays whichever card most lowers the danger from the monsters' next move."""

from collections.abc import Sequence
from functools import cache, lru_cache, partial

from gnome_core.chance import Dice
from gnome_core.games.awakens.board import Direction
from gnome_core.games.awakens.cards import Card, Colour
from gnome_core.games.awakens.commands import AwakensCommand, Chase, Discard, EndTurn, Keep
from gnome_core.games.awakens.danger import DangerModel, FutureDanger, without_crowded_traps
from gnome_core.games.awakens.dice import STEP_DIE
from gnome_core.games.awakens.view import View

_FUTURE_DANGER = 60
"""A monster that survives its move adds this much danger for each step roll that could then breach."""
_CROWD = 5
"""One trap is not trusted to stop this many monsters."""
_WORTH_KEEPING = 40
"""A sideways animal must gain this much to be played now, since later it may reach a picnic."""


def greedy(view: View, choices: Sequence[AwakensCommand], rng: Dice) -> AwakensCommand:
    """The default is the first choice, so it wins unless another gains something.

    Playing a card costs nothing, because the hand is refilled.
    """
    rounds_left = (view.options.rounds or 0) - view.round
    future_danger = _future_danger(_FUTURE_DANGER if rounds_left else 0)
    model = DangerModel(without_crowded_traps(view.board, _CROWD), view.options, rounds_left, future_danger)
    return max(choices, key=partial(gain, model, _WORTH_KEEPING if rounds_left else 0))


def gain(model: DangerModel, worth_keeping: int, command: AwakensCommand) -> int:
    """Scores a command by the danger that it removes, or a discard by how weak its card is."""
    match command:
        case Keep() | EndTurn():
            return 0
        case Discard():
            return _discard_value(command.card)
        case Chase() if command.card.direction is not Direction.OUT:
            return model.gain(command) - worth_keeping * model.outcomes
    return model.gain(command)


@lru_cache(maxsize=64)
def _future_danger(each_roll: int) -> FutureDanger:
    return cache(lambda spot: each_roll * max(1, STEP_DIE + 1 - spot.ring))


def _discard_value(card: Card) -> int:
    """Returns more than 0 for a card that is worth swapping.

    Sideways animals are kept, because they can chase a monster onto a picnic.
    """
    if card.direction is Direction.IN:
        return 4
    if card.direction is Direction.OUT:
        return 3 if card.number == 1 else 2
    return 1 if card.number == 1 and card.colour is not Colour.PINK else 0
