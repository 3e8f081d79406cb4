"""Objectives and victory (W39, W40, W54)."""

from gnome_core.games.wars.state import SIDES, Finished, State, opponent, side_of
from gnome_core.games.wars.table.armies import BEAR_RADIUS
from gnome_core.games.wars.table.figures import STANDING, Figure, Status, around
from gnome_core.games.wars.table.geometry import INCH, Point, within
from gnome_core.values import Outcome, Seat

GNOME, RIDER, BEAR, GUN, OBJECTIVE = 1, 2, 3, 3, 5
HELD_WITHIN = 3 * INCH


def worth(state: State, figure: Figure) -> int:
    unit = state.units[figure.unit]
    return BEAR if unit.bears else RIDER if unit.mounted else GNOME


def guards(state: State, at: Point) -> list[Figure]:
    close = around(at, HELD_WITHIN + BEAR_RADIUS, state.figures)
    return [
        each for each in close if each.status is STANDING and within(each.at, at, HELD_WITHIN + each.radius)
    ]


def holder(state: State, at: Point) -> Seat | None:
    sides = {each.side for each in guards(state, at)}
    return sides.pop() if len(sides) == 1 else None


def scores(state: State) -> tuple[int, ...]:
    points = [0, 0]
    for figure in state.figures:
        if figure.status is Status.DEAD:
            points[opponent(figure.side)] += worth(state, figure)
    for unit in state.units:
        if unit.gun and unit.gun.destroyed:
            points[opponent(unit.side)] += GUN
    for objective in state.board.options.objectives:
        if (side := holder(state, objective.at)) is not None:
            points[side] += OBJECTIVE
    return tuple(points)


def outcome(state: State) -> Outcome | None:
    if not isinstance(phase := state.phase, Finished):
        return None
    points = scores(state)
    losers = phase.losers or [side for side in SIDES if points[side] <= points[opponent(side)]]
    seats = range(state.seats)
    # A seat that left the battle to its ally comes last, whatever became of its side (W54).
    places = [(seat in state.conceded, side_of(seat) in losers) for seat in seats]
    ranks = tuple(1 + len([other for other in places if other < place]) for place in places)
    winners = tuple(seat for seat in seats if not any(places[seat]))
    return Outcome(ranks, tuple(points[side_of(seat)] for seat in seats), winners, phase.reason)
