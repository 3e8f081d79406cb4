"""Builds exact orders that the menu lacks: each figure picks its own target, or a unit splits up."""

from collections import Counter
from collections.abc import Collection, Sequence
from heapq import nlargest

from msgspec.structs import replace

from gnome_core.games.wars.bots.appraisal import chance_of
from gnome_core.games.wars.bots.greedy import POINT, after_saves
from gnome_core.games.wars.commands import FigureOrder, Orders
from gnome_core.games.wars.rules.orders import firing_from, limits_for
from gnome_core.games.wars.rules.paths import PathChecker
from gnome_core.games.wars.rules.routing import legal_path_toward
from gnome_core.games.wars.rules.scoring import HELD_WITHIN
from gnome_core.games.wars.rules.tactics import centre_of
from gnome_core.games.wars.state import Ordering, State
from gnome_core.games.wars.table.figures import Figure, nearest_first
from gnome_core.games.wars.table.geometry import INCH, Path, Point, distance, within

_TARGETS = 9
_DETACHMENT = 3
"""At most this many figures are sent to one objective."""


def tempting_targets(state: State, unit: int, worths: Sequence[int]) -> list[Figure]:
    """Returns the few enemies that are worth most for their distance. `worths` is indexed by figure id."""
    free = state.free(unit)
    centre, exposed = centre_of(free), [each for each in state.enemies(free[0].side) if not each.locked]

    def appeal(enemy: Figure) -> int:
        return after_saves(state, enemy, worths[enemy.id] * INCH) // (distance(centre, enemy.at) + 6 * INCH)

    return nlargest(_TARGETS, exposed, key=appeal)


def aimed(
    state: State,
    unit: int,
    paths: dict[int, Path],
    running: Collection[int],
    targets: Sequence[Figure],
    worths: Sequence[int],
) -> Orders:
    """Gives each figure that is not running the shot, early or late, that adds most to those before it."""
    orders, down = [], Counter[int]()
    for figure in state.free(unit):
        order = FigureOrder(figure.id, paths.get(figure.id, ()))
        if figure.id not in running and (weapon := state.weapon(figure)):
            shots = []
            for late in (False, True) if order.path else (False,):
                shooter = firing_from(figure, replace(order, late=late))
                for target in targets:
                    chance = chance_of(state, shooter, weapon, target) * (POINT - down[target.id]) // POINT
                    shots.append((chance * worths[target.id], chance, late, target.id))
            value, chance, late, chosen = max(shots, default=(0, 0, False, 0))
            if value > 0:
                order = replace(order, target=chosen, late=late)
                down[chosen] = min(down[chosen] + chance, POINT)
        if order.path or order.target is not None:
            orders.append(order)
    return Orders(tuple(orders))


def detachments(state: State, phase: Ordering) -> tuple[dict[int, Path], list[int]]:
    """Returns paths that take a few figures to each objective in reach, and the figures that must run."""
    bases, idle = state.bases(), state.free(phase.unit)
    centre, paths, running = centre_of(idle), {}, []
    goals = [each.at for each in state.board.options.objectives]
    goals = [goal for goal in goals if any(_may_reach(state, each, goal) for each in idle)]
    share = max(min(_DETACHMENT, len(idle) // max(len(goals), 1)), 1)
    # The farthest objective has the fewest figures that can reach it, so it chooses first.
    for goal in sorted(goals, key=lambda goal: -distance(centre, goal)):
        for figure in nearest_first(goal, idle)[:share]:
            for firing in (True, False):
                limits = replace(limits_for(state, phase, figure, firing), no_contact_rule="W48")
                path = (
                    ()
                    if _holds(figure, goal)
                    else legal_path_toward(PathChecker(state, figure, limits, bases.values()), goal)
                )
                if _holds(arrived := replace(figure, at=path[-1]) if path else figure, goal):
                    paths[figure.id], bases[figure.id] = path, arrived
                    running += [] if firing else [figure.id]
                    idle.remove(figure)
                    break
    return paths, running


def _may_reach(state: State, figure: Figure, goal: Point) -> bool:
    return within(figure.at, goal, state.profile(figure).move + HELD_WITHIN + figure.radius)


def _holds(figure: Figure, goal: Point) -> bool:
    return within(figure.at, goal, HELD_WITHIN + figure.radius)
