"""Rules for three gnome games, with a log that anyone can verify.

The names below, and those that each game's package exports, are the library. Other modules may change.
"""

from gnome_core import events
from gnome_core.chance import QuickChance
from gnome_core.game import Game
from gnome_core.games import GAME_IDS, find_game
from gnome_core.log.reading import read_receipts
from gnome_core.log.records import Entry
from gnome_core.log.report import Fault, FaultKind, Report, Verdict
from gnome_core.log.signatures import Receipt
from gnome_core.log.verifying import verify
from gnome_core.match import Match, load, new_match
from gnome_core.position import Prompt, Status
from gnome_core.refusal import Refusal
from gnome_core.values import Command, Event, Outcome, Roll
from gnome_core.written import read_toml

__all__ = [
    "GAME_IDS",
    "Command",
    "Entry",
    "Event",
    "Fault",
    "FaultKind",
    "Game",
    "Match",
    "Outcome",
    "Prompt",
    "QuickChance",
    "Receipt",
    "Refusal",
    "Report",
    "Roll",
    "Status",
    "Verdict",
    "events",
    "find_game",
    "load",
    "new_match",
    "read_receipts",
    "read_toml",
    "verify",
]
