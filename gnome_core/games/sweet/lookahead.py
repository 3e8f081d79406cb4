"""The search bot's candidates and playouts.

A playout lasts one turn for each seat, and then counts points and cards.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

from gnome_core.chance import Dice
from gnome_core.game import Lookahead
from gnome_core.games.sweet.bot import worth
from gnome_core.games.sweet.choices import choices as choices_in
from gnome_core.games.sweet.choices import lays
from gnome_core.games.sweet.commands import Draw, SweetCommand, TakeFour, TakeOne
from gnome_core.games.sweet.scoring import deal_scores, side
from gnome_core.games.sweet.state import AwaitingBlock, Opening, State
from gnome_core.games.sweet.view import View
from gnome_core.games.sweet.view import view as view_of
from gnome_core.values import Seat

_BUDGET = 1000
_CANDIDATES = 4

# These weights are in tenths of a point.
_POINT = 10
_CARD = 4
_POINT_IN_HAND = 4
"""A point in hand counts for less, because its combination may still be blocked."""

_DRAW = Draw()


def lookahead(view: View, choices: Sequence[SweetCommand], rng: Dice) -> Lookahead:
    """The candidates are the greedy bot's best commands.

    The default is always among them, because the greedy bot lays and blocks too readily.
    """
    assert view.viewer is not None
    distinct: dict[Hashable, SweetCommand] = {}
    for command in sorted(choices, key=partial(worth, view, view.viewer), reverse=True):
        distinct.setdefault(_similarity_key(command), command)
    candidates = list(distinct.values())[:_CANDIDATES]
    if choices[0] not in candidates:
        candidates[-1] = choices[0]
    return Lookahead(candidates, partial(_playout, view.viewer), _BUDGET)


def _similarity_key(command: SweetCommand) -> Hashable:
    """Commands that differ only in the order of their two discards share a key, as that hardly matters."""
    return (
        (type(command), frozenset(command.discards)) if isinstance(command, TakeOne | TakeFour) else command
    )


def _playout(
    seat: Seat, state: State, command: SweetCommand, play: Callable[[State, SweetCommand], State]
) -> int:
    """Plays the command out, and returns the lead of the seat's side over the average seat."""
    deal, last_turn = state.deal, state.turn + state.seats
    state = play(state, command)
    while len(state.scores) < deal and state.turn <= last_turn:
        state = play(state, _likely_move(state))
    values = (
        _position_values(state)
        if len(state.scores) < deal
        else [_POINT * score for score in state.scores[-1]]
    )
    ours = side(seat, state.options.teams)
    return state.seats * sum(values[each] for each in ours) - len(ours) * sum(values)


def _likely_move(state: State) -> SweetCommand:
    """Returns the greedy bot's move, but always opens with a draw, since scoring every discard is slow."""
    if isinstance(state.phase, Opening):
        return _DRAW
    if len(choices := choices_in(state)) == 1:
        return choices[0]
    seat = state.phase.asked if isinstance(state.phase, AwaitingBlock) else state.active
    return max(choices, key=partial(worth, view_of(state, seat), seat))


def _position_values(state: State) -> list[int]:
    """Scores each seat's position in an unfinished deal."""
    points, values = state.options.points, []
    for seat, score in enumerate(deal_scores(points, state.laid, None)):
        hand = state.hands[seat]
        best = max((points.of(lay.declaration) for lay in lays(hand, state.joker(seat))), default=0)
        values.append(_POINT * score + _CARD * len(hand) + _POINT_IN_HAND * best)
    return values
