"""Chooses the event loop for a server, or for any command that opens a database."""

import asyncio
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run(main: Coroutine[Any, Any, T], db: str = "") -> T:
    """Does what `asyncio.run` does, on a loop that suits the database that `db` names."""
    with asyncio.Runner(loop_factory=loop_factory(sys.platform, db)) as runner:
        return runner.run(main)


def loop_factory(platform: str, db: str) -> Callable[[], asyncio.AbstractEventLoop] | None:
    """Returns None for Python's default loop."""
    if platform == "win32":
        return None if can_start_programs(platform, db) else asyncio.SelectorEventLoop
    import uvloop

    return uvloop.new_event_loop


def can_start_programs(platform: str, db: str) -> bool:
    """On Windows only the default loop can start programs, and psycopg refuses that loop."""
    return platform != "win32" or "://" not in db
