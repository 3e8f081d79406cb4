"""Deciding a command whose later events depend on its earlier ones."""

from collections.abc import Callable
from typing import Generic, TypeVar

from gnome_core.values import Event, Value

StateT = TypeVar("StateT", bound=Value)
EventT = TypeVar("EventT", bound=Event)


class Recorder(Generic[StateT, EventT]):
    """Collects the events of one command, and gives the state that they lead to.

    A game makes one in `decide`, records each event, reads `state` to decide the next, and returns `events`.
    The rules then never repeat what the reducer does. An event is reduced only when `state` is next read, so
    the last events of a command cost nothing.
    """

    __slots__ = ("_events", "_evolve", "_reduced", "_state")

    def __init__(self, state: StateT, evolve: Callable[[StateT, EventT], StateT]) -> None:
        self._state = state
        self._evolve = evolve
        self._events: list[EventT] = []
        self._reduced = 0

    def record(self, event: EventT) -> None:
        self._events.append(event)

    @property
    def state(self) -> StateT:
        """The state after every event recorded so far."""
        while self._reduced < len(self._events):
            self._state = self._evolve(self._state, self._events[self._reduced])
            self._reduced += 1
        return self._state

    @property
    def events(self) -> tuple[EventT, ...]:
        """The events recorded so far, in order."""
        return tuple(self._events)
