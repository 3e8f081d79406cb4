"""One game's values in the `game` oneofs of the wire contract."""

from functools import cache, lru_cache
from typing import Any

from google.protobuf.message import Message

from gnome_api.v1 import game_pb2, match_pb2
from gnome_core.game import AnyGame
from gnome_core.log.lifecycle import ShownSharedEvent
from gnome_core.refusal import malformed
from gnome_core.values import Command, Event
from gnome_server.wire.converter import converter


class Arm:
    """One field of a `oneof`."""

    def __init__(self, holder: type[Message], name: str, kind: Any) -> None:
        self._name = name
        self._converter = converter(kind, holder.DESCRIPTOR.fields_by_name[name].message_type)

    def pack(self, value: object) -> dict[str, Any]:
        return {self._name: self._converter.pack(value)}

    def unpack(self, holder: Message) -> Any:
        if (found := holder.WhichOneof("game")) != self._name:
            what = holder.DESCRIPTOR.name.lower()
            raise malformed(f"The {what} must be for {self._name}, not {found or 'empty'}.")
        return self._converter.unpack(getattr(holder, self._name))


class Wire:
    def __init__(self, game: AnyGame) -> None:
        schema = game.schema
        self._game = game
        self.options = Arm(game_pb2.Options, game.id, schema.options)
        self.command = Arm(game_pb2.Command, game.id, schema.commands)
        self.view = Arm(game_pb2.View, game.id, schema.view)
        self.preview = Arm(game_pb2.Preview, game.id, schema.preview) if schema.preview else None
        self._own_event = Arm(game_pb2.Event, game.id, schema.shown)
        self._common_event = Arm(game_pb2.Event, "common", ShownSharedEvent)
        # The same choices come up again and again, and copying a message is far cheaper than building it.
        self.choice = lru_cache(maxsize=8192)(self._choice)

    def event(self, event: Event) -> dict[str, Any]:
        return (self._common_event if isinstance(event, ShownSharedEvent) else self._own_event).pack(event)

    def _choice(self, command: Command) -> match_pb2.Choice:
        typed = game_pb2.Command(**self.command.pack(command))
        return match_pb2.Choice(
            text=self._game.notation(command), group=self._game.group(command), command=typed
        )


wire_for = cache(Wire)
