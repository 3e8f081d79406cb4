"""Caches that are bounded in bytes, for functions whose arguments can be as large as a scenario."""

from collections.abc import Callable, Hashable
from functools import cache, wraps
from typing import Any, TypeVar, cast

import msgspec

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

_BYTES_PER_JSON_BYTE = 8
_BYTES_PER_ITEM = 700
_as_json = msgspec.json.Encoder(enc_hook=lambda _: None).encode


def estimated_bytes(value: object) -> int:
    """Estimates the memory that a value takes from the length of its JSON, which is quick to find."""
    return _BYTES_PER_JSON_BYTE * len(_as_json(value))


class Table(dict[Hashable, Any]):
    def __init__(self, spend: Callable[[int], None]) -> None:
        self._spend = spend

    def keep(self, key: Hashable, result: T) -> T:
        """The result must not be much larger than the key."""
        self._spend(_BYTES_PER_ITEM + estimated_bytes(key))
        self[key] = result
        return result


class CacheBudget:
    """Memory that some caches share. When it is used up, they are all emptied and fill again.

    Unlike evicting one item at a time, this leaves a hit as fast as it is with `functools.cache`.
    """

    def __init__(self, megabytes: int) -> None:
        self._max_bytes = megabytes * 2**20
        self._used_bytes = 0
        self._clears: list[Callable[[], None]] = []

    def cache(self, function: F) -> F:
        """Caches a pure function whose result is not much larger than its arguments."""

        @cache
        @wraps(function)
        def cached(*arguments: object, **named: object) -> object:
            result = function(*arguments, **named)
            self._spend(_BYTES_PER_ITEM + estimated_bytes((*arguments, *named.values())))
            return result

        self._clears.append(cached.cache_clear)
        return cast(F, cached)

    def table(self) -> Table:
        """Returns a cache for results that are made from more than their keys."""
        self._clears.append((table := Table(self._spend)).clear)
        return table

    def _spend(self, size: int) -> None:
        self._used_bytes += size
        if self._used_bytes > self._max_bytes:
            self._used_bytes = size
            for clear in self._clears:
                clear()
