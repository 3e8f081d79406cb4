"""Reads the fields that many requests have, and refuses bad ones by name."""

import re

from google.protobuf.message import Message

from gnome_api.v1 import match_service_pb2 as pb
from gnome_core.engine.position import Position
from gnome_core.log.records import MAX_TEXT_LENGTH, Signed
from gnome_core.refusal import malformed
from gnome_core.values import Command
from gnome_server.hosting.matches.cached_match import no_such_match
from gnome_server.wire.games import wire_for

WithMove = pb.SubmitCommandRequest | pb.ValidateCommandRequest | pb.PreviewCommandRequest

_HEX = re.compile(r"(?:[0-9a-f]{2})*")
_ID = re.compile(r"[A-Za-z0-9._-]+")


def text(value: str, field: str, longest: int) -> str:
    if len(value) > longest:
        raise malformed(f"{field} has {len(value):,} characters, and the limit is {longest:,}.")
    return value


def match_id(value: str) -> str:
    if not value:
        raise malformed("match_id is missing.")
    if not _ID.fullmatch(text(value, "match_id", 64)):
        raise no_such_match(value)
    return value


def hex_digits(value: str, field: str, size: int, exact: bool = True) -> str:
    """Empty passes, since that is how an optional field is left out."""
    value = value.lower()
    if value and (len(value) > 2 * size or (exact and len(value) < 2 * size) or not _HEX.fullmatch(value)):
        raise malformed(f"{field} must be {'' if exact else 'up to '}{size} bytes in hex.")
    return value


def signed(signature: str, said: str) -> Signed | None:
    return Signed(said, hex_digits(signature, "signature", 64)) if signature else None


def check_move(request: WithMove) -> None:
    if request.WhichOneof("move") is None:
        raise malformed("The request has neither text nor command.")
    text(request.text, "text", MAX_TEXT_LENGTH)


def move(request: WithMove, position: Position) -> Command | str:
    if request.HasField("text"):
        return request.text
    command: Command = wire_for(position.terms.game).command.unpack(request.command)
    return command


def payload(request: Message) -> bytes:
    """What must be equal for a repeated request id to be a retry."""
    return request.DESCRIPTOR.name.encode() + request.SerializeToString(deterministic=True)
