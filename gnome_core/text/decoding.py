"""Turns the contents of a file into text."""

import codecs

from gnome_core.refusal import malformed


def check_contents(data: object) -> None:
    """The library opens no files, which is easy to forget."""
    if not isinstance(data, bytes | bytearray | memoryview | str):
        found = type(data).__name__
        raise TypeError(
            f"Expected a file's contents, as from path.read_bytes() or match.export(), not a {found}."
        )


def decoded(data: bytes) -> str:
    """A file's text, be it UTF-8 or UTF-16, with or without a byte order mark."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8"
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise malformed(f"Line {line} is not text in UTF-8 or UTF-16.") from None


MAX_DEPTH = 32
