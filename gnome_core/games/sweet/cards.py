"""The cards, with their elements and kinds (S1, S2)."""

from collections.abc import Iterable

from gnome_core.values import Word


class Element(Word):
    LIGHT = "light"
    FIRE = "fire"
    SEA = "sea"
    FOREST = "forest"


class Kind(Word):
    BOW_DAGGER = "bow-dagger"
    BOW_SHIELD = "bow-shield"
    SWORD_SHIELD = "sword-shield"
    SWORD_DAGGER = "sword-dagger"


class Card(Word):
    """The members are in the order of S1: by element, and then by kind."""

    LIGHT_BOW_DAGGER = "light-bow-dagger"
    LIGHT_BOW_SHIELD = "light-bow-shield"
    LIGHT_SWORD_SHIELD = "light-sword-shield"
    LIGHT_SWORD_DAGGER = "light-sword-dagger"
    FIRE_BOW_DAGGER = "fire-bow-dagger"
    FIRE_BOW_SHIELD = "fire-bow-shield"
    FIRE_SWORD_SHIELD = "fire-sword-shield"
    FIRE_SWORD_DAGGER = "fire-sword-dagger"
    SEA_BOW_DAGGER = "sea-bow-dagger"
    SEA_BOW_SHIELD = "sea-bow-shield"
    SEA_SWORD_SHIELD = "sea-sword-shield"
    SEA_SWORD_DAGGER = "sea-sword-dagger"
    FOREST_BOW_DAGGER = "forest-bow-dagger"
    FOREST_BOW_SHIELD = "forest-bow-shield"
    FOREST_SWORD_SHIELD = "forest-sword-shield"
    FOREST_SWORD_DAGGER = "forest-sword-dagger"

    def __init__(self, value: str) -> None:
        element, kind = value.split("-", 1)
        self.element = Element(element)
        self.kind = Kind(kind)


Cards = tuple[Card, ...]

COPIES = 5
DECK: Cards = tuple(card for card in Card for _ in range(COPIES))

OPPOSITE = {
    Kind.BOW_DAGGER: Kind.SWORD_SHIELD,
    Kind.SWORD_SHIELD: Kind.BOW_DAGGER,
    Kind.BOW_SHIELD: Kind.SWORD_DAGGER,
    Kind.SWORD_DAGGER: Kind.BOW_SHIELD,
}

_place = {card: place for place, card in enumerate(Card)}.__getitem__


def in_order(cards: Iterable[Card]) -> Cards:
    """Sorts the cards into the order of S1."""
    return tuple(sorted(cards, key=_place))


def without(cards: Cards, gone: Iterable[Card]) -> Cards:
    """Removes one copy for each card in `gone`. Raises ValueError if there are too few."""
    left = list(cards)
    for card in gone:
        left.remove(card)
    return tuple(left)
