"""What holds a figure back: an absent officer (W11), or a figure that it needs in play (W60)."""

from gnome_core.games.wars.refusals import Code, refused
from gnome_core.games.wars.state import State
from gnome_core.games.wars.table.figures import STANDING, Figure
from gnome_core.games.wars.table.geometry import inches
from gnome_core.refusal import Refusal


def unsupported(state: State, figure: Figure) -> bool:
    """Returns whether the figure needs another in play, and its side has none standing (W60)."""
    if not (state.board.needed and (name := state.profile(figure).needs_in_play)):
        return False
    return all(state.figures[id].status is not STANDING for id in state.board.needed[figure.side, name])


def held_back(state: State, figure: Figure) -> bool:
    """Returns whether the figure may not advance on this card."""
    return (state.profile(figure).needs_officer and not _is_led(state, figure)) or unsupported(state, figure)


def leaderless(state: State, unit: int) -> bool:
    """Returns whether none of the unit's free figures may advance."""
    return all(held_back(state, each) for each in state.free(unit))


def restrained(state: State, figure: Figure, act: str) -> Refusal:
    """Refuses an act, such as "near the enemy", by a figure that is held back."""
    if unsupported(state, figure):
        problem = f"has no {state.profile(figure).needs_in_play} in play, and may not {act}"
        return refused(Code.NOT_IN_PLAY, "W60", figure, problem)
    reach = state.board.options.command_range
    where = f" within {inches(reach)}" if isinstance(reach, int) and state.officers(figure.unit) else ""
    return refused(Code.NO_OFFICER, "W11", figure, f"has no officer{where}, and may not {act}")


def _is_led(state: State, figure: Figure) -> bool:
    officers, reach = state.officers(figure.unit), state.board.options.command_range
    if not isinstance(reach, int):  # In revision 1, an officer leads from anywhere.
        return bool(officers)
    return any(each.near(figure, reach) for each in officers)
