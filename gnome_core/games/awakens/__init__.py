"""The Gnome Awakens, a cooperative board game of steering monsters away from a hidden town."""

from gnome_core.games.awakens.board import GNOMOHA, Board, Direction, Road, Spot
from gnome_core.games.awakens.cards import Card, Colour
from gnome_core.games.awakens.commands import Chase, Discard, EndTurn, Keep, LayPicnic, RaiseWall, SetTrap
from gnome_core.games.awakens.game import GAME
from gnome_core.games.awakens.movement import Move, Stop
from gnome_core.games.awakens.options import Copies, Difficulty, Face, Options
from gnome_core.games.awakens.view import View

__all__ = [
    "GAME",
    "GNOMOHA",
    "Board",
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
    "Move",
    "Options",
    "RaiseWall",
    "Road",
    "SetTrap",
    "Spot",
    "Stop",
    "View",
]
