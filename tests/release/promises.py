"""A public surface as facts by name, written so that whatever would break a caller loses a fact.

An argument's name is its function's or command's, a space, and its own.
"""

import json
from pathlib import Path

Promises = dict[str, set[str]]

REQUIRED = "required"
"""The one fact that may go, and may not come."""


def broken(recorded: Promises, present: Promises) -> list[str]:
    found = [f"{name} is gone" for name in recorded.keys() - present.keys()]
    for name, facts in present.items():
        before = recorded.get(name, set())
        lost = before - facts - {REQUIRED}
        if any(fact.startswith("returns ") and not fact.startswith("returns awaitable") for fact in facts):
            lost.discard("returns Any")  # Any type is what `Any` promised.
        found += [f"{name} no longer has: {fact}" for fact in lost]
        if REQUIRED in facts - before and name.rpartition(" ")[0] in recorded:
            found.append(f"{name} is now required")
    return sorted(found)


def added(recorded: Promises, present: Promises) -> list[str]:
    return sorted(name for name, facts in present.items() if facts != recorded.get(name))


def read(path: Path) -> Promises:
    return {name: set(facts) for name, facts in json.loads(path.read_bytes()).items()}


def write(path: Path, promises: Promises) -> None:
    """A line for each name, so that a diff reads well."""
    lines = [f"{json.dumps(name)}: {json.dumps(sorted(facts))}" for name, facts in sorted(promises.items())]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
