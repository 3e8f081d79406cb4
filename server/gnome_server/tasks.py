"""Ends background tasks."""

import asyncio
from collections.abc import Iterable
from typing import Any

_AGAIN_SECONDS = 1


async def end_tasks(tasks: Iterable[asyncio.Task[Any]]) -> None:
    """Cancels them until they are done: psycopg's pool can swallow a cancellation."""
    pending = set(tasks)
    while pending:
        for task in pending:
            task.cancel()
        _, pending = await asyncio.wait(pending, timeout=_AGAIN_SECONDS)
