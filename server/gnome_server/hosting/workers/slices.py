"""Spreads cheap work that comes in bulk over the turns of the event loop, so that moves get in between."""

import asyncio
from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import Any, TypeVar

T = TypeVar("T")

SLICE_SECONDS = 0.002


class Slices:
    """However many calls wait here, each turn of the loop spends about one slice on them, oldest first."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Callable[[], Any], asyncio.Future[Any]]] = deque()

    def run(self, call: Callable[[], T]) -> asyncio.Future[T]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._run_slice)
        result: asyncio.Future[T] = loop.create_future()
        self._waiting.append((call, result))
        return result

    def _run_slice(self) -> None:
        stop = perf_counter() + SLICE_SECONDS
        while self._waiting and perf_counter() < stop:
            call, result = self._waiting.popleft()
            if not result.cancelled():
                try:
                    result.set_result(call())
                except Exception as error:
                    result.set_exception(error)
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._run_slice)
