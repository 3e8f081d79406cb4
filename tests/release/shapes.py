"""The key paths and types of JSON documents, as promises."""

from collections import defaultdict
from collections.abc import Iterator

from tests.release.promises import Promises

_TYPES = {dict: "object", list: "array", str: "string", int: "number", float: "number", bool: "boolean"}


def of_documents(name: str, documents: list) -> Promises:
    """All the types of a path make one fact, because a string that may now be null breaks its readers."""
    assert documents, f"{name} gave no JSON"
    types = defaultdict(set)
    for document in documents:
        for path, value in _walk("$", document):
            types[path].add("null" if value is None else _TYPES[type(value)])
    return {f"{name} {path}": {f"is {' | '.join(sorted(found))}"} for path, found in types.items()}


def _walk(path, value) -> Iterator:
    """An object's `type`, such as an event's, decides which keys it has, so it is part of their paths."""
    yield path, value
    if isinstance(value, list):
        for item in value:
            yield from _walk(f"{path}[]", item)
    elif isinstance(value, dict):
        tag = f"<{value['type']}>" if isinstance(value.get("type"), str) else ""
        for key, item in value.items():
            yield from _walk(f"{path}{tag}.{key}", item)
