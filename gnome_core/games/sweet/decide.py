"""What follows from a legal command."""

from typing import assert_never

from gnome_core.chance import Chance
from gnome_core.games.sweet import commands, events
from gnome_core.games.sweet.cards import DECK, Card, Cards, in_order, without
from gnome_core.games.sweet.combinations import Combination, closes
from gnome_core.games.sweet.commands import SweetCommand
from gnome_core.games.sweet.events import SweetEvent
from gnome_core.games.sweet.scoring import deal_scores
from gnome_core.games.sweet.state import AwaitingBlock, Salvaging, State
from gnome_core.values import Seat, put

Events = tuple[SweetEvent, ...]

HAND_DEALT = 5
HAND_LIMIT = 7


def start(state: State, chance: Chance) -> Events:
    return (_deal(state, state.options.first_seat, chance),)


def decide(state: State, seat: Seat, command: SweetCommand, chance: Chance) -> Events:
    match command:
        case commands.EndTurn():
            ended = events.TurnEnded(seat)
            return (ended,) if state.pile else (ended, *_end_deal(state, state.laid, None, chance))  # S28
        case commands.TakeOne():
            return _take(state, seat, 1, command.discards, chance)
        case commands.Draw():
            return _draw(state, seat, chance)
        case commands.Allow():
            return _allow(state, seat, chance)
        case commands.Lay():
            return (events.CombinationLaid(seat, Combination(command.declaration, in_order(command.cards))),)
        case commands.Block():
            return (events.CombinationBlocked(seat, command.card),)
        case commands.Keep():
            return _keep(state, seat, command.card)
        case commands.TakeFour():
            return _take(state, seat, 4, command.discards, chance)
        case commands.Pick():
            return (events.ElementPicked(seat, command.element),)
        case _:
            assert_never(command)


def concede(state: State, seat: Seat) -> Events:
    return (events.SeatWithdrew(seat),)


def _deal(state: State, starter: Seat, chance: Chance) -> events.Dealt:
    """S3. Hands go by seat, not from the starter, so one seed deals alike however the match is played."""
    deal = state.deal + 1
    cards = chance.stream(f"deal/{deal}").shuffle(DECK)
    dealt = HAND_DEALT * state.seats
    hands = tuple(in_order(cards[first : first + HAND_DEALT]) for first in range(0, dealt, HAND_DEALT))
    return events.Dealt(deal, starter, hands, cards[dealt], cards[dealt + 1 :])


def _draw(state: State, seat: Seat, chance: Chance) -> Events:
    """S8."""
    drawn = events.CardsDrawn(seat, state.pile[:2])
    if len(state.pile) <= 2 and state.options.last_draw_ends_at_once:  # S28
        return (drawn, *_end_deal(state, state.laid, None, chance))
    return (drawn, *_shed(state, seat, state.hands[seat] + drawn.cards, chance))


def _take(state: State, seat: Seat, count: int, discards: Cards, chance: Chance) -> Events:
    """S9, S10."""
    taken = events.DiscardsTaken(seat, state.discards[-count:], discards)
    return (taken, *_shed(state, seat, without(state.hands[seat], discards) + taken.taken, chance))


def _shed(state: State, seat: Seat, hand: Cards, chance: Chance) -> Events:
    """S12."""
    if len(hand) <= HAND_LIMIT:
        return ()
    dice = chance.stream(f"deal/{state.deal}/turn/{state.turn}/excess")
    left = list(in_order(hand))
    cards = tuple(left.pop(dice.below(len(left))) for _ in range(len(hand) - HAND_LIMIT))
    sizes = {other: len(held) for other, held in enumerate(state.hands) if other != seat}
    poorest = [other for other, size in sizes.items() if size == min(sizes.values())]
    if len(poorest) > 1:
        return (events.ExcessDiscarded(seat, cards),)
    return (events.ExcessGiven(seat, poorest[0], cards),)


def _allow(state: State, seat: Seat, chance: Chance) -> Events:
    """S21, S26, S27."""
    assert isinstance(state.phase, AwaitingBlock)
    allowed, owner = events.CombinationAllowed(seat), state.active
    if state.after(seat) != owner:
        return (allowed,)
    combination = state.phase.combination
    stood = events.CombinationStood(owner, combination, state.options.points.of(combination.declaration))
    owned = (*state.laid[owner], combination)
    if not closes(owned):
        return (allowed, stood)
    laid = put(state.laid, owner, owned)
    return (allowed, stood, *_end_deal(state, laid, owner, chance))


def _keep(state: State, seat: Seat, kept: Card | None) -> Events:
    """S25."""
    assert isinstance(state.phase, Salvaging)
    rest = without(state.phase.combination.cards, (kept,) if kept else ())
    return (events.CombinationDiscarded(seat, kept, (*rest, state.phase.block)),)


def _end_deal(
    state: State, laid: tuple[tuple[Combination, ...], ...], closer: Seat | None, chance: Chance
) -> Events:
    scores = deal_scores(state.options.points, laid, closer)
    ended = events.DealEnded(state.deal, closer, scores)
    if state.deal == state.options.deals:
        return (ended,)
    lowest = [seat for seat, score in enumerate(scores) if score == min(scores)]  # S5
    lot = chance.stream(f"deal/{state.deal + 1}/starter").below(len(lowest)) if len(lowest) > 1 else 0
    return (ended, _deal(state, lowest[lot], chance))
