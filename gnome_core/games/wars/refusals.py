"""This game's refusal codes, and the look-ups that can raise a refusal."""

from enum import auto

from gnome_core.games.wars.state import State
from gnome_core.games.wars.table.figures import Figure
from gnome_core.games.wars.table.geometry import Length
from gnome_core.refusal import Refusal, RefusalCode
from gnome_core.values import Seat


class Code(RefusalCode):
    WRONG_PHASE = auto()
    NO_SUCH_FIGURE = auto()
    NO_SUCH_UNIT = auto()
    NO_SUCH_PLACE = auto()
    WRONG_UNIT = auto()
    ORDERED_TWICE = auto()
    NOT_STANDING = auto()
    LOCKED = auto()
    MAY_NOT_MOVE = auto()
    MAY_NOT_FIRE = auto()
    BAD_PATH = auto()
    OFF_TABLE = auto()
    TOO_FAR = auto()
    BLOCKED = auto()
    OVERLAP = auto()
    CONTACT = auto()
    NO_OFFICER = auto()
    BAD_CHARGE = auto()
    BAD_TARGET = auto()
    OUT_OF_RANGE = auto()
    OUT_OF_SIGHT = auto()
    CANNOT_HIT = auto()
    NO_CREW = auto()
    NO_COVER = auto()
    BAD_PAIRING = auto()
    BAD_PATIENT = auto()
    NOT_IN_PLAY = auto()
    OUTSIDE_ZONE = auto()
    BAD_PLACEMENT = auto()


def refused(code: Code, rule: str, who: Figure, problem: str, **lengths: Length) -> Refusal:
    """Builds a refusal that opens with the figure's name.

    Its details are the figure's id and any lengths, in hundredths of an inch.
    """
    details = {"figure": who.id} if who.id >= 0 else {}
    return Refusal(code, rule, f"{who.name} {problem}.", {k: str(v) for k, v in (details | lengths).items()})


def find_figure(state: State, id: int) -> Figure:
    if not 0 <= id < len(state.figures):
        message = f"There is no figure {id}: they are 0 to {len(state.figures) - 1}."
        raise Refusal(Code.NO_SUCH_FIGURE, "W39", message)
    return state.figures[id]


def check_unit(state: State, id: int) -> None:
    if not 0 <= id < len(state.units):
        raise Refusal(
            Code.NO_SUCH_UNIT, "W39", f"There is no unit {id}: they are 0 to {len(state.units) - 1}."
        )


def standing_in(state: State, unit: int, rule: str) -> list[Figure]:
    check_unit(state, unit)
    if not (figures := state.standing(unit)):
        raise Refusal(Code.NOT_STANDING, rule, f"Unit {unit} has nobody standing.")
    return figures


def enemy_unit(state: State, side: Seat, unit: int, rule: str) -> list[Figure]:
    """Returns an enemy unit's standing figures. Raises Refusal if it has none, or is not an enemy."""
    figures = standing_in(state, unit, rule)
    if state.units[unit].side == side:
        raise Refusal(Code.BAD_TARGET, rule, f"Unit {unit} is not an enemy.")
    return figures
