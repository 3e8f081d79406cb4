"""The search bot's candidates and playouts.

A playout finishes the seat's turn, and scores the board as if the monsters moved next. Their move is summed
over every outcome of the dice, because a breach is rare and a few samples would miss it.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial

from gnome_core.chance import Dice
from gnome_core.game import Lookahead
from gnome_core.games.awakens.board import Board, Direction, Spot, Trap, Wall
from gnome_core.games.awakens.bot import gain
from gnome_core.games.awakens.cards import Card, Colour
from gnome_core.games.awakens.choices import choices as choices_in
from gnome_core.games.awakens.commands import AwakensCommand, EndTurn, Keep
from gnome_core.games.awakens.danger import CONTENT, TRAPPED, DangerModel, FutureDanger, without_crowded_traps
from gnome_core.games.awakens.options import Options
from gnome_core.games.awakens.state import State
from gnome_core.games.awakens.view import View

_BUDGET = 40
_CANDIDATES_FOR_A_CARD = 2
_CROWD = 2
"""With this many monsters behind one trap, a second defence is worth trying."""
_HORIZON = 4
"""Danger is estimated this many rounds ahead."""
_STAYING = 80
"""The seats are assumed to leave this percentage of the monsters on the board after each round."""

# These weights are in the units of danger.py.
_LATER_BREACH = 500
"""A later breach counts for less, because the seats have another round to prevent it."""
_WORTH_KEEPING = 20
_HAND_WEIGHT = 5


def lookahead(view: View, choices: Sequence[AwakensCommand], rng: Dice) -> Lookahead:
    """The candidates are the default and the most promising ways to use each card."""
    candidates, taken = [], Counter[Card | None]()
    for command in sorted(choices, key=_gains(view), reverse=True):
        card = None if isinstance(command, Keep | EndTurn) else command.card
        taken[card] += 1
        if taken[card] <= _CANDIDATES_FOR_A_CARD:
            candidates.append(command)
    return Lookahead(candidates, _playout, _BUDGET)


def _playout(state: State, command: AwakensCommand, play: Callable[[State, AwakensCommand], State]) -> int:
    while not isinstance(command, EndTurn):
        state = play(state, command)
        command = max(choices_in(state), key=_gains(state))
    return -_danger(state)


def _gains(table: State | View) -> Callable[[AwakensCommand], int]:
    """Scores commands as the greedy bot does, but knows which spots lead to a picnic in the long run."""
    options, board, left = table.options, table.board, _rounds_left(table)
    future_danger = _future_danger(
        options, _next_round(Board(board.rings, picnics=board.picnics)), min(left, _HORIZON)
    )
    model = DangerModel(without_crowded_traps(board, _CROWD), options, left, future_danger)
    return partial(gain, model, _WORTH_KEEPING if left else 0)


def _danger(state: State) -> int:
    """Returns the danger from present and future monsters, less the value of the cards in hand."""
    options, board, left = state.options, state.board, _rounds_left(state)
    future_danger = _future_danger(options, _next_round(board), min(left, _HORIZON))
    model = DangerModel(board, options, left, future_danger)
    trapped = sum(future_danger(monster.spot) // TRAPPED for monster in board.monsters if monster.trapped)
    newcomers = (
        _newcomers(options, board, board.lots, min(left, _HORIZON)) * (state.seats + 1) // len(board.lots)
    )
    hand_value = _HAND_WEIGHT * sum(map(_card_value, state.hands[state.active])) if left else 0
    return model.total() + model.outcomes * (trapped + newcomers + CONTENT * state.content - hand_value)


def _card_value(card: Card) -> int:
    """Estimates how much better the card is than the one that would be drawn in its place."""
    if card.direction in (Direction.IN, Direction.OUT):
        return card.number - 5
    if card.colour is Colour.PINK:
        return 2
    return card.number - (1 if card.colour is Colour.YELLOW else 2)


def _rounds_left(table: State | View) -> int:
    return (table.options.rounds or 0) - table.round


def _next_round(board: Board) -> Board:
    """Returns the pieces that should remain next round (A20). An armed trap is trusted for one round only."""
    walls = [Wall(wall.road, wall.counter - 1) for wall in board.walls if wall.counter > 1]
    traps = [Trap(trap.spot, 0) for trap in board.traps if trap.holds is None and trap.counter]
    picnics = [picnic for picnic in board.picnics if picnic.counter is None]
    return Board(board.rings, picnics=tuple(picnics), traps=tuple(traps), walls=tuple(walls))


@lru_cache(maxsize=512)
def _future_danger(options: Options, board: Board, rounds: int) -> FutureDanger:
    """Returns a monster's danger over so many rounds, as a function that works out each spot on demand."""
    if not rounds:
        return lambda spot: 0
    model = DangerModel(
        board, options, 0, _future_danger(options, _next_round(board), rounds - 1), _LATER_BREACH
    )
    return cache(lambda spot: model.danger(spot) * _STAYING // (100 * model.outcomes))


def _newcomers(options: Options, board: Board, lots: Sequence[Spot], rounds: int) -> int:
    """Returns the danger if one monster spawns on each lot before each of the rounds."""
    danger = 0
    for left in range(rounds, 0, -1):
        board = _next_round(board)
        danger += sum(map(_future_danger(options, board, left), lots))
    return danger
