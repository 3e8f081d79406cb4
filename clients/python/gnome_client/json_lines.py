"""Updates as JSON text, which is the line that a program bot reads."""

import json
from typing import Any

import msgspec
from google.protobuf.json_format import MessageToDict, ParseDict

from gnome_api.v1.match_pb2 import Snapshot, Update


class _Event(msgspec.Struct):
    common: dict[str, Any] | None = None


class _Prompt(msgspec.Struct):
    id: int
    hash: str
    choices: list[msgspec.Raw]


class _Snapshot(msgspec.Struct):
    status: str
    players: list[dict[str, Any]]
    prompt: _Prompt | None = None
    ending: dict[str, Any] | None = None


class _Outline(msgspec.Struct):
    seq: int
    events: list[_Event]
    snapshot: _Snapshot


class _Parts(msgspec.Struct):
    seq: int
    hash: str
    events: list[msgspec.Raw]
    snapshot: msgspec.Raw


_read_outline = msgspec.json.Decoder(_Outline).decode
_read_parts = msgspec.json.Decoder(_Parts).decode


def outline(text: str) -> Update:
    """Returns only what a client needs in order to follow a match, which is far quicker than the whole.

    That is the events common to all games, the status, who has conceded, the ending, and the prompt's id and
    hash. A prompt that has choices is given one empty choice.
    """
    found = _read_outline(text)
    snapshot = found.snapshot
    players = [{"conceded": each["conceded"]} for each in snapshot.players]
    fields: dict[str, Any] = {"status": snapshot.status, "players": players}
    if prompt := snapshot.prompt:
        fields["prompt"] = {"id": prompt.id, "hash": prompt.hash, "choices": [{}] if prompt.choices else []}
    update = Update(seq=found.seq, snapshot=Snapshot(**fields))
    for event in found.events:
        if event.common:
            ParseDict(event.common, update.events.add().common, ignore_unknown_fields=True)
    if snapshot.ending:
        ParseDict(snapshot.ending, update.snapshot.ending, ignore_unknown_fields=True)
    return update


def as_json(update: Update) -> str:
    """Converts an update from a server that cannot send JSON. Zeroes and empty lists are spelled out."""
    return msgspec.json.encode(MessageToDict(update, always_print_fields_with_no_presence=True)).decode()


class Lines:
    """Makes a program's lines. Each has a prompt's snapshot, and all the events since the last line."""

    def __init__(self) -> None:
        self._events: list[msgspec.Raw] = []
        self._latest = self._asked = _Parts(0, "", [], msgspec.Raw())

    def add_update(self, text: str) -> None:
        self._latest = _read_parts(text)
        self._events += self._latest.events

    def add_note(self, text: str) -> None:
        self._events.append(msgspec.Raw(msgspec.json.encode({"text": text})))

    def begin_prompt(self) -> None:
        """Makes the next lines show the latest update's snapshot, whatever comes after it."""
        self._asked = self._latest

    def take(self) -> str:
        """The line is ASCII, so that a program reads it alike in any locale."""
        self._asked.events, self._events = self._events, []
        line = msgspec.json.encode(self._asked).decode()
        return line if line.isascii() else json.dumps(json.loads(line), separators=(",", ":"))
