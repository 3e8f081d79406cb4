"""Turns the contents of a file into text."""

from json import detect_encoding

from gnome_core.refusal import malformed

MAX_DEPTH = 32
"""This limits how deeply the values in a JSON or TOML file may be nested."""


def check_contents(data: object) -> None:
    """Raises TypeError for a path or an open file, since the library does no I/O of its own."""
    if not isinstance(data, bytes | bytearray | memoryview | str):
        found = type(data).__name__
        raise TypeError(
            f"Expected a file's contents, as from path.read_bytes() or match.export(), not a {found}."
        )


def decoded(data: bytes) -> str:
    """Returns a file's text in whichever Unicode encoding it has, with or without a byte order mark."""
    try:
        return data.decode(detect_encoding(data)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise malformed(f"Line {line} is not text in UTF-8 or UTF-16.") from None


def as_utf8(data: bytes) -> bytes:
    """Converts a file from another Unicode encoding. UTF-8 is returned as it is, and is not checked.

    Use this for large files: as a `str`, one emoji would make the whole text four times the size.
    """
    return data if detect_encoding(data).startswith("utf-8") else decoded(data).encode()
