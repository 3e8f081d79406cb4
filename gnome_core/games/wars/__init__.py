"""Gnome Wars with the Russian variant, a miniatures skirmish on a table with no grid."""

from gnome_core.games.wars import events
from gnome_core.games.wars.commands import (
    Advance,
    Assault,
    Bout,
    Canister,
    Charge,
    Declare,
    EndRounds,
    FigureOrder,
    Fire,
    FormUp,
    Hold,
    Orders,
    Pair,
    Shell,
    TakeCover,
    Treat,
    Withdraw,
)
from gnome_core.games.wars.game import GAME
from gnome_core.games.wars.options import Options
from gnome_core.games.wars.preview.types import Preview
from gnome_core.games.wars.state import Intent
from gnome_core.games.wars.table.geometry import Point
from gnome_core.games.wars.view import View

__all__ = [
    "GAME",
    "Advance",
    "Assault",
    "Bout",
    "Canister",
    "Charge",
    "Declare",
    "EndRounds",
    "FigureOrder",
    "Fire",
    "FormUp",
    "Hold",
    "Intent",
    "Options",
    "Orders",
    "Pair",
    "Point",
    "Preview",
    "Shell",
    "TakeCover",
    "Treat",
    "View",
    "Withdraw",
    "events",
]
