"""Finds where a JSON value does not fit a type, so that no caller has to parse msgspec's messages."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import repeat
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

import msgspec
from msgspec import UnsetType

_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)


class Mismatch(NamedTuple):
    place: str
    """The path to the value, such as `events[2].roll`. It is empty for the whole value."""
    error: msgspec.ValidationError | None
    """What is wrong with the value. None means that it is in a field that the type does not have."""


def first_mismatch(value: Any, expected: Any, place: str = "") -> Mismatch | None:
    """Returns the mismatch that decoding meets first, or None if the parsed JSON value fits the type.

    msgspec decides what fits. This function only follows the first part that does not, as deep as it goes.
    """
    try:
        _decoder(expected).decode(msgspec.json.encode(value))
    except msgspec.ValidationError as error:
        for inner_place, part, part_type in _parts(value, _members(expected), place):
            if part_type is None:
                return Mismatch(inner_place, None)
            if found := first_mismatch(part, part_type, inner_place):
                return found
        return Mismatch(place, error)
    return None


def _members(expected: Any) -> list[Any]:
    """Lists the alternatives of a type, without annotations, None or UNSET."""
    if get_origin(expected) is Annotated:
        return _members(get_args(expected)[0])
    if get_origin(expected) in (Union, UnionType):
        return [member for each in get_args(expected) for member in _members(each)]
    return [] if expected in (NoneType, UnsetType) else [expected]


def _parts(value: Any, members: list[Any], place: str) -> Iterator[tuple[str, Any, Any]]:
    """Yields the place, value and type of each item or field, in order. An unknown field's type is None."""
    if isinstance(value, list):
        for member in members:
            if get_origin(member) in (tuple, list, frozenset):
                args = get_args(member)
                types = args if get_origin(member) is tuple and ... not in args else repeat(args[0])
                for index, (item, item_type) in enumerate(zip(value, types, strict=False)):
                    yield f"{place}[{index}]", item, item_type
    elif isinstance(value, dict) and (struct := _struct_for(value, members)):
        config = _class_of(struct).__struct_config__
        fields = {field.encode_name: field.type for field in msgspec.structs.fields(struct)}
        for key, item in value.items():
            if key == config.tag_field:
                if item != config.tag:
                    return
            elif key in fields or config.forbid_unknown_fields:
                yield f"{place}.{key}" if place else key, item, fields.get(key)


def _struct_for(value: dict[str, Any], members: list[Any]) -> Any:
    """Returns the Struct that an object is decoded as. Among several, its tag chooses one or none."""
    structs = [each for each in members if hasattr(_class_of(each), "__struct_config__")]
    if len(structs) == 1:
        return structs[0]
    for struct in structs:
        config = _class_of(struct).__struct_config__
        if config.tag_field and value.get(config.tag_field) == config.tag:
            return struct
    return None


def _class_of(member: Any) -> Any:
    """Strips the parameters of a generic type, such as `Entry[Command, Event]`."""
    return get_origin(member) or member
