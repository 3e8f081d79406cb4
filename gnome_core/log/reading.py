"""From a file, however it was saved or passed on, to its records in canonical form."""

import json
import re
import zlib
from collections.abc import Iterator
from typing import Any, NoReturn

import msgspec

from gnome_core.log.codec import canon, described
from gnome_core.log.signatures import Receipt
from gnome_core.refusal import Code, Refusal
from gnome_core.text import decoded, quoted
from gnome_core.written import DEEPEST

LARGEST_LOG = 64 * 1024 * 1024
LARGEST_RECORD = 4 * 1024 * 1024
LARGEST_NUMBER = 2**53 - 1

_GZIP = b"\x1f\x8b"
_BETWEEN_RECORDS = re.compile(r"[\s\ufeff]*")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)|[\[\]{}]', re.DOTALL)
_LONG_NUMBER = re.compile(r"[:,\[]-?\d{16}")


def unreadable(problem: str, line: int | None = None) -> Refusal:
    if line is None:
        return Refusal(Code.BAD_LOG, "", problem)
    return Refusal(Code.BAD_LOG, "", f"Line {line} {problem}", {"line": str(line)})


def read_records(data: bytes | str) -> Iterator[tuple[int, dict[str, Any], bytes]]:
    """For each JSON object: its first line, its value and its canonical bytes."""
    text = _text_of(data)
    position = _skip(text, 0)
    in_array = text.startswith("[", position)
    position = _skip(text, position + in_array)
    line, counted_to = 1, 0
    while position < len(text):
        line, counted_to = line + text.count("\n", counted_to, position), position
        if in_array and text[position] == "]" and _skip(text, position + 1) == len(text):
            return
        if text[position] != "{":
            raise unreadable(
                f"should begin a JSON object, but has {quoted(text[position : position + 50])}.", line
            )
        value, canonical, position = _canonical_line(text, position) or _any_record(text, position, line)
        yield line, value, canonical
        position = _skip(text, position)
        if in_array and text.startswith(",", position):
            position = _skip(text, position + 1)
    if in_array:
        raise unreadable("is where the file stops, before its closing bracket.", line)


def read_receipts(data: bytes | str) -> tuple[Receipt, ...]:
    """The receipts in a file of JSON Lines."""
    receipts = []
    for line, value, _ in read_records(data):
        try:
            receipts.append(msgspec.convert(value, Receipt))
        except msgspec.ValidationError as error:
            raise unreadable(f"is not a receipt: {described(error)}.", line) from None
    return tuple(receipts)


def _text_of(data: bytes | str) -> str:
    if isinstance(data, bytes) and data.startswith(_GZIP):
        unzipper = zlib.decompressobj(wbits=31)
        try:
            data = unzipper.decompress(data, LARGEST_LOG + 1)
        except zlib.error:
            raise unreadable("The gzip file is damaged.") from None
        if len(data) <= LARGEST_LOG and not unzipper.eof:
            raise unreadable("The gzip file is cut short.")
    if len(data) > LARGEST_LOG:
        raise unreadable(f"The file is larger than the limit of {LARGEST_LOG // 2**20} MiB.")
    return data if isinstance(data, str) else decoded(data)


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN_RECORDS.match(text, position)
    return gap.end() if gap else position


def _canonical_line(text: str, start: int) -> tuple[dict[str, Any], bytes, int] | None:
    """The quick way. A line that equals its own canonical form can hide no duplicate key."""
    end = text.find("}\n", start, start + 8192) + 1
    line = text[start:end]
    if not line or _LONG_NUMBER.search(line) or not line.isascii():
        return None
    if line.count("{") + line.count("[") > DEEPEST:
        return None
    try:
        value = _QUICK.decode(line)
    except (msgspec.DecodeError, ValueError):
        return None
    canonical = canon(value)
    return (value, canonical, end) if canonical == line.encode() else None


def _any_record(text: str, start: int, line: int) -> tuple[dict[str, Any], bytes, int]:
    end = _end_of_record(text, start, line)
    try:
        value = _STRICT.decode(text[start:end])
        return value, canon(value), end
    except json.JSONDecodeError as error:
        raise unreadable(f"is not valid JSON: {error.msg.lower()}.", line + error.lineno - 1) from None
    except UnicodeEncodeError:
        raise unreadable("has half of a surrogate pair.", line) from None
    except ValueError as error:
        raise unreadable(f"has {error}.", line) from None


def _end_of_record(text: str, start: int, line: int) -> int:
    """Measures a record before it is parsed, so that neither its depth nor its size can exhaust memory."""
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start, start + LARGEST_RECORD):
        mark = text[token.start()]
        depth += (mark in "{[") - (mark in "}]")
        if depth == 0:
            return token.end()
        if depth > DEEPEST:
            raise unreadable(f"is nested deeper than the limit of {DEEPEST}.", line)
    if start + LARGEST_RECORD < len(text):
        raise unreadable(f"begins a record longer than the limit of {LARGEST_RECORD // 2**20} MiB.", line)
    raise unreadable("begins a record that never ends: it is cut short.", line)


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {quoted(key)} twice")
        if not key.isascii():
            raise ValueError(f"a key that is not ASCII, {quoted(key)}")
        found[key] = value
    return found


def _whole(digits: str) -> int:
    if digits == "-0" or len(digits) > 17 or abs(int(digits)) > LARGEST_NUMBER:
        _not_whole(digits)
    return int(digits)


def _not_whole(digits: str) -> NoReturn:
    raise ValueError(f"the number {quoted(digits)}, where a log has only whole numbers up to 2^53 − 1")


_QUICK = msgspec.json.Decoder(float_hook=_not_whole)
_STRICT = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_whole, parse_float=_not_whole, parse_constant=_not_whole
)
