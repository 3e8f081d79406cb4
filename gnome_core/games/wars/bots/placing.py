"""Where the bots deploy a unit."""

from collections import Counter
from collections.abc import Sequence

from gnome_core.games.wars.commands import Deploy, WarsCommand
from gnome_core.games.wars.rules.tactics import centre_of
from gnome_core.games.wars.state import State
from gnome_core.games.wars.table.geometry import INCH, Length, Point, distance

_CROWDING = 6 * INCH
"""Each friendly unit that already faces an objective makes it seem this much farther away."""


def best_place(state: State, unit: int, choices: Sequence[WarsCommand]) -> WarsCommand:
    """Picks the place that is nearest to an objective, with a clear way to it that no friend is taking."""
    side, board = state.units[unit].side, state.board
    centre = Point(board.width // 2, board.depth // 2)
    goals = [each.at for each in board.options.objectives] or [centre]
    friends = [
        centre_of(figures)
        for each in state.units
        if each.side == side and (figures := state.standing(each.id))
    ]
    faced = Counter(min(goals, key=lambda goal: distance(at, goal)) for at in friends)
    gait = state.gait(state.figures[state.units[unit].figures[0]])

    def effort(at: Point) -> tuple[Length, Length]:
        detours = {goal: _CROWDING if board.terrain.stops(gait, at, goal) else 0 for goal in goals}
        return min(distance(at, goal) + _CROWDING * faced[goal] + detours[goal] for goal in goals), distance(
            at, centre
        )

    places = [
        (effort(each.at), index) for index, each in enumerate(choices) if isinstance(each, Deploy) and each.at
    ]
    return choices[min(places)[1] if places else 0]
