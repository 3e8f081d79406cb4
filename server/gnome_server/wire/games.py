"""Puts a game's values into the `game` oneofs of the wire contract, and takes them out again."""

from functools import cache
from typing import Any

import msgspec
from google.protobuf.message import Message

from gnome_api.v1 import game_pb2, match_pb2
from gnome_core import GAME_IDS
from gnome_core.bots.builtin import BotInput
from gnome_core.caching import CacheBudget
from gnome_core.game import AnyGame
from gnome_core.log.canonical import canon, describe_error
from gnome_core.log.lifecycle import ShownSharedEvent
from gnome_core.refusal import malformed
from gnome_core.text.phrases import quoted
from gnome_core.values import Command, Event
from gnome_server.wire.converter import converter

_CHOICES = CacheBudget(megabytes=12)


class TypedArm:
    """The field of a `oneof` that holds one built-in game's own message."""

    def __init__(self, holder: type[Message], name: str, kind: Any) -> None:
        self._name = name
        self._converter = converter(kind, holder.DESCRIPTOR.fields_by_name[name].message_type)

    def pack(self, value: object) -> dict[str, Any]:
        return {self._name: self._converter.pack(value)}

    def unpack(self, holder: Message) -> Any:
        return self._converter.unpack(_arm_of(holder, self._name))

    def fields_set(self, holder: Message) -> dict[str, Any]:
        return _fields_set(_arm_of(holder, self._name))


def _fields_set(message: Message) -> dict[str, Any]:
    return {
        field.name: _fields_set(value) if isinstance(value, Message) else None
        for field, value in message.ListFields()
    }


class GenericArm:
    """The field `generic` of a `oneof`, which holds any other game's value as JSON."""

    def __init__(self, holder: type[Message], name: str, kind: Any) -> None:
        self._game_id = name
        self._kind = kind

    def pack(self, value: object) -> dict[str, Any]:
        return {"generic": {"game": self._game_id, "json": canon(value).decode()}}

    def unpack(self, holder: Message) -> Any:
        generic = _arm_of(holder, "generic")
        what = holder.DESCRIPTOR.name.lower()
        if generic.game not in ("", self._game_id):
            raise malformed(f"The {what} must be for {self._game_id}, not {quoted(generic.game)}.")
        try:
            return msgspec.json.decode(generic.json, type=self._kind)
        except (msgspec.DecodeError, RecursionError) as error:
            raise malformed(f"The {what} cannot be read: {describe_error(error)}.") from None

    def fields_set(self, holder: Message) -> dict[str, Any]:
        return msgspec.json.decode(_arm_of(holder, "generic").json, type=dict)


class Wire:
    """The arms of one rules revision of one game."""

    def __init__(self, game: AnyGame) -> None:
        schema, arm = game.schema, TypedArm if game.id in GAME_IDS else GenericArm
        self._game = game
        self.options = arm(game_pb2.Options, game.id, schema.options)
        self.command = arm(game_pb2.Command, game.id, schema.commands)
        self.view = arm(game_pb2.View, game.id, schema.view)
        self.preview = arm(game_pb2.Preview, game.id, schema.preview) if schema.preview else None
        self._own_event = arm(game_pb2.Event, game.id, schema.shown)
        self._common_event = TypedArm(game_pb2.Event, "common", ShownSharedEvent)
        # The same choices come up again and again, and copying a message is far cheaper than building it.
        self.choice = _CHOICES.cache(self._choice)

    def bot_input(self, snapshot: match_pb2.Snapshot) -> BotInput:
        """Turns the snapshot that a prompted seat was sent back into the library's values."""
        prompt = snapshot.prompt
        choices = [self.command.unpack(choice.command) for choice in prompt.choices]
        return BotInput(self.view.unpack(snapshot.view), choices, self.command.unpack(prompt.default.command))

    def event(self, event: Event, text: str, story: str) -> game_pb2.Event:
        arm = self._common_event if isinstance(event, ShownSharedEvent) else self._own_event
        return game_pb2.Event(text=text, story=story, **arm.pack(event))

    def _choice(self, command: Command) -> match_pb2.Choice:
        typed = game_pb2.Command(**self.command.pack(command))
        return match_pb2.Choice(
            text=self._game.notation(command), group=self._game.group(command), command=typed
        )


wire_for = cache(Wire)


def _arm_of(holder: Message, name: str) -> Any:
    if (found := holder.WhichOneof("game")) != name:
        raise malformed(f"The {holder.DESCRIPTOR.name.lower()} must be for {name}, not {found or 'empty'}.")
    return getattr(holder, name)
