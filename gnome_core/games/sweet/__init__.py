"""Gnome sweet Gnome, a card game with hidden hands and out-of-turn blocks."""

from gnome_core.games.sweet import events
from gnome_core.games.sweet.cards import Card, Element
from gnome_core.games.sweet.combinations import Combination, Declaration
from gnome_core.games.sweet.commands import (
    Allow,
    Block,
    Draw,
    EndTurn,
    Keep,
    Lay,
    Pick,
    SweetCommand,
    TakeFour,
    TakeOne,
)
from gnome_core.games.sweet.events import ShownEvent
from gnome_core.games.sweet.game import GAME
from gnome_core.games.sweet.options import BlockLimit, Options, Points
from gnome_core.games.sweet.state import (
    AwaitingBlock,
    ChoosingElement,
    Dealing,
    Finished,
    Laying,
    Opening,
    Phase,
    Salvaging,
)
from gnome_core.games.sweet.view import SeatView, View

__all__ = [
    "GAME",
    "Allow",
    "AwaitingBlock",
    "Block",
    "BlockLimit",
    "Card",
    "ChoosingElement",
    "Combination",
    "Dealing",
    "Declaration",
    "Draw",
    "Element",
    "EndTurn",
    "Finished",
    "Keep",
    "Lay",
    "Laying",
    "Opening",
    "Options",
    "Phase",
    "Pick",
    "Points",
    "Salvaging",
    "SeatView",
    "ShownEvent",
    "SweetCommand",
    "TakeFour",
    "TakeOne",
    "View",
    "events",
]
