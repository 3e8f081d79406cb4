"""The game in a newcomer's words."""

from types import MappingProxyType

from msgspec import UNSET, structs

from gnome_core.games.sweet.cards import OPPOSITE, Element
from gnome_core.games.sweet.commands import Lay, SweetCommand
from gnome_core.games.sweet.options import Options
from gnome_core.games.sweet.scoring import side
from gnome_core.games.sweet.view import View
from gnome_core.guide import Guide, Teams
from gnome_core.text.phrases import counted

_HOW_TO_PLAY = (
    "Lay sets of three cards for points. The highest total after the last deal wins.",
    "First claim an element. Its cards are your jokers for this deal.",
    "On your turn, draw two cards or pay two for discards. Then lay any sets: three of one element, three "
    "of one kind (a gnome set), or a pair and a joker (a wild set). Three equal cards are a double.",
    "A rival may spend one card to block a set as it is laid, and then it scores nothing.",
    "A deal ends when the pile runs out, or when someone closes it with four sets, among them a gnome set "
    "and an element set.",
)
_CARDS = {
    **{
        element.value: f"Blocks a {element} element set or double. As your joker, it blocks any wild or "
        "joker set."
        for element in Element
    },
    **{kind.value: f"Blocks a gnome set or double of {opposite}." for kind, opposite in OPPOSITE.items()},
}
_OPTIONS = {
    "deals": "How many deals are played. Their points add up.",
    "first_seat": "The seat that starts the first deal, counted from 0.",
    "teams": "With four seats, seats 0 and 2 add their points together against seats 1 and 3.",
    "stall_turns": "After this many turns without a draw, the next player must draw.",
    "last_draw_ends_at_once": "Drawing the last card ends the deal before that player can lay.",
    "points": "What each kind of set scores, and the bonus for closing a deal.",
    "wild_kind_counts": "The opposite of a wild card's own kind blocks its gnome set too.",
    "max_blocks": "How often each player may block in one deal.",
}


def caption(view: View, command: SweetCommand) -> str:
    """Says what a combination would score."""
    if not isinstance(command, Lay):
        return ""
    return f"for {counted(view.options.points.of(command.declaration), 'point')}"


def _teams(options: Options, seats: int) -> Teams:
    return (side(0, teams=True), side(1, teams=True)) if options.teams else ()


def _option_values(options: Options) -> dict[str, str]:
    points = structs.asdict(options.points).items()
    values = {"points": ", ".join(f"{name.replace('_', ' ')} {score}" for name, score in points)}
    if options.max_blocks is not UNSET:
        three, four = ("any number" if n is None else str(n) for n in structs.astuple(options.max_blocks))
        values["max_blocks"] = three if three == four else f"{three} with three seats, {four} with four"
    return values


GUIDE = Guide(
    _HOW_TO_PLAY,
    MappingProxyType(_CARDS),
    MappingProxyType(_OPTIONS),
    "the plainest move for you: it draws, lays nothing and never blocks",
    _teams,
    _option_values,
)
