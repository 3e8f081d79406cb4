"""The immutable values that every game is made of."""

from enum import StrEnum
from typing import Annotated, ClassVar, TypeVar, dataclass_transform

from msgspec import Struct, field

T = TypeVar("T")

Seat = int
"""A seat is a place at the table, counted from 0."""

Viewer = Seat | None
"""A viewer is a seat, or None for a spectator."""

Derived = Annotated[T, "derived"]
"""A property that returns `Derived[...]` is sent, on the wire and in JSON, as if it were a field."""


# gc=False is safe because a frozen value that holds only frozen values cannot be part of a cycle.
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Value(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """A frozen, hashable record, compared by content. Freezing is shallow, so use tuples and not lists."""


class Word(StrEnum):
    """One of a closed set of words, which prints as the word itself."""

    def __repr__(self) -> str:
        return repr(self.value)

    def __setattr__(self, name: str, value: object) -> None:
        """Every match in the process shares a member, so an attribute that it has cannot be replaced."""
        if name in vars(self) and not name.startswith("_"):
            raise AttributeError(f"immutable type: {type(self).__name__!r}")
        super().__setattr__(name, value)


class OpenWord(Word):
    """A word that is sent as plain text and not as an enum, so that clients expect to meet new ones."""


class Command(Value, tag_field="type"):
    """What a seat or the host asks for. A subclass's `tag` is stored in logs, so it never changes."""


class Event(Value, tag_field="type"):
    """Something that happened, with all chance resolved. Like a command, it has a hand-written `tag`."""

    rules: ClassVar[tuple[str, ...]] = ()
    """The ids of the rules that brought it about."""

    reveals: ClassVar[bool] = False
    """Whether anyone learned a card or a roll from it, which would make undoing it unfair."""


class Roll(Value):
    """A throw of dice of one size. Faces run from 1 to `sides`."""

    sides: int
    faces: tuple[int, ...]
    modifier: int
    needed: int | None
    """What a face plus the modifier had to reach, if the roll was a test."""
    purpose: str


class Question(Value):
    """Which seat a game is waiting for, and what is played if it does not answer."""

    seat: Seat
    kind: str
    rule: str
    """The id of the rule that asks it, or nothing in a game without a rulebook."""
    default: Command


class Outcome(Value):
    """How a game ended. `ranks` and `scores` are in seat order."""

    ranks: tuple[int, ...]
    """Rank 1 is best. Tied seats share a rank and the next ranks are skipped: 1, 1, 3."""
    scores: tuple[int, ...]
    winners: tuple[Seat, ...]
    """There are no winners after a draw or a cooperative defeat."""
    reason: str


def put(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """Returns a copy of the tuple with one item replaced."""
    changed = list(items)
    changed[index] = item
    return tuple(changed)
