"""What a seat can ask for."""

from gnome_core.games.sweet.cards import Card, Cards, Element
from gnome_core.games.sweet.combinations import Declaration
from gnome_core.values import Command


class Pick(Command, tag="pick"):
    element: Element


class Draw(Command, tag="draw"):
    pass


class TakeOne(Command, tag="take_one"):
    discards: Cards
    """Two cards. The second ends on top of the pile."""


class TakeFour(Command, tag="take_four"):
    discards: Cards
    """Two jokers. The second ends on top of the pile."""


class Lay(Command, tag="lay"):
    declaration: Declaration
    cards: Cards


class EndTurn(Command, tag="end_turn"):
    pass


class Block(Command, tag="block"):
    card: Card


class Allow(Command, tag="allow"):
    """Declines to block."""


class Keep(Command, tag="keep"):
    card: Card | None = None


SweetCommand = Pick | Draw | TakeOne | TakeFour | Lay | EndTurn | Block | Allow | Keep
