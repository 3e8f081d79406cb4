"""Seeded matches for the harness to check."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

from gnome_core.creation import new_match
from gnome_core.game import AnyGame
from gnome_core.match import Match
from gnome_core.testing.immutability import check_immutable
from gnome_core.values import Viewer

T = TypeVar("T")

MAX_ENTRIES = 20_000


class Sample(NamedTuple):
    """One whole match."""

    game: AnyGame
    seed: str
    moments: Sequence[Match]
    """The match after its set-up, and then after each move."""
    invariant: Callable[[Any], object]

    @property
    def last(self) -> Match:
        return self.moments[-1]

    @property
    def viewers(self) -> tuple[Viewer, ...]:
        return (None, *range(self.last.header.seats))


def play_sample(
    game: AnyGame, setup: Mapping[str, Any], seed: str, invariant: Callable[[Any], object] | None = None
) -> Sample:
    """Plays mostly at random. Every fourth move is greedy, to reach corners that random play hardly does."""
    moments = [match := new_match(game.id, seed=seed, rules=game.revision, **setup)]
    check_immutable(match.state, "state")  # A mutable state would make every later failure a puzzle.
    while prompt := match.prompt:
        require(match.seq < MAX_ENTRIES, f"The match has not ended after {MAX_ENTRIES:,} entries.")
        require(match.choices, f"At entry {match.seq}, seat {prompt.seat} is prompted but has no choices.")
        moments.append(
            match := match.submit(prompt.seat, match.suggest("random" if match.seq % 4 else "greedy"))
        )
    return Sample(game, seed, moments, invariant or (lambda state: None))


def play_defaults(match: Match) -> Match:
    """Plays to the end as if every seat had walked away."""
    while prompt := match.prompt:
        require(match.seq < MAX_ENTRIES, "The match does not end if every seat plays its default.")
        match = match.submit(prompt.seat, prompt.default)
    return match


def some(items: Sequence[T], count: int) -> Sequence[T]:
    """Picks at most `count` of the items, and the same ones on every run."""
    return items if len(items) <= count else Random(len(items)).sample(list(items), count)


def require(condition: object, problem: str) -> None:
    """Unlike `assert`, this still checks under `python -O`."""
    if not condition:
        raise AssertionError(problem)
