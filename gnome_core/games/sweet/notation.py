"""Writes a command as one line of text, and parses such a line."""

import re
from typing import assert_never

from gnome_core.games.sweet import commands
from gnome_core.games.sweet.cards import Card, Cards, Element, in_order
from gnome_core.games.sweet.combinations import Declaration
from gnome_core.games.sweet.commands import SweetCommand
from gnome_core.refusal import Refusal, malformed
from gnome_core.text.notation import bad_command, known_word, words
from gnome_core.text.phrases import hint, listed, quoted

_FORMS = {
    "pick": "pick ELEMENT",
    "draw": "draw",
    "take": "take one CARD CARD, or take four JOKER JOKER",
    "lay": "lay TYPE CARD CARD CARD",
    "end": "end",
    "block": "block CARD",
    "pass": "pass",
    "keep": "keep CARD, or keep nothing",
}
_CARDS = {card.value: card for card in Card}


def notation(command: SweetCommand) -> str:
    match command:
        case commands.TakeOne():
            return f"take one {' '.join(command.discards)}"
        case commands.TakeFour():
            return f"take four {' '.join(command.discards)}"
        case commands.Lay():
            return f"lay {command.declaration} {' '.join(command.cards)}"
        case commands.Draw():
            return "draw"
        case commands.EndTurn():
            return "end"
        case commands.Block():
            return f"block {command.card}"
        case commands.Allow():
            return "pass"
        case commands.Keep():
            return f"keep {command.card or 'nothing'}"
        case commands.Pick():
            return f"pick {command.element}"
        case _:
            assert_never(command)


def group(command: SweetCommand) -> str:
    verb, *rest = notation(command).split()
    return f"{verb} {rest[0]}" if verb in ("take", "lay") else verb


def parse(text: str) -> SweetCommand:
    match words(text.replace("_", "-")):
        case ["draw"]:
            return commands.Draw()
        case ["end"] | ["end", "turn"]:
            return commands.EndTurn()
        case ["pass"]:
            return commands.Allow()
        case ["take", count, first, second]:
            one = known_word(count, ("one", "four", "1", "4"), "a number to take") in ("one", "1")
            return (commands.TakeOne if one else commands.TakeFour)((_card(first), _card(second)))
        case ["lay", "wild", sort, a, b, c]:
            return _lay(f"wild-{sort}", (_card(a), _card(b), _card(c)))
        case ["lay", sort, a, b, c]:
            return _lay(sort, (_card(a), _card(b), _card(c)))
        case ["block", card]:
            return commands.Block(_card(card))
        case ["keep", "nothing" | "none"]:
            return commands.Keep()
        case ["keep", card]:
            return commands.Keep(_card(card))
        case ["pick", element]:
            return commands.Pick(Element(known_word(element, list(Element), "an element")))
        case [verb, *_]:
            raise bad_command(verb, _FORMS)
    raise bad_command(None, _FORMS)


def _lay(sort: str, cards: Cards) -> commands.Lay:
    declaration = Declaration(known_word(sort, list(Declaration), "a type of combination"))
    return commands.Lay(declaration, in_order(cards))


def _card(word: str) -> Card:
    """Each of a card's three parts may be abbreviated: "fi-b-d" is fire-bow-dagger."""
    if word in _CARDS:
        return _CARDS[word]
    if not re.fullmatch(r"[a-z]{1,6}(-[a-z]{1,6}){2}", word):
        raise _no_such_card(word)
    fits = [card for card in Card if re.fullmatch(word.replace("-", "[a-z]*-") + "[a-z]*", card)]
    if len(fits) > 1:
        raise malformed(f"{quoted(word)} could be {listed(fits, 'or')}.")
    if not fits:
        raise _no_such_card(word)
    return fits[0]


def _no_such_card(word: str) -> Refusal:
    return malformed(f"{quoted(word)} is not a card. {hint(word, _CARDS)}")
