"""The greedy bot: it lays what scores, steers towards closing, and blocks only what is worth a card."""

from collections.abc import Sequence

from gnome_core.chance import Dice
from gnome_core.games.sweet import commands
from gnome_core.games.sweet.cards import Cards, Element, in_order, without
from gnome_core.games.sweet.choices import lays
from gnome_core.games.sweet.combinations import AS_ELEMENT, AS_GNOME, Combination, closes
from gnome_core.games.sweet.commands import SweetCommand
from gnome_core.games.sweet.scoring import side
from gnome_core.games.sweet.state import AwaitingBlock
from gnome_core.games.sweet.view import View
from gnome_core.values import Seat

# Worth is in tenths of a point.
_POINT = 10
_CARD = 5
_TOWARDS_CLOSING = 8
_LUCK_OF_THE_DRAW = 8


def greedy(view: View, choices: Sequence[SweetCommand], rng: Dice) -> SweetCommand:
    seat = view.viewer
    assert seat is not None
    if len(choices) == 1:
        return choices[0]
    return max(choices, key=lambda command: worth(view, seat, command))


def worth(view: View, seat: Seat, command: SweetCommand) -> int:
    """What the seat would have after the command: its hand's promise, and what it scores or prevents."""
    hand, joker = view.hand, view.seats[seat].joker
    if isinstance(command, commands.Pick):
        return _promise(view, hand, command.element) + sum(card.element is command.element for card in hand)
    assert joker is not None
    match command:
        case commands.Draw():
            return _promise(view, hand, joker) + 2 * _CARD + _LUCK_OF_THE_DRAW
        case commands.TakeOne(discards):
            return _promise(view, without(hand, discards) + view.discards[-1:], joker)
        case commands.TakeFour(discards):
            return _promise(view, without(hand, discards) + view.discards[-4:], joker)
        case commands.Lay(declaration, cards):
            gain = _gain(view, seat, Combination(declaration, cards))
            return gain + _promise(view, without(hand, cards), joker)
        case commands.Block(card):
            return _threat(view, seat) + _promise(view, without(hand, (card,)), joker)
        case commands.Allow():
            return _promise(view, hand, joker)
        case commands.Keep(card) if card is not None:
            return _promise(view, (*hand, card), joker)
    return 0


def _promise(view: View, hand: Cards, joker: Element) -> int:
    points = view.options.points
    best = max((points.of(lay.declaration) for lay in lays(in_order(hand), joker)), default=0)
    return _CARD * len(hand) + _POINT * best


def _gain(view: View, seat: Seat, combination: Combination) -> int:
    laid = view.seats[seat].laid
    gain = _POINT * view.options.points.of(combination.declaration)
    if closes((*laid, combination)):
        return gain + _POINT * view.options.points.closing
    for family in (AS_GNOME, AS_ELEMENT):
        if combination.declaration in family and all(each.declaration not in family for each in laid):
            return gain + _TOWARDS_CLOSING
    return gain


def _threat(view: View, seat: Seat) -> int:
    """A block costs its player a card and helps every other rival as much, so its gain is shared out."""
    assert isinstance(view.phase, AwaitingBlock)
    if view.active in side(seat, view.options.teams) or view.seats[view.active].withdrawn:
        return 0
    rivals = 1 if view.options.teams else len(view.seats) - 1
    return _gain(view, view.active, view.phase.combination) // rivals
