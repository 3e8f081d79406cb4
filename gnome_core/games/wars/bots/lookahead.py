"""The search bot's candidates and playouts.

A playout gives one order, draws the next card, and scores the resulting state. Shots count at their odds and
are not rolled, since a few sampled volleys would show little but luck.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from gnome_core.chance import Dice
from gnome_core.game import Lookahead
from gnome_core.games.wars import commands
from gnome_core.games.wars.bots.appraisal import Appraisal
from gnome_core.games.wars.bots.exact_orders import aimed, detachments, tempting_targets
from gnome_core.games.wars.bots.greedy import greedy, ranked
from gnome_core.games.wars.check import check
from gnome_core.games.wars.commands import FigureOrder, Orders, UnitOrder, WarsCommand
from gnome_core.games.wars.rules.tactics import expand, fired_at, movement_of
from gnome_core.games.wars.state import Intent, Ordering, State
from gnome_core.games.wars.view import View, state_of
from gnome_core.refusal import Refusal

_BUDGET = 18
_CANDIDATES = 8
_SMALL_BATTLE = 40
"""A battle with more figures is slower to score, so it gets half the candidates and half the budget."""


def lookahead(view: View, choices: Sequence[WarsCommand], rng: Dice) -> Lookahead:
    """Only orders are searched. The greedy bot deploys, declares, pairs, treats and charges."""
    state, scale = state_of(view), 1 if len(view.figures) <= _SMALL_BATTLE else 2
    if not isinstance(phase := state.phase, Ordering) or phase.target is not None:
        return Lookahead([greedy(view, choices, rng)], lambda *_: 0, _BUDGET)
    side = state.units[phase.unit].side
    appraisal = Appraisal(state, side)
    distinct: dict[WarsCommand, WarsCommand] = {}
    for order in ranked(state, phase, choices):
        distinct.setdefault(movement_of(order) if isinstance(order, UnitOrder) else order, order)
    candidates = []
    for order in dict.fromkeys(_exact(state, phase, [*distinct.values()][: _CANDIDATES // scale], appraisal)):
        with suppress(Refusal):
            check(state, side, order)
            candidates.append(commands.Hold() if order == Orders() else order)
    return Lookahead(candidates or choices[:1], partial(_playout, appraisal, phase.unit), _BUDGET // scale)


def _exact(
    state: State, phase: Ordering, menu: Sequence[WarsCommand], appraisal: Appraisal
) -> Iterator[WarsCommand]:
    """Yields the menu's orders with better targets, and in the last two turns one that splits the unit."""
    unit, worths = phase.unit, appraisal.hits
    targets = tempting_targets(state, unit, worths)
    for order in menu:
        if not isinstance(order, UnitOrder):
            yield order
        elif isinstance(order, commands.Assault) or state.gun(unit):
            yield expand(state, phase, order)
        else:
            paths = {each.figure: each.path for each in expand(state, phase, order).figures if each.path}
            yield aimed(state, unit, paths, paths if fired_at(order) is None else (), targets, worths)
    if state.turn >= state.board.turns - 1 and phase.intent is Intent.MOVE:
        yield aimed(state, unit, *detachments(state, phase), targets, worths)


def _playout(
    appraisal: Appraisal,
    unit: int,
    state: State,
    order: WarsCommand,
    play: Callable[[State, WarsCommand], State],
) -> int:
    if isinstance(order, commands.Canister | commands.Shell):
        return appraisal.gunfire(unit, order) + appraisal.evaluate(play(state, commands.Hold()))
    if not isinstance(order, Orders):
        return appraisal.evaluate(play(state, order))
    moves = tuple(FigureOrder(each.figure, each.path) for each in order.figures if each.path)
    return appraisal.volley(order) + appraisal.evaluate(play(state, replace(order, figures=moves)))
