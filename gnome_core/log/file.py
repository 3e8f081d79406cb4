"""A log file's three parts: the header, the entries and the closing line."""

from collections.abc import Iterable
from typing import Any

from gnome_core.log.codec import canon
from gnome_core.log.reading import read_records, unreadable
from gnome_core.log.records import FORMAT, VERSION, Closing
from gnome_core.values import Value


class LogFile(Value):
    """Entries stay canonical bytes, which take a tenth of the memory that parsed ones would."""

    header: dict[str, Any]
    entries: tuple[bytes, ...]
    closing: dict[str, Any] | None

    def __repr__(self) -> str:
        return f"<LogFile of {len(self.entries)} entries>"


def read_log(data: bytes | str) -> LogFile:
    """Raises Refusal if the file is no log at all. Whether it is a true one is the verifier's business."""
    records = read_records(data)
    line, header, _ = next(records, (0, {}, b""))
    if not line:
        raise unreadable("The file is empty.")
    if header.get("format") != FORMAT:
        raise unreadable(f'is not the header of a match log, which has "format": "{FORMAT}".', line)
    entries: list[bytes] = []
    closing = None
    if header.get("version") != VERSION:
        return LogFile(header, (), None)
    for line, value, canonical in records:
        if closing is not None:
            raise unreadable("comes after the closing line.", line)
        if "command" in value and ("seq" in value or "hash" in value):
            entries.append(canonical)
        elif "seed" in value or "signature" in value:
            closing = value
        else:
            raise unreadable("is neither an entry nor the closing line.", line)
    return LogFile(header, tuple(entries), closing)


def write_log(header: bytes, entries: Iterable[bytes], seed: bytes, signature: str | None) -> bytes:
    return b"\n".join((header, *entries, canon(Closing(seed.hex(), signature)), b""))
