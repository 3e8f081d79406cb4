"""What the search bot needs. It plays out its own turn, and judges the board as if the monsters moved next.

Their move is summed over every throw and not sampled: a breach is rare, and a few samples would miss it.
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
from gnome_core.games.awakens.danger import CONTENT, TRAPPED, Forecast, Lurking, without_crowded_traps
from gnome_core.games.awakens.options import Options
from gnome_core.games.awakens.state import State
from gnome_core.games.awakens.view import View

_BUDGET = 40
_CANDIDATES_FOR_A_CARD = 2
_CROWD = 2
"""So many monsters behind one trap make it worth trying a second defence."""
_HORIZON = 4
"""Rounds."""
_STAYING = 80
"""The percentage of monsters that the seats leave on the board from one round to the next."""

# In the forecast's units of danger.
_LATER_BREACH = 500
"""The seats have another round to prevent it."""
_WORTH_KEEPING = 20
_PROMISE = 5


def lookahead(view: View, choices: Sequence[AwakensCommand], rng: Dice) -> Lookahead:
    """The default, and the most promising ways to use each card."""
    candidates, taken = [], Counter[Card | None]()
    for command in sorted(choices, key=_gains(view), reverse=True):
        taken[card := None if isinstance(command, Keep | EndTurn) else command.card] += 1
        if taken[card] <= _CANDIDATES_FOR_A_CARD:
            candidates.append(command)
    return Lookahead(candidates, _playout, _BUDGET)


def _playout(state: State, command: AwakensCommand, play: Callable[[State, AwakensCommand], State]) -> int:
    while not isinstance(command, EndTurn):
        state = play(state, command)
        command = max(choices_in(state), key=_gains(state))
    return -_danger(state)


def _gains(table: State | View) -> Callable[[AwakensCommand], int]:
    """Like greedy's, but knowing which spots lead to a picnic in the long run."""
    options, board, left = table.options, table.board, _rounds_left(table)
    lurking = _lurking(options, _a_round_on(Board(board.rings, picnics=board.picnics)), min(left, _HORIZON))
    forecast = Forecast(without_crowded_traps(board, _CROWD), options, left, lurking)
    return partial(gain, forecast, _WORTH_KEEPING if left else 0)


def _danger(state: State) -> int:
    """From the monsters on the board and those to come, less the promise of the cards in hand."""
    options, board, left = state.options, state.board, _rounds_left(state)
    lurking = _lurking(options, _a_round_on(board), min(left, _HORIZON))
    forecast = Forecast(board, options, left, lurking)
    trapped = sum(lurking(monster.spot) // TRAPPED for monster in board.monsters if monster.trapped)
    newcomers = (
        _newcomers(options, board, board.lots, min(left, _HORIZON)) * (state.seats + 1) // len(board.lots)
    )
    promise = _PROMISE * sum(map(_promise, state.hands[state.active])) if left else 0
    return forecast.total() + forecast.throws * (trapped + newcomers + CONTENT * state.content - promise)


def _promise(card: Card) -> int:
    """How much better it is to hold than whatever would be drawn in its place."""
    if card.direction in (Direction.IN, Direction.OUT):
        return card.number - 5
    if card.colour is Colour.PINK:
        return 2
    return card.number - (1 if card.colour is Colour.YELLOW else 2)


def _rounds_left(table: State | View) -> int:
    return (table.options.rounds or 0) - table.round


def _a_round_on(board: Board) -> Board:
    """The pieces to count on in the next round (A20). An armed trap is trusted for that one alone."""
    walls = [Wall(wall.road, wall.counter - 1) for wall in board.walls if wall.counter > 1]
    traps = [Trap(trap.spot, 0) for trap in board.traps if trap.holds is None and trap.counter]
    picnics = [picnic for picnic in board.picnics if picnic.counter is None]
    return Board(board.rings, picnics=tuple(picnics), traps=tuple(traps), walls=tuple(walls))


@lru_cache(maxsize=512)
def _lurking(options: Options, board: Board, rounds: int) -> Lurking:
    """Returns a monster's danger over so many rounds, as a function that works out each spot on demand."""
    if not rounds:
        return lambda spot: 0
    forecast = Forecast(board, options, 0, _lurking(options, _a_round_on(board), rounds - 1), _LATER_BREACH)
    return cache(lambda spot: forecast.danger(spot) * _STAYING // (100 * forecast.throws))


def _newcomers(options: Options, board: Board, lots: Sequence[Spot], rounds: int) -> int:
    """Returns the danger if one monster spawns on each lot before each of the rounds."""
    danger = 0
    for left in range(rounds, 0, -1):
        board = _a_round_on(board)
        danger += sum(map(_lurking(options, board, left), lots))
    return danger
