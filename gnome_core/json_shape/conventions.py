"""How the library's types decide what the .proto files say. The server's converter checks both against these.

A Struct is a message with the same field names, and a union of tagged Structs is a message with one `oneof`,
whose fields are named by the tags.
"""

import re
from enum import Enum
from typing import Any, get_args, get_type_hints

from msgspec import UNSET, inspect

from gnome_core.values import Derived, OpenWord


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word[:1].upper() + word[1:] for word in rest)


def bare(kind: inspect.Type) -> tuple[inspect.Type, bool]:
    """Returns the type without its annotations or None, and whether it had None."""
    if isinstance(kind, inspect.Metadata):
        return bare(kind.type)
    if isinstance(kind, inspect.UnionType) and kind.includes_none:
        rest = tuple(each for each in kind.types if not isinstance(each, inspect.NoneType))
        return bare(rest[0] if len(rest) == 1 else inspect.UnionType(rest))[0], True
    return kind, False


def enum_names(cls: type[Enum]) -> dict[Enum, str]:
    """The member WALL of `BarrierKind` is BARRIER_KIND_WALL. A member of an `OpenWord` is its own text."""
    if issubclass(cls, OpenWord):
        return {member: member.value for member in cls}
    prefix = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).upper()
    return {member: f"{prefix}_{member.name}" for member in cls}


def is_64_bit(kind: inspect.IntType) -> bool:
    """A number has 64 bits, and is a string in JSON, if its declared maximum does not fit in 32."""
    return kind.le is not None and kind.le >= 2**32


def unset_fields(cls: Any) -> set[str]:
    """Returns the names of a Struct's fields that may be UNSET."""
    defaults = zip(cls.__struct_fields__[::-1], cls.__struct_defaults__[::-1], strict=False)
    return {name for name, default in defaults if default is UNSET}


def derived_fields(cls: type) -> list[inspect.Field]:
    """Lists the properties that return `Derived[...]`, which are sent as if they were fields."""
    found = []
    for name in dir(cls):
        if isinstance(member := getattr(cls, name, None), property):
            returned = get_type_hints(member.fget, include_extras=True)["return"]
            if get_args(Derived)[1] in get_args(returned):
                found.append(inspect.Field(name, name, inspect.type_info(returned)))
    return found
