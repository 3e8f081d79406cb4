"""Converts a game's values to canonical JSON and back."""

from functools import cache
from typing import Any

import msgspec

from gnome_core.game import AnyGame
from gnome_core.log.lifecycle import SharedCommand, SharedEvent
from gnome_core.log.records import AnyEntry, Entry
from gnome_core.refusal import malformed
from gnome_core.text.phrases import escaped, reworded_bound
from gnome_core.values import Command

canon = msgspec.json.Encoder(order="sorted").encode
"""Encodes by RFC 8785, given what a log may hold: ASCII keys, whole numbers, and no lone surrogates."""


class Codec:
    """Decodes the entries and commands of one game."""

    def __init__(self, game: AnyGame) -> None:
        commands: Any = SharedCommand | game.schema.commands
        events: Any = SharedEvent | game.schema.events
        self.entries: msgspec.json.Decoder[AnyEntry] = msgspec.json.Decoder(Entry[commands, events])
        self._commands: msgspec.json.Decoder[Command] = msgspec.json.Decoder(commands)

    def well_formed(self, command: object) -> Command:
        """Returns the command as a log would give it back. A constructor checks neither types nor bounds."""
        if not isinstance(command, Command):
            raise malformed(f"Expected a command or its text, found {type(command).__name__}.")
        try:
            return self._commands.decode(canon(command))
        except (TypeError, ValueError, OverflowError, msgspec.DecodeError) as error:
            raise malformed(
                f"The command is not well formed for this game: {describe_error(error)}."
            ) from None


def describe_error(error: Exception) -> str:
    """Returns one of msgspec's messages, safe to print and without the markup that is known here.

    The result is only for people to read. To act on an error, use `text.mismatch`.
    """
    text = escaped(str(error)[:200]).replace("`", "").replace(" - at $.", " at ").replace(" - at $", "")
    return reworded_bound(text)


codec_for = cache(Codec)
