"""Encodes a game as numbers, for bots that learn. They are plain integers, so no game depends on NumPy."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, runtime_checkable

from gnome_core.values import Outcome, Seat, Value


class Feature(Value):
    """A named slice of an observation, whose values are whole numbers from 0 to `maximum`."""

    name: str
    maximum: int
    values: Sequence[int]


class Encoding(Protocol):
    """An encoding is made for one set of options and number of seats, which fix every size and bound."""

    @property
    def actions(self) -> int:
        """The size of the action space."""

    def number(self, view: Any, choices: Sequence[Any]) -> Iterable[int]:
        """Returns the action for each of the viewer's choices. No two share one."""

    def features(self, view: Any) -> Sequence[Feature]:
        """Returns what a seat observes. It must work before set-up too."""

    def reward(self, outcome: Outcome, seat: Seat) -> int:
        """Returns the seat's only reward, which comes at the end."""


@runtime_checkable
class Encodes(Protocol):
    """A game offers this to get a PettingZoo environment. Its `choices` must be complete."""

    def encoding(self, options: Any, seats: int) -> Encoding: ...


def tally(items: Iterable[object], kinds: Iterable[object]) -> list[int]:
    """Counts the items of each kind. Other items, such as None, are not counted."""
    counts = dict.fromkeys(kinds, 0)
    for item in items:
        if item in counts:
            counts[item] += 1
    return list(counts.values())


def from_seat(first: Seat, seats: int) -> list[Seat]:
    """Lists the seats in turn order. Starting from the observer lets one policy serve every seat."""
    return [*range(first, seats), *range(first)]
