"""Options that a later rules revision added. The revisions of a game share one `Options` type."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from msgspec import UNSET, Meta, inspect

from gnome_core.game import AnyGame
from gnome_core.refusal import bad_option
from gnome_core.values import Value


def since(revision: int) -> Meta:
    """Marks an option that earlier revisions refuse: `Annotated[int, since(2)] | UnsetType = UNSET`.

    The default must be `UNSET`, because that leaves the option out of an earlier revision's log.
    """
    return Meta(extra={"since": revision})


def check_revision(game: AnyGame, options: Value) -> None:
    """Refuses an option, at any depth, that the game's revision does not have."""
    for key, revision in _added_options(options, ""):
        if revision > game.revision:
            raise bad_option(
                key, f"it needs rules revision {revision}, and this is revision {game.revision}."
            )


def _added_options(value: object, key: str) -> Iterator[tuple[str, int]]:
    """Yields the key of each marked option that is set, and the revision that added it."""
    if isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _added_options(item, f"{key}[{index}]")
    elif isinstance(value, Value):
        for name, revision in _fields_to_visit(type(value)):
            inner = f"{key}.{name}".lstrip(".")
            if (item := getattr(value, name)) is not UNSET and revision:
                yield inner, revision
            yield from _added_options(item, inner)


def _marked_fields(cls: type[Value]) -> tuple[tuple[str, int], ...]:
    """Lists the fields that are marked or may hold a marked one, so that the others cost nothing to check."""
    kind = inspect.type_info(cls)
    assert isinstance(kind, inspect.StructType)
    return tuple((each.name, _mark(each.type)) for each in kind.fields if _holds_a_mark(each.type, ()))


_fields_to_visit: Callable[[Any], tuple[tuple[str, int], ...]] = cache(_marked_fields)


def _mark(kind: inspect.Type) -> int:
    return int((kind.extra or {}).get("since", 0)) if isinstance(kind, inspect.Metadata) else 0


def _holds_a_mark(kind: inspect.Type, outer: tuple[type, ...]) -> bool:
    match kind:
        case inspect.Metadata():
            return bool(_mark(kind)) or _holds_a_mark(kind.type, outer)
        case inspect.VarTupleType():
            return _holds_a_mark(kind.item_type, outer)
        case inspect.UnionType():
            return any(_holds_a_mark(each, outer) for each in kind.types)
        case inspect.StructType() if kind.cls not in outer:
            return any(_holds_a_mark(each.type, (*outer, kind.cls)) for each in kind.fields)
    return False
