"""Reads what a log is compared with: receipts, files of receipts, and other logs."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from gnome_core.audit.chain import signed_hashes
from gnome_core.log.canonical import describe_error
from gnome_core.log.match_file import LogFile, first_record, read_log
from gnome_core.log.receipt_file import read_intact_receipts
from gnome_core.log.records import FORMAT
from gnome_core.log.signatures import Receipt
from gnome_core.refusal import malformed
from gnome_core.values import Value

NOTES = ("entropy", "public_key")
"""The fields of a join that a player may note on its receipt."""


class OtherLog(Value):
    """A log that serves as a receipt for its header and for each of its entries."""

    file: LogFile
    hashes: tuple[bytes, ...]
    """The header's hash and then each entry's. There are none unless the host that it names signed it."""

    @property
    def match_id(self) -> str:
        return str(self.file.header.get("match_id"))

    @property
    def host_key(self) -> str:
        return str(self.file.header.get("host_key", ""))

    def is_signed_by(self, host_key: str) -> bool:
        return bool(self.hashes) and self.host_key == host_key


class Damage(Value):
    """Stands for the lines of a receipt file that were cut short."""

    warning: str


Evidence = Receipt | OtherLog | Damage


def read_evidence(given: Iterable[Any] | bytes | str | None) -> Iterator[Evidence]:
    """Takes a file's contents, or any mix of those and receipts. Raises Refusal for anything else."""
    for each in [given] if isinstance(given, bytes | bytearray | str) else given or ():
        if isinstance(each, bytes | bytearray | str):
            yield from _read_file(each)
        else:
            yield as_receipt(each)


def as_receipt(given: Any) -> Receipt:
    """Converts anything that has a receipt's fields, such as a dict or a client's protobuf message."""
    try:
        receipt = msgspec.convert(given, Receipt, from_attributes=True)
    except msgspec.ValidationError as error:
        raise malformed(f"This is not a receipt: {describe_error(error)}.") from None
    if not hasattr(given, "HasField"):
        return receipt
    # Protobuf reads an absent field as "", which here would be a note that the player sent nothing.
    absent = [name for name in NOTES if getattr(receipt, name) == "" and not given.HasField(name)]
    return replace(receipt, **dict.fromkeys(absent))


def distinct_receipts(evidence: Iterable[Evidence]) -> tuple[Receipt, ...]:
    """Returns each receipt once, in order, without the player's notes."""
    receipts = (each for each in evidence if isinstance(each, Receipt))
    return tuple(dict.fromkeys(replace(each, **dict.fromkeys(NOTES)) for each in receipts))


def _read_file(data: Any) -> Iterator[Evidence]:
    if first_record(data).get("format") == FORMAT:
        file = read_log(data)
        yield OtherLog(file, signed_hashes(file))
        return
    receipts, warning = read_intact_receipts(data)
    yield from receipts
    if warning:
        yield Damage(warning)
