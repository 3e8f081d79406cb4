"""Writes the files that commands leave behind."""

import os
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replaces the file in one step, so that a reader finds the old contents or the new and never a mix.

    Only its owner may read a `private` file. If the write fails, the temporary file is removed, and the
    OSError names `path`.
    """
    temporary = path.with_name(f".gnomes-{os.urandom(8).hex()}")
    mode = 0o600 if private else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        temporary.unlink(missing_ok=True)
