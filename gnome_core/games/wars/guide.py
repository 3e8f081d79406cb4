"""The game in a newcomer's words."""

from types import MappingProxyType

from gnome_core.games.wars.options import Options
from gnome_core.games.wars.table.geometry import inches
from gnome_core.guide import Guide, Teams

_HOW_TO_PLAY = (
    "Leave the enemy with nobody standing, or have the higher score after the last turn. A dead gnome "
    "scores 1, a bear or gun 3, and another rider 2. An objective scores 5 if only your side is within 3in.",
    "Each turn, the units act one by one in random order. A gnome on foot moves 12in, or 6in if it also "
    "fires. Cover makes a figure harder to hit.",
    "Figures that touch an enemy fight a melee. When every unit has acted, priests and medics may treat the "
    "fallen. A unit at half strength or less may flee.",
)
_OPTIONS = {
    "width": "The table's size from west to east.",
    "depth": "The table's size from south to north.",
    "turns": "After this many turns, the higher score wins.",
    "howitzer_dead_zone": "No shell may be fired at a range between 24in and 36in.",
    "command_range": "Russian infantry can advance only within this distance of their officer.",
    "budget": "Neither army may cost more than this.",
}


def _teams(options: Options, seats: int) -> Teams:
    return tuple(tuple(range(side, seats, 2)) for side in (0, 1)) if seats > 2 else ()  # W54


def _option_values(options: Options) -> dict[str, str]:
    lengths = {"width": options.width, "depth": options.depth, "command_range": options.command_range}
    values = {key: inches(length) for key, length in lengths.items() if isinstance(length, int)}
    return values | {"armies": " against ".join(army.name for army in options.armies or ())}


GUIDE = Guide(
    _HOW_TO_PLAY,
    options=MappingProxyType(_OPTIONS),
    default_moves="the plainest move for you: your unit holds its ground and does not fire",
    teams=_teams,
    option_values=_option_values,
)
