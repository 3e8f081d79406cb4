"""Converts the library's values to the JSON shape. Every dict and list that it returns is new."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from msgspec import UNSET, inspect, structs

from gnome_core.json_shape.conventions import bare, camel_case, derived_fields, enum_names, is_64_bit

Json = dict[str, Any]


def write(value: Any) -> Json:
    """Returns a Struct's fields."""
    return _writer(type(value))(value)


def write_tagged(value: Any) -> Json:
    """Returns a member of a union: its fields, under its tag."""
    return {_key_of(value.__struct_config__.tag): _writer(type(value))(value)}


_key_of = lru_cache(maxsize=1024)(camel_case)


def _compile(cls: Any) -> Callable[[Any], Json]:
    """Generates the function for one class, as `dataclasses` does, since a loop over fields is far slower.

    Its source holds nothing but the class's field names. For `Roll` it is, in part:

        def write(value):
            fields = {'sides': value.sides, 'faces': list(value.faces)}
            if (item := value.needed) is not None and item is not UNSET: fields['needed'] = item
            return fields
    """
    kind = inspect.type_info(cls)
    assert isinstance(kind, inspect.StructType)
    scope: dict[str, Any] = {"UNSET": UNSET}
    unset = {each.name for each in structs.fields(cls) if each.default is UNSET}
    always, if_present = [], []
    for field in (*kind.fields, *derived_fields(cls)):
        key, (field_type, nullable) = camel_case(field.name), bare(field.type)
        if not (nullable or field.name in unset):
            always.append(f"{key!r}: {_expression(field_type, f'value.{field.name}', scope)}")
            continue
        if isinstance(field_type, inspect.VarTupleType):  # A repeated field is never absent.
            always.append(f"{key!r}: []")
        if_present.append(
            f"if (item := value.{field.name}) is not None and item is not UNSET: "
            f"fields[{key!r}] = {_expression(field_type, 'item', scope)}"
        )
    lines = ["def write(value):", f"fields = {{{', '.join(always)}}}", *if_present, "return fields"]
    exec(compile("\n    ".join(lines), f"<JSON writer of {cls.__name__}>", "exec"), scope)
    function: Callable[[Any], Json] = scope["write"]
    return function


_writer: Callable[[Any], Callable[[Any], Json]] = lru_cache(maxsize=1024)(_compile)


def _expression(kind: inspect.Type, source: str, scope: dict[str, Any]) -> str:
    """Returns the code that converts the expression `source`, and adds to `scope` what that code needs."""
    name = f"_{len(scope)}"
    match kind:
        case inspect.IntType() if is_64_bit(kind):
            return f"str({source})"
        case inspect.IntType() | inspect.BoolType() | inspect.StrType():
            return source
        case inspect.EnumType():
            scope[name] = enum_names(kind.cls)
            return f"{name}[{source}]"
        case inspect.StructType():
            scope[name] = _writer(kind.cls)
            return f"{name}({source})"
        case inspect.UnionType():
            scope[name] = write_tagged
            return f"{name}({source})"
        case inspect.VarTupleType():
            item = _expression(bare(kind.item_type)[0], "each", scope)
            return f"list({source})" if item == "each" else f"[{item} for each in {source}]"
    raise TypeError(f"The JSON shape has no form for {kind}.")
