"""From a file, however it was saved or passed on, to its records in canonical form."""

import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn

import msgspec

from gnome_core.log.canonical import canon, describe_error
from gnome_core.log.signatures import Receipt
from gnome_core.refusal import Code, Refusal
from gnome_core.text.decoding import MAX_DEPTH, check_contents, decoded
from gnome_core.text.phrases import quoted

MAX_LOG_BYTES = 64 * 1024 * 1024
MAX_RECORD_BYTES = 4 * 1024 * 1024
MAX_NUMBER = 2**53 - 1
MAX_RECORDS = 500_000
"""More than the largest log can hold of real entries."""

_PROTO_JSON = {"matchId": "match_id", "hostKey": "host_key", "publicKey": "public_key"}
_GZIP = b"\x1f\x8b"
_OTHER_FILES = {
    b"PK\x03\x04": "a zip archive or an office document",
    b"BZh": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"SQLite format 3": "a SQLite database",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
}
_MAX_QUICK_LINE_LENGTH = 16 * 1024
_GAP = re.compile(rb"(?:\s++|\xef\xbb\xbf)*+")  # Files that were joined have byte order marks inside.
# Up to the next bracket that is not in a string, or up to a string that its line does not close.
_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\\n]++|\\.)*+")*+(.?)', re.DOTALL)
_LONG_NUMBER = re.compile(rb"[:,\[]-?\d{16}")

Record = tuple[dict[str, Any], bytes, int]
"""A value, its canonical bytes, and where it ends in the file."""


def unreadable(problem: str, line: int | None = None) -> Refusal:
    if line is None:
        return Refusal(Code.BAD_LOG, "", problem)
    return Refusal(Code.BAD_LOG, "", f"Line {line} {problem}", {"line": str(line)})


def read_records(data: bytes | str) -> Iterator[tuple[int, dict[str, Any], bytes]]:
    """For each JSON object: its first line, its value and its canonical bytes."""
    text = _as_utf8(data)
    position = _skip(text, 0)
    in_array = text.startswith(b"[", position)
    position = _skip(text, position + in_array)
    line, counted_to, count = 1, 0, 0
    while position < len(text):
        line, counted_to = line + text.count(b"\n", counted_to, position), position
        if in_array and text.startswith(b"]", position) and _skip(text, position + 1) == len(text):
            return
        if not text.startswith(b"{", position):
            start = text[position : position + 200].splitlines()[0].decode(errors="replace")
            raise unreadable(f"should begin a JSON object, but has {quoted(start)}.", line)
        if (count := count + 1) > MAX_RECORDS:
            raise unreadable(f"is past the limit of {MAX_RECORDS:,} records.", line)
        value, canonical, position = _canonical_line(text, position) or _any_record(text, position, line)
        yield line, value, canonical
        position = _skip(text, position)
        if in_array and text.startswith(b",", position):
            position = _skip(text, position + 1)
    if in_array:
        last_line = line + text.count(b"\n", counted_to, len(text) - 1)
        raise unreadable("is where the file stops, before its closing bracket: it is cut short.", last_line)


def read_receipts(data: bytes | str) -> tuple[Receipt, ...]:
    """The receipts in a file of JSON Lines."""
    receipts = []
    for line, value, _ in read_records(data):
        if "format" in value:
            raise unreadable("is the header of a log, not a receipt.", line)
        try:
            receipts.append(
                msgspec.convert({_PROTO_JSON.get(key, key): each for key, each in value.items()}, Receipt)
            )
        except msgspec.ValidationError as error:
            raise unreadable(f"is not a receipt: {describe_error(error)}.", line) from None
    return tuple(receipts)


def _as_utf8(data: bytes | str) -> bytes:
    """UTF-8 stays as it is: as a str, one emoji would make the whole file four times the size."""
    check_contents(data)
    if isinstance(data, str):
        data = data[: MAX_LOG_BYTES + 1].encode(errors="surrogatepass")
    elif len(data) <= MAX_LOG_BYTES and data[:2] == _GZIP:
        data = _unzipped(data)
    if len(data) > MAX_LOG_BYTES:
        raise unreadable(f"The file holds more than the limit of {MAX_LOG_BYTES // 2**20} MiB.")
    data = bytes(data)
    for magic, what in _OTHER_FILES.items():
        if data.startswith(magic):
            raise unreadable(f"The file is {what}, where JSON was expected, plain or gzipped.")
    is_utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff") or b"\0" in data[:2]
    try:
        return decoded(data).encode() if is_utf16 else data
    except Refusal as refusal:
        raise unreadable(refusal.message + " It may be cut short." * (len(data) % 2)) from None


def _unzipped(data: bytes) -> bytes:
    import gzip  # Few logs are zipped, and the others need not wait for these.
    import io
    import zlib

    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_LOG_BYTES + 1)
    except EOFError:
        raise unreadable("The gzip file is cut short.") from None
    except (gzip.BadGzipFile, zlib.error):
        raise unreadable("The gzip file is damaged.") from None


def _skip(text: bytes, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _canonical_line(text: bytes, start: int) -> Record | None:
    """The quick way. A line that equals its own canonical form can hide no duplicate key."""
    end = text.find(b"\n", start, start + _MAX_QUICK_LINE_LENGTH)
    line = text[start : max(start, end)].rstrip(b"\r, ")
    if not line or not line.isascii() or _LONG_NUMBER.search(line):
        return None
    if line.count(b"{") + line.count(b"[") > MAX_DEPTH:
        return None
    try:
        value = _QUICK.decode(line)
    except (msgspec.DecodeError, ValueError):
        return None
    return (value, line, start + len(line)) if canon(value) == line else None


def _any_record(text: bytes, start: int, line: int) -> Record:
    end = _end_of_record(text, start, line)
    try:
        value = _STRICT.decode(text[start:end].decode())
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
    if digits == "-0" or len(digits) > 17 or abs(int(digits)) > MAX_NUMBER:
        _not_whole(digits)
    return int(digits)


def _not_whole(digits: str) -> NoReturn:
    raise ValueError(f"the number {quoted(digits)}, where a log has only whole numbers up to 2^53 − 1")


_QUICK = msgspec.json.Decoder(float_hook=_not_whole)
_STRICT = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_whole, parse_float=_not_whole, parse_constant=_not_whole
)
