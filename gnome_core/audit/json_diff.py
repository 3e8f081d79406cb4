"""Where two JSON values part. `...` stands for a value that is not there."""

from typing import Any

from gnome_core.audit.report import fit_to_print
from gnome_core.log.canonical import canon

NOTHING = "nothing"

_MAX_VALUE_LENGTH = 200


def difference(expected: Any, found: Any, place: str = "") -> tuple[str, str, str]:
    """The path to the first place where two unequal values part, and what each has there."""
    if isinstance(expected, list) and isinstance(found, list):
        index = first_unequal(expected, found)
        return difference([*expected, ...][index], [*found, ...][index], f"{place}[{index}]")
    if isinstance(expected, dict) and isinstance(found, dict) and expected.get("type") == found.get("type"):
        for key in sorted(expected | found):
            if not _same(expected.get(key, ...), found.get(key, ...)):
                return difference(expected.get(key, ...), found.get(key, ...), f"{place}.{key}".lstrip("."))
    return place, brief(expected), brief(found)


def first_unequal(one: list[Any], other: list[Any]) -> int:
    """The length of the shorter list, if the longer begins with it."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, pair in pairs if not _same(*pair)), min(len(one), len(other)))


def brief(value: object) -> str:
    return NOTHING if value is ... else fit_to_print(canon(value).decode(), _MAX_VALUE_LENGTH)


def _same(one: object, other: object) -> bool:
    """Python holds true equal to 1, and JSON does not."""
    return one is other or (one is not ... and other is not ... and canon(one) == canon(other))
