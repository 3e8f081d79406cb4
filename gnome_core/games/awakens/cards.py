"""The cards (A4), and the hands that hold them."""

from gnome_core.games.awakens.board import Direction
from gnome_core.values import Value, Word

HAND_SIZE = 3


class Colour(Word):
    YELLOW = "yellow"
    BLUE = "blue"
    GREEN = "green"
    PINK = "pink"


class Card(Value, cache_hash=True):
    """A card is written as "out-2", "trap-3", "wall-1" or "picnic"."""

    colour: Colour
    number: int
    """On a yellow card this is the maximum number of steps. On another it is the piece's counter."""
    direction: Direction | None = None
    """Only a yellow card has a direction."""

    def __str__(self) -> str:
        if self.colour is Colour.PINK and self.number == 1:
            return "picnic"
        return f"{self.direction or _NOUNS[self.colour]}-{self.number}"


Cards = tuple[Card, ...]

_NOUNS = {Colour.YELLOW: "animal", Colour.BLUE: "trap", Colour.GREEN: "wall", Colour.PINK: "picnic"}


def without(cards: Cards, card: Card) -> Cards:
    place = cards.index(card)
    return cards[:place] + cards[place + 1 :]
