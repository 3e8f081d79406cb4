"""Typed values from tables that people write: TOML files, flags and plain dicts.

Letter case, stray spaces and "-" for "_" are forgiven. A mistake is refused with its key and the nearest
valid word. Bounds come from `msgspec.Meta`, and `Meta(extra={"read": function})` gives a type a spelling of
its own: the function takes the written value and its key.
"""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect

from gnome_core.refusal import Refusal, bad_option, malformed
from gnome_core.text import check_contents, decoded, hint, printable, quoted

T = TypeVar("T")

LARGEST_FILE = 1024 * 1024
DEEPEST = 32
_DEEP_KEY = r"""(?m)(?:^|[\[{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){32}"""
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,15}")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def read_toml(data: bytes | str) -> dict[str, Any]:
    """Fractions come back as Decimal, so that no float gets near a rule."""
    import tomllib  # Most matches read no file, and need not wait for this.

    check_contents(data)
    if len(data) > LARGEST_FILE:
        raise malformed(f"The file is larger than the limit of {LARGEST_FILE:,} bytes.")
    text = data.lstrip("\ufeff") if isinstance(data, str) else decoded(bytes(data))
    # Text pasted from a page has no-break spaces. The added line end gives the last line a number in errors.
    text = re.sub(r"\r+\n?", "\n", text).replace("\xa0", " ") + "\n"
    too_deep = malformed(f"The file is nested deeper than the limit of {DEEPEST}.")
    if re.search(_DEEP_KEY, text):  # tomllib takes quadratic time over a key's parts.
        raise too_deep
    try:
        table = tomllib.loads(text, parse_float=Decimal)
    except RecursionError:
        raise too_deep from None
    except (ValueError, ArithmeticError) as error:
        if re.search(r"(?m)^\s*```", text):
            raise malformed("The file is not valid TOML: delete Markdown's ``` lines around it.") from None
        raise malformed(f"The file is not valid TOML: {printable(str(error)[:200])}.") from None
    level: list[Any] = [table]
    for _ in range(DEEPEST):
        inside = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        level = [item for item in inside if isinstance(item, dict | list)]
    if level:
        raise too_deep
    return table


def plain(word: object) -> str:
    """A key or a word, with what does not matter taken out."""
    return re.sub(r"[\s_-]+", "_", str(word).strip().lower())


def read(written: object, kind: type[T], key: str = "") -> T:
    return cast(T, _read(written, _type_info(kind), key))


def validated(options: T) -> T:
    """A Struct's constructor checks nothing, so the options go through JSON, as they will in the log."""
    try:
        return msgspec.json.decode(msgspec.json.encode(options), type=type(options))
    except msgspec.ValidationError as error:
        raise _invalid(error) from None
    except (TypeError, ValueError, OverflowError):
        raise bad_option("options", "they hold a value that a log cannot store.") from None


def _invalid(error: msgspec.ValidationError) -> Refusal:
    """A strict conversion's error, as a refusal that names the key."""
    problem, _, place = str(error).partition(" - at `$")
    return bad_option(place.strip(".`") or "options", f"{printable(problem[:200]).replace('`', '')}.")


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
            return _read_word(value, _TRUTHS, key)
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
        name = plain(spelling)
        if name not in fields:
            raise bad_option(prefix + printable(str(spelling)[:64]), f"no such key. {hint(name, fields)}")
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
    word = plain(value)
    for spelling, meaning in meanings.items():
        if plain(spelling) == word:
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


def _check_bounds(number: int, least: int | None, most: int | None, key: str, unit: str = "") -> None:
    if least is not None and number < least:
        raise bad_option(key, f"must be at least {least:,}{unit}, not {number:,}.")
    if most is not None and number > most:
        raise bad_option(key, f"must be at most {most:,}{unit}, not {number:,}.")
