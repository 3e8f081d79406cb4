"""Keeps track of tasks that outlive the call that started them."""

import asyncio
from collections.abc import Awaitable, Coroutine
from typing import Any, TypeVar

from gnome_core.refusal import Refusal
from gnome_server.errors import log_fault
from gnome_server.store.interface import StoreUnavailable

T = TypeVar("T")


class BackgroundTasks:
    """An unexpected error in a task is logged as a fault, whether or not anyone still awaits the task."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._on_done)
        return task

    def shielded(self, work: Coroutine[Any, Any, T]) -> Awaitable[T]:
        """Runs the work to its end, even if whoever awaits the result is cancelled.

        A task that was spawned here is never cancelled, so it does the work itself.
        """
        return work if asyncio.current_task() in self._tasks else asyncio.shield(self.spawn(work))

    async def wait(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks)

    def _on_done(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, Refusal | StoreUnavailable):
            log_fault(error)
