"""The greedy bot lays what scores, steers towards closing the deal, and blocks only what is worth a card."""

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

# These weights are in tenths of a point.
_POINT = 10
_CARD = 5
_TOWARDS_CLOSING = 8
_DRAW_BONUS = 8
_NEAR_THE_LEAD = 10


def greedy(view: View, choices: Sequence[SweetCommand], rng: Dice) -> SweetCommand:
    seat = view.viewer
    assert seat is not None
    if len(choices) == 1:
        return choices[0]
    return max(choices, key=lambda command: worth(view, seat, command))


def worth(view: View, seat: Seat, command: SweetCommand) -> int:
    """Scores a command by the hand that it leaves, plus the points that it wins or denies a rival."""
    hand, joker = view.hand, view.seats[seat].joker
    if isinstance(command, commands.Pick):
        return _hand_value(view, hand, command.element) + sum(
            card.element is command.element for card in hand
        )
    assert joker is not None
    match command:
        case commands.Draw():
            return _hand_value(view, hand, joker) + 2 * _CARD + _DRAW_BONUS
        case commands.TakeOne(discards):
            return _hand_value(view, without(hand, discards) + view.discards[-1:], joker)
        case commands.TakeFour(discards):
            return _hand_value(view, without(hand, discards) + view.discards[-4:], joker)
        case commands.Lay(declaration, cards):
            gain = _combination_value(view, seat, Combination(declaration, cards))
            return gain + _hand_value(view, without(hand, cards), joker)
        case commands.Block(card):
            return _block_value(view, seat) + _hand_value(view, without(hand, (card,)), joker)
        case commands.Allow():
            return _hand_value(view, hand, joker)
        case commands.Keep(card) if card is not None:
            return _hand_value(view, (*hand, card), joker)
    return 0


def _hand_value(view: View, hand: Cards, joker: Element) -> int:
    """Scores a hand by its size and by the best combination in it."""
    points = view.options.points
    best = max((points.of(lay.declaration) for lay in lays(in_order(hand), joker)), default=0)
    return _CARD * len(hand) + _POINT * best


def _combination_value(view: View, seat: Seat, combination: Combination) -> int:
    """Scores a combination by its points, with a bonus if it closes the deal or brings that nearer."""
    laid = view.seats[seat].laid
    gain = _POINT * view.options.points.of(combination.declaration)
    if closes((*laid, combination)):
        return gain + _POINT * view.options.points.closing
    for family in (AS_GNOME, AS_ELEMENT):
        if combination.declaration in family and all(each.declaration not in family for each in laid):
            return gain + _TOWARDS_CLOSING
    return gain


def _block_value(view: View, seat: Seat) -> int:
    """Scores a block.

    It helps every other rival as much as the blocker, so its gain is divided among them. Limited blocks (S33)
    are instead saved for a rival who would be in or near the lead, and count in full against that one.
    """
    assert isinstance(view.phase, AwaitingBlock)
    if view.active in side(seat, view.options.teams) or view.seats[view.active].withdrawn:
        return 0
    value = _combination_value(view, view.active, view.phase.combination)
    if view.seats[seat].blocks_left is not None:
        totals = [_total(view, each) for each in range(len(view.seats))]
        return value if totals[view.active] + value + _NEAR_THE_LEAD >= max(totals) else 0
    rivals = 1 if view.options.teams else len(view.seats) - 1
    return value // rivals


def _total(view: View, seat: Seat) -> int:
    """Scores what the seat's side has won so far, with the combinations that stand in this deal."""
    members = [view.seats[member] for member in side(seat, view.options.teams)]
    standing = [view.options.points.of(each.declaration) for member in members for each in member.laid]
    return _POINT * (sum(standing) + sum(sum(member.scores) for member in members))
