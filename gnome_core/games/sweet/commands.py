"""The commands that a seat can give."""

from gnome_core.games.sweet.cards import Card, Cards, Element
from gnome_core.games.sweet.combinations import Declaration
from gnome_core.values import Command


class Pick(Command, tag="pick"):
    """Chooses the element whose cards are the seat's jokers for this deal (S4)."""

    element: Element


class Draw(Command, tag="draw"):
    """Opens the turn by drawing two cards (S8)."""


class TakeOne(Command, tag="take_one"):
    """Opens the turn by taking the top discard (S9)."""

    discards: Cards
    """The seat pays with these two cards. The second ends on top of the pile."""


class TakeFour(Command, tag="take_four"):
    """Opens the turn by taking the top four discards (S10)."""

    discards: Cards
    """The seat pays with these two jokers. The second ends on top of the pile."""


class Lay(Command, tag="lay"):
    """Lays three cards as a combination, which the other seats may then block (S13)."""

    declaration: Declaration
    cards: Cards


class EndTurn(Command, tag="end_turn"):
    pass


class Block(Command, tag="block"):
    card: Card


class Allow(Command, tag="allow"):
    """Declines to block a combination (S21)."""


class Keep(Command, tag="keep"):
    """Takes back one card of a blocked combination, or none (S25)."""

    card: Card | None = None


SweetCommand = Pick | Draw | TakeOne | TakeFour | Lay | EndTurn | Block | Allow | Keep
