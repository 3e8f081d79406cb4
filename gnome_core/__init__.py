"""Rules for three gnome games, with a log that anyone can verify.

The names below, and those that `kit`, `testing`, `rl` and each game's package export, are the library.
Other modules may change. Each name is loaded when it is first used, so a program pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gnome_core import events
    from gnome_core.audit.report import Fault, FaultKind, Report, Verdict
    from gnome_core.audit.verifier import verify
    from gnome_core.chance import QuickChance
    from gnome_core.creation import new_match, open_match
    from gnome_core.engine.position import Prompt, Status
    from gnome_core.game import Game
    from gnome_core.games import GAME_IDS, find_game, game_ids, register_game
    from gnome_core.json_shape.games import to_json, view_from_json
    from gnome_core.log.receipt_file import read_receipts
    from gnome_core.log.records import Entry
    from gnome_core.log.signatures import Receipt
    from gnome_core.match import Match, load
    from gnome_core.options.toml import read_toml
    from gnome_core.refusal import Refusal
    from gnome_core.values import Command, Event, Outcome, Roll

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
    "game_ids",
    "load",
    "new_match",
    "open_match",
    "read_receipts",
    "read_toml",
    "register_game",
    "to_json",
    "verify",
    "view_from_json",
]

_NAMES_BY_MODULE = {
    "chance": "QuickChance",
    "game": "Game",
    "games": "GAME_IDS find_game game_ids register_game",
    "json_shape.games": "to_json view_from_json",
    "log.receipt_file": "read_receipts",
    "log.records": "Entry",
    "audit.report": "Fault FaultKind Report Verdict",
    "log.signatures": "Receipt",
    "audit.verifier": "verify",
    "match": "Match load",
    "creation": "new_match open_match",
    "engine.position": "Prompt Status",
    "refusal": "Refusal",
    "values": "Command Event Outcome Roll",
    "options.toml": "read_toml",
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt name.

    def __getattr__(name: str) -> object:
        if name == "events":
            return import_module(f"{__name__}.events")
        for module, names in _NAMES_BY_MODULE.items():
            if name in names.split():
                globals()[name] = value = getattr(import_module(f"{__name__}.{module}"), name)
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
