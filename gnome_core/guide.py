"""What a game tells a newcomer. Every frontend shows these words, so that none has to hold rules."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from gnome_core.game import AnyGame
from gnome_core.values import Seat, Value

Teams = tuple[tuple[Seat, ...], ...]


class Guide(Value):
    """A game sets this as its `guide`. Every part is plain text, and may be left out."""

    how_to_play: tuple[str, ...] = ("When it is your turn, choose one of the moves that are offered.",)
    """A few short paragraphs, of which the first says how to win."""
    cards: Mapping[str, str] = MappingProxyType({})
    """What a card does, under a part of its name in the notation. "trap" serves for `trap-2` and `trap-3`."""
    options: Mapping[str, str] = MappingProxyType({})
    """A sentence about each option, by its key."""
    default_moves: str = "the game's default move"
    """What a time-out plays, as a phrase that follows "the server plays"."""
    teams: Callable[[Any, int], Teams] = lambda options, seats: ()
    """Takes the options and the number of seats, and returns the seats that share a score, if any do."""
    option_values: Callable[[Any], Mapping[str, str]] = lambda options: {}
    """Takes the options, and words those whose stored value a player could not read, such as a length."""


_DEFAULT = Guide()


def guide_of(game: AnyGame) -> Guide:
    return getattr(game, "guide", _DEFAULT)
