"""Reads and writes a log file's three parts: the header, the entries and the closing line."""

from collections.abc import Iterable
from typing import Any

from gnome_core.log.canonical import canon
from gnome_core.log.json_records import read_records, unreadable
from gnome_core.log.records import FORMAT, TOURNAMENT_FORMAT, VERSION, Closing
from gnome_core.refusal import Refusal
from gnome_core.values import Value


class LogFile(Value):
    """A log that has been read but not checked.

    Its entries stay canonical bytes, which take a tenth of the memory that parsed ones would.
    """

    header: dict[str, Any]
    entries: tuple[bytes, ...]
    closing: dict[str, Any] | None
    last_line: int = 1
    """The number of the line on which the last record begins."""

    def __repr__(self) -> str:
        return f"<LogFile of {len(self.entries)} entries>"


def read_log(data: bytes | str) -> LogFile:
    """Splits a file into its parts, and raises Refusal if it is not a match log. It verifies nothing."""
    records = read_records(data)
    line, header, _ = next(records, (0, {}, b""))
    if not line:
        raise unreadable("The file is empty.")
    if header.get("format") == TOURNAMENT_FORMAT:
        raise unreadable(
            "begins a tournament's log, not a match's. `gnomes tournament verify` checks its folder.", line
        )
    if header.get("format") != FORMAT:
        instead = "an entry, " if _is_entry(header) else "a receipt, " if _is_receipt(header) else ""
        raise unreadable(f'is {instead}not the header of a match log, which has "format": "{FORMAT}".', line)
    if not is_known_version(header):
        return LogFile(header, (), None)
    entries: list[bytes] = []
    closing = None
    for line, value, canonical in records:
        if closing is None and _is_entry(value):
            entries.append(canonical)
        elif closing is None and ("seed" in value or "signature" in value) and "seq" not in value:
            closing = value
        else:
            raise unreadable(_out_of_place(value, closing is not None), line)
    return LogFile(header, tuple(entries), closing, line)


def first_record(data: bytes | str) -> dict[str, Any]:
    """Returns a file's first object, which for a log is its header. It is empty if none can be read."""
    try:
        return next(read_records(data), (0, {}, b""))[1]
    except Refusal:
        return {}


def write_log(header: bytes, entries: Iterable[bytes], seed: bytes, signature: str | None) -> bytes:
    return b"\n".join((header, *entries, canon(Closing(seed.hex(), signature)), b""))


def is_known_version(header: dict[str, Any]) -> bool:
    return type(header.get("version")) is int and header["version"] == VERSION


def _is_entry(record: dict[str, Any]) -> bool:
    return "command" in record or "events" in record


def _is_receipt(record: dict[str, Any]) -> bool:
    return record.keys() >= {"match_id", "seq", "signature"}


def _out_of_place(record: dict[str, Any], closed: bool) -> str:
    if record.get("format") == FORMAT:
        return "begins a second log. Give each log a file of its own."
    if _is_receipt(record):
        return "is a receipt. Receipts go in a file of their own."
    return "comes after the closing line." if closed else "is neither an entry nor the closing line."
