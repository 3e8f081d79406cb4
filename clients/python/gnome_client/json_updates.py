"""Updates as JSON text, which a program bot reads. Only what the client itself needs is ever decoded."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec
from google.protobuf.json_format import MessageToDict, ParseDict

from gnome_api.v1.match_pb2 import Snapshot, Update


class _Mishap(msgspec.Struct):
    seat: int
    reason: str = ""


class _CommonEvent(msgspec.Struct, rename="camel"):
    timed_out: _Mishap | None = None
    forfeited: _Mishap | None = None


class _Event(msgspec.Struct):
    common: _CommonEvent | None = None


class _Player(msgspec.Struct):
    conceded: bool


class JsonPrompt(msgspec.Struct):
    id: int = 0
    hash: str = ""
    choices: list[msgspec.Raw] = []


class _Snapshot(msgspec.Struct):
    status: str
    players: list[_Player]
    prompt: JsonPrompt = msgspec.field(default_factory=JsonPrompt)
    ending: dict[str, Any] | None = None


class JsonUpdate(msgspec.Struct):
    """Has the fields of an Update that say what a seat must do, beside the whole text."""

    seq: int
    events: list[_Event]
    snapshot: _Snapshot
    text: str = ""

    @staticmethod
    def read(text: str) -> "JsonUpdate":
        update = _read_update(text)
        update.text = text
        return update

    def outline(self) -> Update:
        """Returns what it takes to resume a stream and to keep the ending."""
        found = self.snapshot
        fields: dict[str, Any] = {"status": found.status, "prompt": {} if found.prompt.id else None}
        update = Update(seq=self.seq, snapshot=Snapshot(**fields))
        if found.ending:
            ParseDict(found.ending, update.snapshot.ending, ignore_unknown_fields=True)
        return update


_read_update = msgspec.json.Decoder(JsonUpdate).decode


def from_message(update: Update) -> JsonUpdate:
    """Converts an update from a server that cannot send JSON. Zeroes and empty lists are spelled out."""
    fields = MessageToDict(update, always_print_fields_with_no_presence=True)
    return JsonUpdate.read(_as_line(fields))


def line_for(asked: JsonUpdate, unsent: Sequence[JsonUpdate | str]) -> str:
    """Returns `asked` with the events of all the unsent updates. A string among them is an event's text.

    The line is ASCII, so that a program reads it alike in any locale.
    """
    if len(unsent) == 1 and unsent[0] is asked and asked.text.isascii():
        return asked.text
    events: list[Any] = []
    for each in unsent:
        events += [{"text": each}] if isinstance(each, str) else json.loads(each.text)["events"]
    return _as_line(json.loads(asked.text) | {"events": events})


def _as_line(fields: dict[str, Any]) -> str:
    return json.dumps(fields, separators=(",", ":"))
