"""Spreads cheap work that comes in bulk over the turns of the event loop, so that moves get in between."""

import asyncio
from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import Any, TypeVar

T = TypeVar("T")

SLICE_SECONDS = 0.002
_REST_TURNS = 10
_MAX_REST_SECONDS = 0.004


class Slices:
    """Runs the calls that wait here, oldest first, for one slice of time and then rests.

    A move needs a dozen short turns of the loop, so a rest is counted in turns. On an idle loop it is over
    in microseconds.
    """

    def __init__(self) -> None:
        self._waiting: deque[tuple[Callable[[], Any], asyncio.Future[Any]]] = deque()
        self._is_scheduled = False

    def run(self, call: Callable[[], T]) -> asyncio.Future[T]:
        loop = asyncio.get_running_loop()
        if not self._is_scheduled:
            self._is_scheduled = True
            loop.call_soon(self._run_slice)
        result: asyncio.Future[T] = loop.create_future()
        self._waiting.append((call, result))
        return result

    def _run_slice(self) -> None:
        stop = perf_counter() + SLICE_SECONDS
        while self._waiting:
            call, result = self._waiting.popleft()
            if not result.cancelled():
                try:
                    result.set_result(call())
                except Exception as error:
                    result.set_exception(error)
            if (now := perf_counter()) > stop:
                self._rest(_REST_TURNS, now + _MAX_REST_SECONDS)
                return
        self._is_scheduled = False

    def _rest(self, turns: int, until: float) -> None:
        loop = asyncio.get_running_loop()
        if turns and perf_counter() < until:
            loop.call_soon(self._rest, turns - 1, until)
        else:
            loop.call_soon(self._run_slice)
