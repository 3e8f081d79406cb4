"""Gnome sweet Gnome, a card game with hidden hands and out-of-turn blocks."""

from gnome_core.games.sweet import events
from gnome_core.games.sweet.cards import Card, Element
from gnome_core.games.sweet.combinations import Declaration
from gnome_core.games.sweet.commands import Allow, Block, Draw, EndTurn, Keep, Lay, Pick, TakeFour, TakeOne
from gnome_core.games.sweet.game import GAME
from gnome_core.games.sweet.options import Options, Points
from gnome_core.games.sweet.view import View

__all__ = [
    "GAME",
    "Allow",
    "Block",
    "Card",
    "Declaration",
    "Draw",
    "Element",
    "EndTurn",
    "Keep",
    "Lay",
    "Options",
    "Pick",
    "Points",
    "TakeFour",
    "TakeOne",
    "View",
    "events",
]
