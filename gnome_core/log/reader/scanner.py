"""Finds and parses the JSON objects in a text, whether they follow each other or are in one array."""

import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn

import msgspec

from gnome_core.log.canonical import canon
from gnome_core.log.reader.limits import MAX_NUMBER, MAX_RECORD_BYTES, MAX_RECORDS, unreadable
from gnome_core.text.decoding import MAX_DEPTH
from gnome_core.text.phrases import quoted

_MAX_FAST_LINE_LENGTH = 16 * 1024
_SPACE = re.compile(rb"(?:\s++|\xef\xbb\xbf)*+")  # Files that were joined have byte order marks inside.
# This matches up to the next bracket outside a string, or up to a string that its line does not close.
_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\\n]++|\\.)*+")*+(.?)', re.DOTALL)
_LONG_NUMBER = re.compile(rb"[:,\[]-?\d{16}")

_Parsed = tuple[dict[str, Any], bytes, int]
"""A parsed record is its value, its canonical bytes, and the position in the text where it ends."""


def scan(text: bytes) -> Iterator[tuple[int, dict[str, Any], bytes]]:
    """Yields each object's line number, value and canonical bytes. `text` should be UTF-8."""
    position = _skip_space(text, 0)
    in_array = text.startswith(b"[", position)
    if in_array:
        position = _skip_space(text, position + 1)
    line, counted_to, count = 1, 0, 0
    while position < len(text):
        line, counted_to = line + text.count(b"\n", counted_to, position), position
        if in_array and text.startswith(b"]", position) and _skip_space(text, position + 1) == len(text):
            return
        if not text.startswith(b"{", position):
            start = text[position : position + 200].splitlines()[0].decode(errors="replace")
            raise unreadable(f"should begin a JSON object, but has {quoted(start)}.", line)
        if (count := count + 1) > MAX_RECORDS:
            raise unreadable(f"is past the limit of {MAX_RECORDS:,} records.", line)
        value, canonical, position = _parse_canonical_line(text, position) or _parse_strictly(
            text, position, line
        )
        yield line, value, canonical
        position = _skip_space(text, position)
        if in_array and text.startswith(b",", position):
            position = _skip_space(text, position + 1)
    if in_array:
        last_line = line + text.count(b"\n", counted_to, len(text) - 1)
        raise unreadable("is where the file stops, before its closing bracket: it is cut short.", last_line)


def _skip_space(text: bytes, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _parse_canonical_line(text: bytes, start: int) -> _Parsed | None:
    """Parses a line that is already canonical, as nearly all are, or returns None.

    The fast decoder does not notice a duplicate key, but a line that equals its canonical form has none.
    """
    end = text.find(b"\n", start, start + _MAX_FAST_LINE_LENGTH)
    line = text[start : max(start, end)].rstrip(b"\r, ")
    if not line or not line.isascii() or _LONG_NUMBER.search(line):
        return None
    if line.count(b"{") + line.count(b"[") > MAX_DEPTH:
        return None
    try:
        value = _FAST_DECODER.decode(line)
    except (msgspec.DecodeError, ValueError):
        return None
    return (value, line, start + len(line)) if canon(value) == line else None


def _parse_strictly(text: bytes, start: int, line: int) -> _Parsed:
    """Parses a record in any layout, and refuses whatever two JSON parsers could read differently."""
    end = _end_of_record(text, start, line)
    try:
        value = _STRICT_DECODER.decode(text[start:end].decode())
        return value, canon(value), end
    except json.JSONDecodeError as error:
        problem = f"is not valid JSON at column {error.colno}: {error.msg.lower().removesuffix(' at')}."
        raise unreadable(problem, line + error.lineno - 1) from None
    except UnicodeDecodeError as error:
        line += text.count(b"\n", start, start + error.start)
        raise unreadable("is not text in UTF-8 or UTF-16.", line) from None
    except UnicodeEncodeError:
        raise unreadable("has half of a surrogate pair.", line) from None
    except ValueError as error:
        raise unreadable(f"has {error}.", line) from None


def _end_of_record(text: bytes, start: int, line: int) -> int:
    """Measures a record before it is parsed, so that neither its depth nor its size can exhaust memory."""
    depth, limit = 0, start + MAX_RECORD_BYTES
    for token in _TO_BRACKET.finditer(text, start, limit):
        if (mark := token[1]) in (b"", b'"'):
            break
        depth += 1 if mark in b"{[" else -1
        if depth == 0:
            return token.end()
        if depth > MAX_DEPTH:
            raise unreadable(f"is nested deeper than the limit of {MAX_DEPTH}.", line)
    if mark and text.find(b"\n", token.end(), limit) >= 0:
        line += text.count(b"\n", start, token.end())
        raise unreadable("stops in the middle of a string: it is cut short, or was wrapped.", line)
    if limit < len(text):
        raise unreadable(f"begins a record longer than the limit of {MAX_RECORD_BYTES // 2**20} MiB.", line)
    raise unreadable("begins a record that never ends: it is cut short.", line)


def _checked_object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {quoted(key)} twice")
        if not key.isascii():
            raise ValueError(f"a key that is not ASCII, {quoted(key)}")
        found[key] = value
    return found


def _checked_integer(digits: str) -> int:
    if digits == "-0" or len(digits) > 17 or abs(int(digits)) > MAX_NUMBER:
        _refuse_number(digits)
    return int(digits)


def _refuse_number(digits: str) -> NoReturn:
    raise ValueError(f"the number {quoted(digits)}, where a log has only whole numbers up to 2^53 − 1")


_FAST_DECODER = msgspec.json.Decoder(float_hook=_refuse_number)
_STRICT_DECODER = json.JSONDecoder(
    object_pairs_hook=_checked_object,
    parse_int=_checked_integer,
    parse_float=_refuse_number,
    parse_constant=_refuse_number,
)
