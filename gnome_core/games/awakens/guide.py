"""The game in a newcomer's words."""

from types import MappingProxyType

from gnome_core.guide import Guide

_HOW_TO_PLAY = (
    "You play as one team. Keep the monsters out of Gnomoha, in the centre, to the end of the last round and "
    "you all win. When the breaches reach their limit, you all lose.",
    "On your turn you may swap one card. Then the colour die is rolled, and you play as many cards as you "
    "like. A trap, wall or picnic needs its colour on the die, and an animal can always be played.",
    "After everyone's turn, each monster moves 1 to 4 steps in a rolled direction, and more arrive. A "
    "monster that finds a picnic leaves for good.",
)
_WAYS = {"in": "inwards", "out": "outwards", "clockwise": "clockwise", "anticlockwise": "anticlockwise"}
_CARDS = {
    **{name: f"Chases one monster {way}, for up to this many steps." for name, way in _WAYS.items()},
    "trap": "Holds the first monster that steps on it, for this many rounds.",
    "wall": "Closes one road, for this many rounds.",
    "picnic": "Lasts one round. A monster that finds it leaves for good.",
}
_OPTIONS = {
    "difficulty": "Easy forgives one breach. Hard lasts longer, and its monsters mostly head inwards.",
    "rounds": "Survive this many rounds to win.",
    "breaches": "You lose when this many monsters have reached Gnomoha.",
    "exact_picnics": "A monster walks past a picnic unless its move ends there.",
    "rings": "How many rings of spots lie around Gnomoha.",
}

GUIDE = Guide(
    _HOW_TO_PLAY,
    MappingProxyType(_CARDS),
    MappingProxyType(_OPTIONS),
    "an empty turn for you: it keeps your hand and plays no card",
    teams=lambda options, seats: (tuple(range(seats)),),
)
