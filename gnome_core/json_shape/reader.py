"""Reads the JSON shape into the library's values.

Like protobuf's parser, it takes either spelling of a key, numbers as strings, and null or nothing for a zero.
It does not take an enum's number, which only the .proto files know.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import NoneType
from typing import Any

from msgspec import inspect

from gnome_core.json_shape.conventions import bare, camel_case, enum_names, is_64_bit
from gnome_core.refusal import Code, Refusal
from gnome_core.text.phrases import escaped, hint, quoted

Reader = Callable[[object, str], Any]
"""A reader takes a JSON value and its path, and returns the typed value or raises Refusal."""

_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,20}(?=(\.0*)?\Z)")
_JSON_TYPES: dict[type, str] = {
    NoneType: "null",
    bool: "a boolean",
    int: "a number",
    list: "a list",
    dict: "an object",
}
_ZEROES = {inspect.IntType: 0, inspect.BoolType: False, inspect.StrType: "", inspect.VarTupleType: ()}


def unreadable(path: str, problem: str) -> Refusal:
    return Refusal(Code.MALFORMED, "", f"{path}: {problem}", {"field": path})


def as_object(value: object, path: str) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise unreadable(path, f"expected an object, found {_described(value)}.")
    return value


def read_oneof(value: object, path: str, keys: Mapping[str, object]) -> tuple[str, object]:
    """Returns the one key that is set, which must be among `keys`, and its value."""
    found = [(key, item) for key, item in as_object(value, path).items() if item is not None]
    for key, _ in found:
        if key not in keys:
            raise _no_such_key(key, path, keys)
    if len(found) != 1:
        raise unreadable(path, f"expected exactly one key, found {len(found)}.")
    return found[0]


def _for_type(kind: Any, tagged: bool = False) -> Reader:
    """With `tagged`, even a single Struct is read as a member of a union."""
    info = inspect.type_info(kind)
    return _reader(inspect.UnionType((info,)) if tagged and isinstance(info, inspect.StructType) else info)


reader_for: Callable[..., Reader] = lru_cache(maxsize=128)(_for_type)


def _reader(kind: inspect.Type) -> Reader:
    match kind := bare(kind)[0]:
        case inspect.StructType():
            return _struct_reader(kind)
        case inspect.UnionType():
            return _union_reader(kind)
        case inspect.VarTupleType():
            return _list_reader(kind)
        case inspect.EnumType():
            return _enum_reader(kind)
        case inspect.IntType():
            return _number_reader(64 if is_64_bit(kind) else 32)
        case inspect.BoolType():
            return _plain_reader(bool, "true or false")
        case inspect.StrType():
            return _plain_reader(str, "a string")
    raise TypeError(f"The JSON shape has no form for {kind}.")


def _struct_reader(kind: inspect.StructType) -> Reader:
    readers = _in_both_spellings({each.name: (each.name, _reader(each.type)) for each in kind.fields})
    required = {each.name: bare(each.type) for each in kind.fields if each.required}
    zeroes = {name: _ZEROES[type(each)] for name, (each, _) in required.items() if type(each) in _ZEROES}
    zeroes |= {name: None for name, (_, nullable) in required.items() if nullable}

    def read(value: object, path: str) -> object:
        found = {}
        for key, item in as_object(value, path).items():
            if key not in readers:
                raise _no_such_key(key, path, readers)
            name, read_field = readers[key]
            if name in found:
                raise unreadable(f"{path}.{key}", "given twice.")
            # The wire cannot tell an empty list from an absent one, so both stand for the default.
            if item is not None and (field := read_field(item, f"{path}.{key}")) != ():
                found[name] = field
        found = zeroes | found
        if missing := required.keys() - found.keys():
            raise unreadable(f"{path}.{camel_case(min(missing))}", "missing.")
        return kind.cls(**found)

    return read


def _union_reader(kind: inspect.UnionType) -> Reader:
    members = [each for each in kind.types if isinstance(each, inspect.StructType)]
    readers = _in_both_spellings({str(each.tag): _reader(each) for each in members})

    def read(value: object, path: str) -> object:
        key, item = read_oneof(value, path, readers)
        return readers[key](item, f"{path}.{key}")

    return read


def _list_reader(kind: inspect.VarTupleType) -> Reader:
    read_item = _reader(kind.item_type)

    def read(value: object, path: str) -> object:
        if not isinstance(value, list | tuple):
            raise unreadable(path, f"expected a list, found {_described(value)}.")
        if kind.max_length is not None and len(value) > kind.max_length:
            raise unreadable(path, f"must have at most {kind.max_length:,} items, not {len(value):,}.")
        return tuple(read_item(item, f"{path}[{index}]") for index, item in enumerate(value))

    return read


def _enum_reader(kind: inspect.EnumType) -> Reader:
    members = {name: member for member, name in enum_names(kind.cls).items()}

    def read(value: object, path: str) -> object:
        if not (isinstance(value, str) and value in members):
            word = value.upper() if isinstance(value, str) else ""
            raise unreadable(path, f"{_described(value)} is not allowed here. {hint(word, members)}")
        return members[value]

    return read


def _number_reader(bits: int) -> Reader:
    """The types do not say whether the wire's number is signed, so the range covers both kinds."""
    minimum, limit = -(2 ** (bits - 1)), 2**bits

    def read(value: object, path: str) -> object:
        if isinstance(value, str | float) and (digits := _WHOLE_NUMBER.match(str(value))):
            value = int(digits[0])
        if type(value) is not int:
            raise unreadable(path, f"expected a whole number, found {_described(value)}.")
        if not minimum <= value < limit:
            raise unreadable(path, f"the number does not fit in {bits} bits.")
        return value

    return read


def _plain_reader(cls: type, expected: str) -> Reader:
    def read(value: object, path: str) -> object:
        if not isinstance(value, cls):
            raise unreadable(path, f"expected {expected}, found {_described(value)}.")
        return value

    return read


def _in_both_spellings(by_name: dict[str, Any]) -> dict[str, Any]:
    return {camel_case(name): item for name, item in by_name.items()} | by_name


def _no_such_key(key: object, path: str, keys: Mapping[str, object]) -> Refusal:
    word = key[:64] if isinstance(key, str) else _described(key)
    advice = hint(word, dict.fromkeys(map(camel_case, keys))) if keys else "This object has none."
    return unreadable(f"{path}.{escaped(word)}", f"no such key. {advice}")


def _described(value: object) -> str:
    """Names a wrong value without printing a container or a number, which may be of any size."""
    if isinstance(value, str | float):
        return quoted(value)
    return _JSON_TYPES.get(type(value), type(value).__name__)
