"""Reads the JSON records of a log or of a receipt file, however the file was saved."""

from collections.abc import Iterator
from typing import Any

import msgspec

from gnome_core.log.canonical import describe_error
from gnome_core.log.reader.envelope import unwrapped
from gnome_core.log.reader.limits import MAX_LOG_BYTES, MAX_RECORD_BYTES, unreadable
from gnome_core.log.reader.scanner import scan
from gnome_core.log.signatures import Receipt

__all__ = ["MAX_LOG_BYTES", "MAX_RECORD_BYTES", "read_receipts", "read_records", "unreadable"]

_PROTO_JSON_KEYS = {"matchId": "match_id", "hostKey": "host_key", "publicKey": "public_key"}


def read_records(data: bytes | str) -> Iterator[tuple[int, dict[str, Any], bytes]]:
    """Yields the line number, the value and the canonical bytes of each JSON object in a file.

    Layout makes no difference: the file may be gzipped, in UTF-16, indented or wrapped in an array. A file
    that is not JSON, is past a limit or could be read in two ways raises Refusal, which names the line.
    "Reading" in docs/log-format.md is the full contract.
    """
    yield from scan(unwrapped(data))


def read_receipts(data: bytes | str) -> tuple[Receipt, ...]:
    """Returns the receipts in a file's contents, or raises Refusal for a line that is not a receipt."""
    receipts = []
    for line, value, _ in read_records(data):
        if "format" in value:
            raise unreadable("is the header of a log, not a receipt.", line)
        fields = {_PROTO_JSON_KEYS.get(key, key): each for key, each in value.items()}
        try:
            receipts.append(msgspec.convert(fields, Receipt))
        except msgspec.ValidationError as error:
            raise unreadable(f"is not a receipt: {describe_error(error)}.", line) from None
    return tuple(receipts)
