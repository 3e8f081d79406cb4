"""Converts the library's values to the JSON shape. Every dict and list that it returns is new.

Each class gets a generated function, as `dataclasses` does it, since a loop over fields is far slower. The
source holds nothing but field names and tags. For `Roll` it is, in part:

    def write(value):
        fields = {'sides': value.sides, 'faces': [*value.faces]}
        if (item := value.needed) is not None and item is not UNSET: fields['needed'] = item
        return fields
"""

from collections.abc import Callable
from typing import Any

from msgspec import UNSET, inspect

from gnome_core.json_shape.conventions import (
    bare,
    camel_case,
    derived_fields,
    enum_names,
    is_64_bit,
    unset_fields,
)

Json = dict[str, Any]
_Writer = Callable[[Any], Json]


class _Writers(dict[type, _Writer]):
    """Generates each class's function when it is first needed."""

    def __init__(self, tagged: bool) -> None:
        self._tagged = tagged

    def __missing__(self, cls: type) -> _Writer:
        kind = inspect.type_info(cls)
        assert isinstance(kind, inspect.StructType)
        self[cls] = writer = _compile(kind, self._tagged)
        return writer


_PLAIN, _TAGGED = _Writers(tagged=False), _Writers(tagged=True)


def write(value: Any) -> Json:
    """Returns a Struct's fields."""
    return _PLAIN[type(value)](value)


def write_tagged(value: Any) -> Json:
    """Returns a member of a union: its fields, under its tag."""
    return _TAGGED[type(value)](value)


def _compile(kind: inspect.StructType, tagged: bool = False) -> _Writer:
    scope: dict[str, Any] = {"UNSET": UNSET, "TAGGED": _TAGGED}
    literal, if_present = _fields(kind, "value", scope)
    result = f"{{{camel_case(str(kind.tag))!r}: fields}}" if tagged else "fields"
    lines = ["def write(value):", f"fields = {literal}", *if_present, f"return {result}"]
    exec(compile("\n    ".join(lines), f"<JSON writer of {kind.cls.__name__}>", "exec"), scope)
    function: _Writer = scope["write"]
    return function


def _fields(kind: inspect.StructType, source: str, scope: dict[str, Any]) -> tuple[str, list[str]]:
    """Returns a dict literal of the fields that are always there, and a statement for each of the others."""
    unset = unset_fields(kind.cls)
    always, if_present = [], []
    for field in (*kind.fields, *derived_fields(kind.cls)):
        key, (field_type, nullable) = camel_case(field.name), bare(field.type)
        if not (nullable or field.name in unset):
            always.append(f"{key!r}: {_expression(field_type, f'{source}.{field.name}', scope)}")
            continue
        if isinstance(field_type, inspect.VarTupleType):  # A repeated field is never absent.
            always.append(f"{key!r}: []")
        if_present.append(
            f"if (item := {source}.{field.name}) is not None and item is not UNSET: "
            f"fields[{key!r}] = {_expression(field_type, 'item', scope)}"
        )
    return f"{{{', '.join(always)}}}", if_present


def _expression(kind: inspect.Type, source: str, scope: dict[str, Any]) -> str:
    """Returns the code that converts the expression `source`, and adds to `scope` what that code needs."""
    match kind:
        case inspect.IntType() if is_64_bit(kind):
            return f"str({source})"
        case inspect.IntType() | inspect.BoolType() | inspect.StrType():
            return source
        case inspect.EnumType():
            return f"{_named(enum_names(kind.cls), scope)}[{source}]"
        case inspect.StructType():
            # A Struct with no optional field is written in place, which saves a call.
            literal, if_present = _fields(kind, source, scope)
            if not if_present:
                return literal
            if kind.cls not in _PLAIN:
                _PLAIN[kind.cls] = _compile(kind)
            return f"{_named(_PLAIN[kind.cls], scope)}({source})"
        case inspect.UnionType():
            return f"TAGGED[type({source})]({source})"
        case inspect.VarTupleType():
            item = _expression(bare(kind.item_type)[0], "each", scope)
            if item == "each":
                return f"[*{source}]"
            return f"([{item} for each in {source}] if {source} else [])"
    raise TypeError(f"The JSON shape has no form for {kind}.")


def _named(value: object, scope: dict[str, Any]) -> str:
    scope[name := f"_{len(scope)}"] = value
    return name
