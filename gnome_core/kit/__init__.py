"""Everything that a game's author imports. docs/adding-a-game.md shows how to use it."""

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from gnome_core.chance import Chance, Dice
from gnome_core.game import Schema, Statistic
from gnome_core.guide import Guide
from gnome_core.kit.base_game import BaseGame
from gnome_core.kit.recorder import Recorder
from gnome_core.options.revisions import since
from gnome_core.refusal import Refusal, bad_option, check_turn, malformed
from gnome_core.values import Command, Event, Outcome, Question, Roll, Seat, Value, Viewer, Word, put

__all__ = [
    "UNSET",
    "BaseGame",
    "Chance",
    "Command",
    "Dice",
    "Event",
    "Guide",
    "Meta",
    "Outcome",
    "Question",
    "Recorder",
    "Refusal",
    "Roll",
    "Schema",
    "Seat",
    "Statistic",
    "UnsetType",
    "Value",
    "Viewer",
    "Word",
    "bad_option",
    "check_turn",
    "malformed",
    "put",
    "replace",
    "since",
]
