"""Identifies a version of a program by a hash of its command and its files."""

import os
from collections.abc import Iterator
from functools import lru_cache
from hashlib import file_digest, sha256
from pathlib import Path

from gnome_core.log.canonical import canon
from gnome_core.values import Value


class Launch(Value):
    """How to start a program. Only the host's machine knows this, and a server knows only the hash."""

    command: tuple[str, ...]
    folder: str = ""
    """This is relative to the tournament file's folder."""


def program_hash(launch: Launch, home: Path) -> str:
    """Covers the command, the files that it names, and those in a folder of the program's own.

    `home` is the tournament file's folder. It is never a program's own, since it also holds the results.
    """
    folder = home / launch.folder
    # Unlike Path.is_file, this takes a word that is too long for a file's name, such as a whole script.
    names = {word for word in launch.command if os.path.isfile(folder / word)}  # noqa: PTH113
    if not home.resolve().is_relative_to(folder.resolve()):
        names.update(_files_under(folder))
    files = [(os.fsencode(name).hex(), _file_hash(folder / name)) for name in sorted(names)]
    return sha256(canon([launch.command, files])).hexdigest()


def _files_under(folder: Path) -> Iterator[str]:
    """Leaves out hidden files and Python's caches, which change while the program stays the same."""
    for parent, children, files in os.walk(folder):
        children[:] = [each for each in children if not each.startswith(".") and each != "__pycache__"]
        for path in (Path(parent, each) for each in files if not each.startswith(".")):
            if path.is_file():
                yield path.relative_to(folder).as_posix()


def _file_hash(path: Path) -> str:
    """A file that the host may not read counts only by its name."""
    if not os.access(path, os.R_OK):
        return ""
    status = path.stat()
    return _contents_hash(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=65_536)
def _contents_hash(path: Path, stamp: tuple[int, ...]) -> str:
    """The stamp is only part of the cache's key, so that a file is read again once it has changed."""
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
