"""The Gnome Awakens, a cooperative board game of steering monsters away from a hidden town."""

from gnome_core.games.awakens import events
from gnome_core.games.awakens.board import GNOMOHA, Direction, Road, Spot
from gnome_core.games.awakens.cards import Card, Colour
from gnome_core.games.awakens.commands import Chase, Discard, EndTurn, Keep, LayPicnic, RaiseWall, SetTrap
from gnome_core.games.awakens.game import GAME
from gnome_core.games.awakens.options import Copies, Difficulty, Face, Options
from gnome_core.games.awakens.view import View

__all__ = [
    "GAME",
    "GNOMOHA",
    "Card",
    "Chase",
    "Colour",
    "Copies",
    "Difficulty",
    "Direction",
    "Discard",
    "EndTurn",
    "Face",
    "Keep",
    "LayPicnic",
    "Options",
    "RaiseWall",
    "Road",
    "SetTrap",
    "Spot",
    "View",
    "events",
]
