"""Reads the limits that a tournament file sets on its programs. Whoever starts the programs applies them."""

import re
from collections.abc import Sequence
from fractions import Fraction

from gnome_core.refusal import bad_option
from gnome_core.text.phrases import quoted
from gnome_core.values import Value

MAX_PROCESSES = 4096

KEYS = ("sandbox_paths", "memory", "processes", "scratch")
"""These keys concern only the machine that runs the programs, so they are not sent to a server."""

_SIZE = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) *([kmg])(?:i?b)?")
_UNITS = {"k": 2**10, "m": 2**20, "g": 2**30}


class ProgramLimits(Value):
    """Sizes are in bytes. None means that the file does not say."""

    sandbox: bool = False
    sandbox_paths: tuple[str, ...] = ()
    memory: int | None = None
    processes: int | None = None
    scratch: int | None = None


def read_limits(
    sandbox: bool, paths: Sequence[str], memory: object, processes: int | None, scratch: object
) -> ProgramLimits:
    for key, given in (("sandbox_paths", bool(paths)), ("scratch", scratch is not None)):
        if given and not sandbox:
            raise bad_option(key, "applies only in the sandbox, which is not turned on.")
    return ProgramLimits(
        sandbox,
        tuple(read_path(path, f"sandbox_paths[{index}]") for index, path in enumerate(paths)),
        None if memory is None else read_size(memory, "memory"),
        processes,
        None if scratch is None else read_size(scratch, "scratch"),
    )


def read_size(value: object, key: str) -> int:
    """Returns bytes. As in Docker, "MB" and "MiB" both mean 1,048,576 of them."""
    if not (found := _SIZE.fullmatch(str(value).strip().lower())):
        raise bad_option(key, f'expected a size with its unit, such as "256MB", found {quoted(value)}.')
    size = int(Fraction(found[1]) * _UNITS[found[2]])
    if not 2**20 <= size <= 2**40:
        raise bad_option(key, "must be from 1MB to 1024GB.")
    return size


def read_path(value: str, key: str) -> str:
    if not value.strip() or "\0" in value:
        raise bad_option(key, f"expected a path, found {quoted(value)}.")
    return value.strip()
