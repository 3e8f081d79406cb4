"""Converts the library's Structs to protobuf messages and back. It is derived from the two schemas.

It follows `json_shape.conventions`, and so holds the .proto files to the library's JSON.
A field is `optional` if it may be None or UNSET, or its default is not protobuf's.
A `oneof` may have more fields than the union has members, because one message serves every rules revision.
Where the schemas otherwise disagree, building the converter raises TypeError.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import msgspec
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from msgspec import UNSET, inspect
from msgspec.structs import asdict

from gnome_core.caching import CacheBudget
from gnome_core.json_shape.conventions import bare, derived_fields, enum_names, is_64_bit, unset_fields
from gnome_core.log.canonical import describe_error
from gnome_core.refusal import malformed
from gnome_core.values import OpenWord

_F = FieldDescriptor
_SCALARS: dict[type[inspect.Type], set[int]] = {
    inspect.BoolType: {_F.CPPTYPE_BOOL},
    inspect.StrType: {_F.CPPTYPE_STRING},
    inspect.IntType: {_F.CPPTYPE_INT32, _F.CPPTYPE_INT64, _F.CPPTYPE_UINT32, _F.CPPTYPE_UINT64},
}


# Most of a view is the same for every viewer and from move to move, and copying a message costs far less
# than building it. Values are immutable, so a cached message never goes stale.
_memoised = CacheBudget(megabytes=8).cache


class _Pair(NamedTuple):
    pack: Callable[[Any], Any] | None
    """Converts a value to what a message's constructor takes. It is None if no conversion is needed."""
    unpack: Callable[[Any], Any]
    """Converts a message's field to what `msgspec.convert` takes."""


class Converter:
    def __init__(self, kind: Any, descriptor: Descriptor) -> None:
        self._kind = kind
        pack, self._unpack = _message(inspect.type_info(kind), descriptor)
        assert pack
        self.pack: Callable[[Any], dict[str, Any]] = pack
        """Converts a value to a message's fields, which a constructor takes far faster than `ParseDict`."""

    def unpack(self, message: Message) -> Any:
        try:
            return msgspec.convert(self._unpack(message), self._kind)
        except msgspec.ValidationError as error:
            raise malformed(f"{message.DESCRIPTOR.name}: {describe_error(error)}.") from None


converter: Callable[[Any, Any], Converter] = cache(Converter)


def _agree(ours: object, theirs: object, where: str) -> None:
    if ours != theirs:
        raise TypeError(f"{where}: the library has {ours}, and the .proto file has {theirs}")


def _message(kind: inspect.Type, descriptor: Descriptor) -> _Pair:
    if isinstance(kind, inspect.StructType):
        is_union_of_one = kind.tag in descriptor.fields_by_name and kind.tag not in kind.cls.__struct_fields__
        return (
            _union(inspect.UnionType((kind,)), descriptor) if is_union_of_one else _struct(kind, descriptor)
        )
    if isinstance(kind, inspect.UnionType):
        return _union(kind, descriptor)
    raise TypeError(f"{descriptor.full_name} is a message, and the library has {kind}")


def _struct(kind: inspect.StructType, descriptor: Descriptor) -> _Pair:
    derived = derived_fields(kind.cls)
    names = [each.name for each in (*kind.fields, *derived)]
    _agree(sorted(names), sorted(descriptor.fields_by_name), descriptor.full_name)
    fields = [(each, descriptor.fields_by_name[each.name]) for each in kind.fields]
    pairs = [_field(ours, theirs) for ours, theirs in fields]
    unset = unset_fields(kind.cls)
    packers = [
        (each.name, pair.pack)
        for each, pair in zip(kind.fields, pairs, strict=True)
        if pair.pack or each.name in unset
    ]
    packers += [(each.name, _field(each, descriptor.fields_by_name[each.name]).pack) for each in derived]

    def pack(value: Any) -> dict[str, Any]:
        packed = asdict(value)
        for name, pack_field in packers:
            if (item := getattr(value, name)) is None or item is UNSET:
                packed[name] = None  # A constructor skips it.
            else:
                packed[name] = pack_field(item) if pack_field else item
        return packed

    def unpack(message: Message) -> dict[str, Any]:
        found: dict[str, Any] = {kind.tag_field: kind.tag} if kind.tag_field else {}
        for (ours, theirs), pair in zip(fields, pairs, strict=True):
            item = getattr(message, ours.name)
            if message.HasField(ours.name) if theirs.has_presence else (item or not theirs.is_repeated):
                found[ours.name] = pair.unpack(item)
            elif ours.required and (theirs.is_repeated or bare(ours.type)[1]):
                found[ours.name] = () if theirs.is_repeated else None
        return found

    return _Pair(pack, unpack)


def _union(kind: inspect.UnionType, descriptor: Descriptor) -> _Pair:
    members = {str(each.tag): each for each in kind.types if isinstance(each, inspect.StructType)}
    (oneof,) = descriptor.oneofs
    _agree(
        sorted(members), sorted(members.keys() & {each.name for each in oneof.fields}), descriptor.full_name
    )
    arms = {tag: _item(member, descriptor.fields_by_name[tag]) for tag, member in members.items()}
    packers: dict[type, tuple[str, Any]] = {members[tag].cls: (tag, arm.pack) for tag, arm in arms.items()}

    def pack(value: Any) -> dict[str, Any]:
        tag, pack_arm = packers[type(value)]
        return {tag: pack_arm(value)}

    def unpack(message: Message) -> Any:
        if (tag := message.WhichOneof(oneof.name)) is None:
            raise malformed(f"{descriptor.full_name} is empty: set one of its fields.")
        if tag not in arms:
            raise malformed(f"{descriptor.full_name}.{tag} is not in this match's rules revision.")
        return arms[tag].unpack(getattr(message, tag))

    return _Pair(pack, unpack)


def _field(ours: inspect.Field, theirs: FieldDescriptor) -> _Pair:
    kind, nullable = bare(ours.type)
    _agree(isinstance(kind, inspect.VarTupleType), theirs.is_repeated, f"{theirs.full_name}, repeated")
    if not isinstance(kind, inspect.VarTupleType):
        if nullable or (not ours.required and ours.default not in (0, "")):
            _agree(True, theirs.has_presence, f"{theirs.full_name}, optional")
        return _item(kind, theirs)
    item, holes = bare(kind.item_type)
    _agree(nullable or holes, False, f"{theirs.full_name}, None in a repeated field")
    pack, unpack = _item(item, theirs)
    return _Pair(
        (lambda items: list(map(pack, items))) if pack else None,
        lambda items: list(map(unpack, items)),
    )


def _item(kind: inspect.Type, theirs: FieldDescriptor) -> _Pair:
    if theirs.message_type:
        pack, unpack = _message(kind, theirs.message_type)
        assert pack
        make = GetMessageClass(theirs.message_type)
        return _Pair(_memoised(lambda value: make(**pack(value))), unpack)
    if isinstance(kind, inspect.EnumType):
        is_text = theirs.cpp_type == _F.CPPTYPE_STRING
        _agree(issubclass(kind.cls, OpenWord), is_text, f"{theirs.full_name}, an OpenWord or string")
        return _Pair(str, str) if is_text else _enum(kind, theirs)
    if isinstance(kind, inspect.IntType):
        is_long = theirs.cpp_type in (_F.CPPTYPE_INT64, _F.CPPTYPE_UINT64)
        _agree(is_64_bit(kind), is_long, f"{theirs.full_name}, a maximum that needs 64 bits")
    _agree(True, theirs.cpp_type in _SCALARS.get(type(kind), ()), f"{theirs.full_name}, the type of {kind}")
    return _Pair(None, lambda value: value)


def _enum(kind: inspect.EnumType, theirs: FieldDescriptor) -> _Pair:
    assert theirs.enum_type, theirs.full_name
    unspecified, *values = theirs.enum_type.values
    names, numbers = enum_names(kind.cls), {value.name: value.number for value in values}
    _agree(sorted(names.values()), sorted(numbers), theirs.enum_type.full_name)
    words = {numbers[name]: member.value for member, name in names.items()}

    def unpack(number: int) -> Any:
        if number not in words:
            raise malformed(
                f"{theirs.full_name} is {unspecified.name if number == 0 else f'unknown: {number}'}."
            )
        return words[number]

    return _Pair({member: numbers[name] for member, name in names.items()}.__getitem__, unpack)
