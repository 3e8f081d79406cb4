"""The heuristic bot: it plays whichever card most lowers the danger after the monsters' next move."""

from collections.abc import Sequence
from functools import cache, partial

from gnome_core.chance import Dice
from gnome_core.games.awakens.board import Direction
from gnome_core.games.awakens.cards import Card, Colour
from gnome_core.games.awakens.commands import AwakensCommand, Chase, Discard, EndTurn, Keep
from gnome_core.games.awakens.danger import Forecast, Lurking, without_crowded_traps
from gnome_core.games.awakens.dice import STEP_DIE
from gnome_core.games.awakens.view import View

_LURKING = 60
"""The danger of a monster that has moved and is still about, for each step roll that could breach."""
_CROWD = 5
"""So many monsters are too many to leave to one trap."""
_WORTH_KEEPING = 40
"""What an animal that goes sideways must gain, since later it may reach a picnic."""


def greedy(view: View, choices: Sequence[AwakensCommand], rng: Dice) -> AwakensCommand:
    """The default comes first, so it wins unless something gains. A played card is replaced for nothing."""
    rounds_left = (view.options.rounds or 0) - view.round
    lurking = _lurking(_LURKING if rounds_left else 0)
    forecast = Forecast(without_crowded_traps(view.board, _CROWD), view.options, rounds_left, lurking)
    return max(choices, key=partial(gain, forecast, _WORTH_KEEPING if rounds_left else 0))


def gain(forecast: Forecast, worth_keeping: int, command: AwakensCommand) -> int:
    match command:
        case Keep() | EndTurn():
            return 0
        case Discard():
            return _uselessness(command.card)
        case Chase() if command.card.direction is not Direction.OUT:
            return forecast.gain(command) - worth_keeping * forecast.throws
    return forecast.gain(command)


@cache
def _lurking(each_roll: int) -> Lurking:
    return cache(lambda spot: each_roll * max(1, STEP_DIE + 1 - spot.ring))


def _uselessness(card: Card) -> int:
    """Above 0 for a card that is worth swapping. Animals earn their place by going sideways, onto picnics."""
    if card.direction is Direction.IN:
        return 4
    if card.direction is Direction.OUT:
        return 3 if card.number == 1 else 2
    return int(card.number == 1 and card.colour is not Colour.PINK)
