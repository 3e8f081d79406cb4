"""Finds the first difference between two JSON values. `...` stands for a value that is absent."""

import re
from typing import Any

from gnome_core.audit.report import fit_to_print
from gnome_core.log.canonical import canon

NOTHING = "nothing"

_MAX_VALUE_LENGTH = 200


def difference(expected: Any, found: Any, place: str = "") -> tuple[str, str, str]:
    """Returns the path to the first difference between two unequal values, and what each has there."""
    if isinstance(expected, list) and isinstance(found, list):
        index = first_unequal(expected, found)
        return difference([*expected, ...][index], [*found, ...][index], f"{place}[{index}]")
    if isinstance(expected, dict) and isinstance(found, dict) and expected.get("type") == found.get("type"):
        for key in sorted(expected | found):
            if not _same(expected.get(key, ...), found.get(key, ...)):
                return difference(expected.get(key, ...), found.get(key, ...), f"{place}.{key}".lstrip("."))
    return place, brief(expected), brief(found)


def first_unequal(one: list[Any], other: list[Any]) -> int:
    """Returns the first index at which the lists differ, or the shorter one's length if it is a prefix."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, pair in pairs if not _same(*pair)), min(len(one), len(other)))


def brief(value: object) -> str:
    """Returns a value's JSON, shortened and escaped for a message."""
    return NOTHING if value is ... else fit_to_print(canon(value).decode(), _MAX_VALUE_LENGTH)


def unquoted(value: object) -> str:
    """Formats a key or a hash for a message, without JSON's quotation marks."""
    return brief(value).strip('"')


def last_key(path: str) -> str:
    """Names the field at the end of a path for a message, since a player cannot read the path itself."""
    return brief(re.sub(r"\[[^\]]*\]", "", path).rpartition(".")[2])


def _same(one: object, other: object) -> bool:
    """Compares as JSON does, in which true does not equal 1."""
    return one is other or (one is not ... and other is not ... and canon(one) == canon(other))
