"""Checks that a value is immutable all the way down."""

import dataclasses
from collections.abc import Iterable
from enum import Enum
from fractions import Fraction
from types import MappingProxyType, NoneType
from typing import Any

from msgspec import Struct, UnsetType

_ATOMS = (NoneType, int, str, bytes, Enum, Fraction, UnsetType)


def check_immutable(value: object, name: str = "value") -> None:
    """Raises AssertionError with the path to the first part that could be changed in place, or is a float."""
    pending, seen = [(name, value)], set()
    while pending:
        path, item = pending.pop()
        if not isinstance(item, _ATOMS) and id(item) not in seen:
            seen.add(id(item))
            pending += [(path + step, part) for step, part in _parts(path, item)]


def _parts(path: str, value: Any) -> Iterable[tuple[str, object]]:
    if isinstance(value, tuple | frozenset):
        return ((f"[{index}]", item) for index, item in enumerate(value))
    if isinstance(value, MappingProxyType):
        return ((f"[{key!r}]", part) for key, item in value.items() for part in (key, item))
    if isinstance(value, Struct) and value.__struct_config__.frozen:
        names: Iterable[str] = value.__struct_fields__
    elif dataclasses.is_dataclass(value) and vars(type(value))["__dataclass_params__"].frozen:
        names = [field.name for field in dataclasses.fields(value)]
    else:
        advice = "Use whole numbers, text, tuples and subclasses of Value."
        raise AssertionError(f"{path} is a {type(value).__name__}, which a game may not hold. {advice}")
    return ((f".{name}", getattr(value, name)) for name in (*names, *getattr(value, "__dict__", ())))
