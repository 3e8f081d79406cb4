"""What three cards may be declared as, what blocks them, and what closes a deal (S14 to S24, S27)."""

from functools import cache

from gnome_core.caching import CacheBudget
from gnome_core.games.sweet.cards import OPPOSITE, Card, Cards, Element
from gnome_core.values import Value, Word


class Declaration(Word):
    JOKER = "joker"
    DOUBLE = "double"
    ELEMENT = "element"
    GNOME = "gnome"
    WILD_ELEMENT = "wild-element"
    WILD_GNOME = "wild-gnome"


class Combination(Value):
    declaration: Declaration
    cards: Cards
    """The cards are in the order of S1."""


AS_GNOME = (Declaration.GNOME, Declaration.WILD_GNOME, Declaration.DOUBLE)
AS_ELEMENT = (Declaration.ELEMENT, Declaration.WILD_ELEMENT, Declaration.DOUBLE)
WITH_JOKER = (Declaration.JOKER, Declaration.WILD_ELEMENT, Declaration.WILD_GNOME)
COMBINATIONS_TO_CLOSE = 4


@cache
def declarations(cards: Cards, joker: Element) -> tuple[Declaration, ...]:
    """Lists what three cards may be declared as, by a seat whose element is `joker`."""
    elements = {card.element for card in cards}
    kinds = {card.kind for card in cards}
    if elements == {joker}:
        return (Declaration.JOKER,)  # S14
    if len(elements) == 1:
        return (Declaration.DOUBLE if len(kinds) == 1 else Declaration.ELEMENT,)  # S15, S16
    allowed = []
    if len(kinds) == 1:
        allowed.append(Declaration.GNOME)  # S17
    if len(elements) == 2 and [card.element for card in cards].count(joker) == 1:
        allowed.append(Declaration.WILD_ELEMENT)  # S18
    if len(kinds) == 2 and _odd_one([card.kind for card in cards], cards).element is joker:
        allowed.append(Declaration.WILD_GNOME)  # S19
    return tuple(allowed)


def _odd_one(traits: list[str], cards: Cards) -> Card:
    """Returns the card whose trait no other card shares."""
    return next(card for card, trait in zip(cards, traits, strict=True) if traits.count(trait) == 1)


@CacheBudget(megabytes=8).cache
def blockers(combination: Combination, blockers_joker: Element, wild_kind_counts: bool) -> Cards:
    """Lists the cards that block the combination, for a seat whose element is `blockers_joker`."""
    declaration = combination.declaration
    # A wild card is always the odd one out, so the commonest kind and element are those of the other two.
    kinds = [card.kind for card in combination.cards]
    elements = [card.element for card in combination.cards]
    kind, element = max(kinds, key=kinds.count), max(elements, key=elements.count)
    opposites = [OPPOSITE[each] for each in kinds] if wild_kind_counts else [OPPOSITE[kind]]
    return tuple(
        card
        for card in Card
        if (declaration in AS_GNOME and card.kind in opposites)  # S22
        or (declaration in AS_ELEMENT and card.element is element)  # S23
        or (declaration in WITH_JOKER and card.element is blockers_joker)  # S24
    )


def closes(laid: tuple[Combination, ...]) -> bool:
    """Returns whether these combinations close the deal (S27).

    One double may count as the gnome combination or as the element combination, but not as both.
    """
    if len(laid) < COMBINATIONS_TO_CLOSE:
        return False
    gnomes = {i for i, combination in enumerate(laid) if combination.declaration in AS_GNOME}
    elements = {i for i, combination in enumerate(laid) if combination.declaration in AS_ELEMENT}
    return bool(gnomes and elements) and len(gnomes | elements) > 1
