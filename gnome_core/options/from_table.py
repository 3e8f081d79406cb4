"""Reads typed values from the tables that people write: TOML files, flags and plain dicts.

Letter case, stray spaces and "-" for "_" are forgiven. A mistake is refused with its key and the nearest
valid word. Bounds come from `msgspec.Meta`, and `Meta(extra={"read": function})` gives a type a spelling of
its own: the function takes the written value and its key.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect

from gnome_core.refusal import Refusal, bad_option
from gnome_core.text.mismatch import Mismatch, first_mismatch
from gnome_core.text.phrases import escaped, hint, quoted, reworded_bound

T = TypeVar("T")
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,15}")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def normalised(word: object) -> str:
    """Returns a key or a word in lower case, with "_" for each run of spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "_", str(word).strip().lower())


def read(written: object, kind: type[T], key: str = "") -> T:
    """Converts a written value to the type, or raises Refusal. `key` is its path, for messages."""
    return cast(T, _read(written, _type_info(kind), key))


def validated(options: T) -> T:
    """Checks typed options by passing them through JSON, as a log does. A constructor checks nothing."""
    try:
        encoded = msgspec.json.encode(options)
    except (TypeError, ValueError, OverflowError):
        raise bad_option("options", "they hold a value that a log cannot store.") from None
    try:
        return msgspec.json.decode(encoded, type=type(options))
    except msgspec.ValidationError as error:
        mismatch = first_mismatch(msgspec.json.decode(encoded), type(options))
        raise _invalid(mismatch or Mismatch("", error)) from None


def _invalid(mismatch: Mismatch) -> Refusal:
    problem = escaped(str(mismatch.error)[:200]).replace("`", "") if mismatch.error else "no such key"
    return bad_option(escaped(mismatch.place) or "options", f"{reworded_bound(problem)}.")


def _read(value: object, kind: inspect.Type, key: str) -> object:
    match kind:
        case inspect.Metadata(extra={"read": reader}):
            return reader(value, key)
        case inspect.Metadata():
            return _read(value, kind.type, key)
        case inspect.UnionType(types=(only, inspect.NoneType())):
            return None if value is None else _read(value, only, key)
        case inspect.StructType():
            return _read_table(value, kind, key)
        case inspect.VarTupleType():
            return _read_list(value, kind, key)
        case inspect.EnumType():
            return _read_word(value, {str(member.value): member for member in kind.cls}, key)
        case inspect.BoolType():
            return _read_word(value, _BOOLEANS, key)
        case inspect.IntType():
            return _read_number(value, kind, key)
        case inspect.StrType():
            return _read_text(value, kind, key)
        case inspect.AnyType():
            return value
    raise TypeError(f"{key} has a type that cannot be written: {kind}")


def _read_table(value: object, kind: inspect.StructType, key: str) -> object:
    if not isinstance(value, Mapping):
        raise bad_option(key or "options", f"expected a table of keys and values, found {quoted(value)}.")
    fields = {field.encode_name: field for field in kind.fields}
    prefix = f"{key}." if key else ""
    found: dict[str, object] = {}
    for spelling, item in value.items():
        name = normalised(spelling)
        if name not in fields:
            raise bad_option(prefix + escaped(str(spelling)[:64]), f"no such key. {hint(name, fields)}")
        if fields[name].name in found:
            raise bad_option(prefix + name, "given twice.")
        found[fields[name].name] = _read(item, fields[name].type, prefix + name)
    for name, field in fields.items():
        if field.required and field.name not in found:
            raise bad_option(prefix + name, "missing.")
    return kind.cls(**found)


def _read_list(value: object, kind: inspect.VarTupleType, key: str) -> tuple[object, ...]:
    if not isinstance(value, list | tuple):
        raise bad_option(key, f"expected a list, found {quoted(value)}.")
    _check_bounds(len(value), kind.min_length, kind.max_length, key, " items")
    return tuple(_read(item, kind.item_type, f"{key}[{index}]") for index, item in enumerate(value))


def _read_word(value: object, meanings: Mapping[str, object], key: str) -> object:
    word = normalised(value)
    for spelling, meaning in meanings.items():
        if normalised(spelling) == word:
            return meaning
    raise bad_option(key, f"{quoted(value)} is not allowed here. {hint(word, meanings)}")


def _read_number(value: object, kind: inspect.IntType, key: str) -> int:
    digits = re.sub(r"\.0+$", "", str(value).strip())
    if not _WHOLE_NUMBER.fullmatch(digits):
        raise bad_option(key, f"expected a whole number, found {quoted(value)}.")
    _check_bounds(int(digits), kind.ge, kind.le, key)
    return int(digits)


def _read_text(value: object, kind: inspect.StrType, key: str) -> str:
    if not isinstance(value, str):
        raise bad_option(key, f"expected text in quotes, found {quoted(value)}.")
    _check_bounds(len(value.strip()), kind.min_length, kind.max_length, key, " characters")
    return value.strip()


def _check_bounds(number: int, minimum: int | None, maximum: int | None, key: str, unit: str = "") -> None:
    if minimum is not None and number < minimum:
        raise bad_option(key, f"must be at least {minimum:,}{unit}, not {number:,}.")
    if maximum is not None and number > maximum:
        raise bad_option(key, f"must be at most {maximum:,}{unit}, not {number:,}.")
