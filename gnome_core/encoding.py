"""A game as numbers, for bots that learn. It takes plain integers, so no game depends on NumPy."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, runtime_checkable

from gnome_core.values import Outcome, Seat, Value


class Feature(Value):
    """A named stretch of an observation: whole numbers from 0 to `most`."""

    name: str
    most: int
    values: Sequence[int]


class Encoding(Protocol):
    """For one set of options and number of seats, which settle every size and bound."""

    @property
    def actions(self) -> int:
        """How many there are."""

    def number(self, view: Any, choices: Sequence[Any]) -> Iterable[int]:
        """The action for each of the viewer's choices. No two share one."""

    def features(self, view: Any) -> Sequence[Feature]:
        """What a seat observes. It works before set-up too."""

    def reward(self, outcome: Outcome, seat: Seat) -> int:
        """Given once, at the end."""


@runtime_checkable
class Encodes(Protocol):
    """Offered by a game that has a PettingZoo environment. Its `choices` must be complete."""

    def encoding(self, options: Any, seats: int) -> Encoding: ...


def tally(items: Iterable[object], kinds: Iterable[object]) -> list[int]:
    """How many items there are of each kind. Other items, such as None, are not counted."""
    counts = dict.fromkeys(kinds, 0)
    for item in items:
        if item in counts:
            counts[item] += 1
    return list(counts.values())


def from_seat(first: Seat, seats: int) -> list[Seat]:
    """In turn order. Listing the observer first lets one policy serve every seat."""
    return [*range(first, seats), *range(first)]
