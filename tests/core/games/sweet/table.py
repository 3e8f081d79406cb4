"""Builds states by hand for tests. Seats 0 to 3 have fire, sea, light and forest as jokers."""

import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.games.sweet import GAME, Declaration, Element
from gnome_core.games.sweet.cards import in_order
from gnome_core.games.sweet.combinations import Combination
from gnome_core.games.sweet.notation import parse
from gnome_core.games.sweet.state import Laying, Opening
from tests.play import Loaded, evolved

JOKERS = (Element.FIRE, Element.SEA, Element.LIGHT, Element.FOREST)


def cards(text):
    return tuple(parse(f"keep {word}").card for word in text.split())


def card(text):
    (only,) = cards(text)
    return only


def combination(declaration, text):
    return Combination(Declaration(declaration), in_order(cards(text)))


def table(
    *hands, seats=3, pile="l-b-d l-b-s l-s-s l-s-d", discards="fo-s-d", options=None, rules=2, **fields
):
    """Seat 0 is about to open its turn."""
    held = tuple(in_order(cards(hand)) for hand in (*hands, *[""] * (seats - len(hands))))
    dealt = {"phase": Opening(), "deal": 1, "turn": 1, "jokers": JOKERS[:seats], "hands": held}
    game = gnomes.find_game("sweet", rules)
    state = game.initial(game.complete(options or game.read_options({}), seats), seats)
    return replace(state, **dealt | {"pile": cards(pile), "discards": cards(discards)} | fields)


def laying(*hands, **fields):
    return table(*hands, phase=Laying(), **fields)


def events(state, text, chance=None):
    seat, command = GAME.prompt(state).seat, parse(text)
    GAME.check(state, seat, command)
    return GAME.decide(state, seat, command, chance or Loaded())


def after(state, *texts, chance=None):
    for text in texts:
        state = evolved(GAME, state, events(state, text, chance))
    return state


def refused(state, text):
    """Returns the refusal's code and rule."""
    with pytest.raises(gnomes.Refusal) as caught:
        events(state, text)
    return caught.value.code, caught.value.rule


def menu(state):
    return [GAME.notation(command) for command in GAME.choices(state)]
