"""Reads a file of receipts, even one in which a full disk or a crash has cut a line short."""

import re
import warnings
from typing import Any

import msgspec

from gnome_core.log.canonical import describe_error
from gnome_core.log.json_records import MAX_RECORD_BYTES, read_records, read_text, unreadable
from gnome_core.log.signatures import Receipt
from gnome_core.refusal import Refusal
from gnome_core.text.phrases import listed

_PROTO_JSON_KEYS = {field.name.replace("_", ""): field.name for field in msgspec.structs.fields(Receipt)}
_MAX_CUT_LINES = 20
# Earlier clients appended the next receipt straight after half a line.
_BEFORE_A_RECEIPT = re.compile(rb'(?=\{"match(?:_id|Id)")')
_CLOSED_STRINGS = re.compile(rb'(?:[^"]++|"(?:[^"\\]++|\\.)*+")*+')
_BLANK = b" \t\r\xef\xbb\xbf"


def read_receipts(data: bytes | str) -> tuple[Receipt, ...]:
    """Returns the receipts in a file's contents, or raises Refusal for a line that is not a receipt.

    A line that was cut short is left out with a UserWarning, provided that some receipt is intact.
    """
    receipts, warning = read_intact_receipts(data)
    if warning:
        warnings.warn(warning, stacklevel=2)
    return receipts


def read_intact_receipts(data: bytes | str) -> tuple[tuple[Receipt, ...], str]:
    """Returns the receipts, and a warning that is empty unless a line was cut short."""
    try:
        return _receipts(data), ""
    except Refusal:
        mended, cut = _without_cut_lines(read_text(data))
        if not cut or not (receipts := _receipts(mended)):
            raise
    where = f"line {cut[0]}" if len(cut) == 1 else f"lines {listed(cut)}"
    return receipts, f"Warning: a receipt file is cut short in {where}. Its intact receipts were read."


def _receipts(data: bytes | str) -> tuple[Receipt, ...]:
    return tuple(_receipt(line, value) for line, value, _ in read_records(data))


def _receipt(line: int, record: dict[str, Any]) -> Receipt:
    if "format" in record:
        raise unreadable("is the header of a log, not a receipt.", line)
    fields = {_PROTO_JSON_KEYS.get(key.lower(), key): each for key, each in record.items()}
    try:
        return msgspec.convert(fields, Receipt)
    except msgspec.ValidationError as error:
        raise unreadable(f"is not a receipt: {describe_error(error)}.", line) from None


def _without_cut_lines(text: bytes) -> tuple[bytes, list[int]]:
    """Returns JSON Lines without the records that were cut short, and the numbers of their lines.

    If the file is in another layout, or is damaged throughout, no line is named.
    """
    kept = bytearray()
    cut: list[int] = []
    number, end = 1, 0
    for line in re.finditer(rb"[^\n]+", text):
        breaks, end = line.start() - end, line.end()
        number += breaks
        kept += b"\n" * breaks
        for piece in _BEFORE_A_RECEIPT.split(line[0], _MAX_CUT_LINES):
            if not (record := piece.strip(_BLANK)):
                continue
            if len(record) > MAX_RECORD_BYTES or record[0] not in b"{\0" or len(cut) > _MAX_CUT_LINES:
                return text, []
            if record.endswith(b"}") and _CLOSED_STRINGS.fullmatch(record):
                kept += record
            else:
                cut.append(number)
    return bytes(kept), sorted(set(cut))
