"""Keeps the beginning and the end of what a program writes to its standard error."""

from contextlib import suppress
from pathlib import Path

_HEAD_BYTES = 1024 * 1024
_TAIL_BYTES = 16 * 1024
_LAST_LINES = 10


class StderrLog:
    def __init__(self, path: Path | None) -> None:
        """The file is appended to, and is created only if there is some output."""
        self._tail = b""
        self._path = path
        self._size = 0

    def add(self, data: bytes) -> None:
        self._tail = (self._tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        self._write(data[: max(0, _HEAD_BYTES - self._size)])
        self._size += len(data)

    def last_lines(self) -> list[str]:
        return self._tail.decode(errors="replace").expandtabs().splitlines()[-_LAST_LINES:]

    def close(self) -> None:
        """Appends the end of an output that was cut short, since it often says why the program failed."""
        if (unwritten := self._size - _HEAD_BYTES) > 0:
            gap = b"\n[%d bytes left out]\n" % (unwritten - _TAIL_BYTES) if unwritten > _TAIL_BYTES else b""
            self._write(gap + self._tail[-unwritten:])

    def _write(self, data: bytes) -> None:
        if data and self._path:
            with suppress(OSError):  # A full disk must not make the bot lose.
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("ab") as file:
                    file.write(data)
