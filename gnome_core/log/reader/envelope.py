"""Undoes a file's compression and text encoding, and names the files that are plainly not JSON."""

from gnome_core.log.reader.limits import MAX_LOG_BYTES, unreadable
from gnome_core.refusal import Refusal
from gnome_core.text.decoding import as_utf8, check_contents

_GZIP = b"\x1f\x8b"
_OTHER_FILE_TYPES = {
    b"PK\x03\x04": "a zip archive or an office document",
    b"BZh": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"SQLite format 3": "a SQLite database",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
}


def unwrapped(data: bytes | str) -> bytes:
    """Returns the file's JSON text in UTF-8, or raises Refusal."""
    check_contents(data)
    if isinstance(data, str):
        data = data[: MAX_LOG_BYTES + 1].encode(errors="surrogatepass")
    elif len(data) <= MAX_LOG_BYTES and data[:2] == _GZIP:
        data = _unzipped(data)
    if len(data) > MAX_LOG_BYTES:
        raise unreadable(f"The file holds more than the limit of {MAX_LOG_BYTES // 2**20} MiB.")
    data = bytes(data)
    for magic, what in _OTHER_FILE_TYPES.items():
        if data.startswith(magic):
            raise unreadable(f"The file is {what}, where JSON was expected, plain or gzipped.")
    try:
        return as_utf8(data)
    except Refusal as refusal:
        has_half_a_character = len(data) % 2 == 1
        advice = " It may be cut short." if has_half_a_character else ""
        raise unreadable(refusal.message + advice) from None


def _unzipped(data: bytes) -> bytes:
    import gzip  # These are slow to import, and few logs are gzipped.
    import io
    import zlib

    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_LOG_BYTES + 1)
    except EOFError:
        raise unreadable("The gzip file is cut short.") from None
    except (gzip.BadGzipFile, zlib.error):
        raise unreadable("The gzip file is damaged.") from None
