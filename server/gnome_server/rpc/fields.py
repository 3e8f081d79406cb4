"""Reads and writes the fields that many messages share. An error names the field that is wrong."""

import re
from collections.abc import Iterator

from google.protobuf.message import Message

from gnome_api.v1 import match_service_pb2 as pb
from gnome_core.engine.position import Position
from gnome_core.log.records import MAX_TEXT_LENGTH, Signed
from gnome_core.refusal import malformed
from gnome_core.values import Command
from gnome_server.errors import no_such_match
from gnome_server.wire.games import wire_for

WithMove = pb.SubmitCommandRequest | pb.ValidateCommandRequest | pb.PreviewCommandRequest

_CHUNK_BYTES = 256 * 1024
_HEX = re.compile(r"[0-9a-f]*")
_SERVER_MADE_ID = re.compile(r"[0-9a-f]{32}")
_ID = re.compile(r"[A-Za-z0-9._-]+")


def text(value: str, field: str, max_length: int) -> str:
    if len(value) > max_length:
        raise malformed(f"{field} has {len(value):,} characters, and the limit is {max_length:,}.")
    return value


def match_id(value: str) -> str:
    if not value:
        raise malformed("match_id is missing.")
    if not _ID.fullmatch(text(value, "match_id", 64)):
        raise no_such_match(value)
    return value


def ids_to_log(request: Message | None) -> dict[str, str]:
    """An id is logged only if it has the form of the server's own. Any other may be a misplaced token."""
    ids = {kind: getattr(request, f"{kind}_id", "") for kind in ("match", "tournament")}
    return {kind: id for kind, id in ids.items() if _SERVER_MADE_ID.fullmatch(id)}


def page_token(value: str, method: str) -> int | None:
    """Returns the number below which the page starts, or None for the first page."""
    if not re.fullmatch("[0-9]{0,17}", value):
        raise malformed(f"page_token is not one that {method} gave.")
    return int(value) if value else None


def chunks(data: bytes) -> Iterator[bytes]:
    """Splits a piece of an exported file into chunks that any client accepts."""
    return (data[start : start + _CHUNK_BYTES] for start in range(0, len(data), _CHUNK_BYTES))


def hex_digits(value: str, field: str, size: int, exact: bool = True) -> str:
    """Checks a field of `size` bytes in hex. It may be empty, which is how an optional field is left out."""
    value = value.lower()
    digits = len(value)
    fits = digits == 2 * size if exact else digits <= 2 * size and digits % 2 == 0
    if value and not (fits and _HEX.fullmatch(value)):
        raise malformed(f"{field} must be {'' if exact else 'up to '}{size} bytes in hex.")
    return value


def signed(signature: str, signed_text: str) -> Signed | None:
    return Signed(signed_text, hex_digits(signature, "signature", 64)) if signature else None


def check_move(request: WithMove) -> None:
    if request.WhichOneof("move") is None:
        raise malformed("The request has neither text nor command.")
    text(request.text, "text", MAX_TEXT_LENGTH)


def move(request: WithMove, position: Position) -> Command | str:
    return request.text if request.HasField("text") else command(request, position)


def command(request: WithMove, position: Position) -> Command:
    unpacked: Command = wire_for(position.terms.game).command.unpack(request.command)
    return unpacked


def payload(request: Message) -> bytes:
    """Returns the bytes that must be equal for two requests with the same id to count as a retry."""
    return request.DESCRIPTOR.name.encode() + request.SerializeToString(deterministic=True)
