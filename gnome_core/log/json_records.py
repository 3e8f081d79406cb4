"""Reads the JSON records of a log or of a receipt file, however the file was saved."""

from collections.abc import Iterator
from typing import Any

from gnome_core.log.reader.envelope import unwrapped
from gnome_core.log.reader.limits import MAX_LOG_BYTES, MAX_RECORD_BYTES, MAX_RECORDS, unreadable
from gnome_core.log.reader.scanner import scan

__all__ = ["MAX_LOG_BYTES", "MAX_RECORDS", "MAX_RECORD_BYTES", "read_records", "read_text", "unreadable"]


def read_records(data: bytes | str) -> Iterator[tuple[int, dict[str, Any], bytes]]:
    """Yields the line number, the value and the canonical bytes of each JSON object in a file.

    Layout makes no difference: the file may be gzipped, in UTF-16, indented or wrapped in an array. A file
    that is not JSON, is past a limit or could be read in two ways raises Refusal, which names the line.
    "Reading" in docs/log-format.md is the full contract.
    """
    yield from scan(unwrapped(data))


def read_text(data: bytes | str) -> bytes:
    """Returns a file's text in UTF-8, unzipped and unparsed, or raises Refusal."""
    return unwrapped(data)
