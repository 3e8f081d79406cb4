"""The Gnome Awakens, a cooperative board game of steering monsters away from a hidden town."""

from gnome_core.games.awakens import events
from gnome_core.games.awakens.board import GNOMOHA, Board, Direction, Monster, Picnic, Road, Spot, Trap, Wall
from gnome_core.games.awakens.cards import Card, Colour
from gnome_core.games.awakens.commands import (
    AwakensCommand,
    Chase,
    Discard,
    EndTurn,
    Keep,
    LayPicnic,
    RaiseWall,
    SetTrap,
)
from gnome_core.games.awakens.events import ShownEvent
from gnome_core.games.awakens.game import GAME
from gnome_core.games.awakens.movement import Move, Stop
from gnome_core.games.awakens.options import Copies, Difficulty, Face, Options
from gnome_core.games.awakens.state import Finished, MonstersMoving, Opening, Phase, Playing, SettingUp
from gnome_core.games.awakens.view import SeatView, View

__all__ = [
    "GAME",
    "GNOMOHA",
    "AwakensCommand",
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
    "Finished",
    "Keep",
    "LayPicnic",
    "Monster",
    "MonstersMoving",
    "Move",
    "Opening",
    "Options",
    "Phase",
    "Picnic",
    "Playing",
    "RaiseWall",
    "Road",
    "SeatView",
    "SetTrap",
    "SettingUp",
    "ShownEvent",
    "Spot",
    "Stop",
    "Trap",
    "View",
    "Wall",
    "events",
]
