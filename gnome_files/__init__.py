"""Writes files so that a reader finds the old contents or the new, and never a part or a mix.

The server, the client and the command line all write through this. It is not public.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory


def write_atomically(path: Path, data: bytes, *, private: bool = False, durable: bool = False) -> None:
    """Writes the file as `drafted` does. A pipe or a device, such as /dev/stdout, is written to directly."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    with drafted(path, private=private, durable=durable) as draft:
        draft.write_bytes(data)


@contextmanager
def drafted(path: Path, *, private: bool = False, durable: bool = False) -> Iterator[Path]:
    """Yields an empty draft, which takes the file's place if the block succeeds and is removed otherwise.

    Only its owner may read a `private` file. Any other keeps the permissions of the file that it replaces. A
    `durable` file is on disk when the block ends, as is any file that replaces another. An OSError names
    `path`, and never the draft.
    """
    target = Path(os.path.realpath(path))
    try:
        # The draft has a folder of its own, so that SQLite's side files are removed with it.
        with TemporaryDirectory(prefix=".gnomes-", dir=target.parent) as folder:
            (draft := Path(folder) / "draft").touch(0o600 if private else 0o666)
            yield draft
            if durable := durable or target.exists():
                _sync(draft, os.O_RDWR)
            if target.is_file() and not private:
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    if durable:
        with suppress(OSError):  # Windows and some file systems cannot sync a folder.
            _sync(target.parent, os.O_RDONLY)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
