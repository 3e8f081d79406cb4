"""Turns a legal command into events."""

from typing import assert_never

from gnome_core.chance import Chance
from gnome_core.games.sweet import commands, events
from gnome_core.games.sweet.cards import DECK, Card, Cards, in_order, without
from gnome_core.games.sweet.combinations import Combination, closes
from gnome_core.games.sweet.commands import SweetCommand
from gnome_core.games.sweet.events import SweetEvent
from gnome_core.games.sweet.evolve import evolve
from gnome_core.games.sweet.scoring import deal_scores
from gnome_core.games.sweet.state import AwaitingBlock, Salvaging, State
from gnome_core.kit import Recorder
from gnome_core.values import Seat

Events = tuple[SweetEvent, ...]
SweetRecorder = Recorder[State, SweetEvent]

HAND_DEALT = 5
HAND_LIMIT = 7


def start(state: State, chance: Chance) -> Events:
    return (_deal(state, state.options.first_seat, chance),)


def decide(state: State, seat: Seat, command: SweetCommand, chance: Chance) -> Events:
    match command:
        case commands.EndTurn():
            ended = events.TurnEnded(seat)
            return (ended,) if state.pile else _end_deal(_recording(state, ended), None, chance)  # S28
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
    """Shuffles and deals (S3).

    Hands go out in seat order, whoever starts, so that one seed gives the same deals however the match is
    played.
    """
    deal = state.deal + 1
    cards = chance.stream(f"deal/{deal}").shuffle(DECK)
    dealt = HAND_DEALT * state.seats
    hands = tuple(in_order(cards[first : first + HAND_DEALT]) for first in range(0, dealt, HAND_DEALT))
    return events.Dealt(deal, starter, hands, cards[dealt], cards[dealt + 1 :])


def _recording(state: State, *first: SweetEvent) -> SweetRecorder:
    """Starts a recorder with these events. The common commands do without one, which is faster."""
    recorder = Recorder(state, evolve)
    for event in first:
        recorder.record(event)
    return recorder


def _draw(state: State, seat: Seat, chance: Chance) -> Events:
    """The seat draws two cards, or the last one (S8)."""
    drawn = events.CardsDrawn(seat, state.pile[:2])
    if len(state.pile) <= 2 and state.options.last_draw_ends_at_once:  # S28
        return _end_deal(_recording(state, drawn), None, chance)
    if len(state.hands[seat]) + len(drawn.cards) <= HAND_LIMIT:
        return (drawn,)
    return _shed_excess(_recording(state, drawn), seat, chance)


def _take(state: State, seat: Seat, count: int, discards: Cards, chance: Chance) -> Events:
    """The seat takes the top discards, and pays for them with two cards (S9, S10)."""
    taken = events.DiscardsTaken(seat, state.discards[-count:], discards)
    if len(state.hands[seat]) + count - len(discards) <= HAND_LIMIT:
        return (taken,)
    return _shed_excess(_recording(state, taken), seat, chance)


def _shed_excess(recorder: SweetRecorder, seat: Seat, chance: Chance) -> Events:
    """Random cards over the limit go to the smallest other hand, or are discarded on a tie (S12)."""
    state = recorder.state
    dice = chance.stream(f"deal/{state.deal}/turn/{state.turn}/excess")
    hand = list(state.hands[seat])
    cards = tuple(hand.pop(dice.below(len(hand))) for _ in range(len(hand) - HAND_LIMIT))
    sizes = {other: len(held) for other, held in enumerate(state.hands) if other != seat}
    fewest = min(sizes.values())
    smallest_hands = [other for other, size in sizes.items() if size == fewest]
    if len(smallest_hands) > 1:
        recorder.record(events.ExcessDiscarded(seat, cards))
    else:
        recorder.record(events.ExcessGiven(seat, smallest_hands[0], cards))
    return recorder.events


def _allow(state: State, seat: Seat, chance: Chance) -> Events:
    """Once every other seat has allowed a combination, it stands and may close the deal (S21, S26, S27)."""
    assert isinstance(state.phase, AwaitingBlock)
    allowed, owner = events.CombinationAllowed(seat), state.active
    if state.after(seat) != owner:
        return (allowed,)
    combination = state.phase.combination
    stood = events.CombinationStood(owner, combination, state.options.points.of(combination.declaration))
    if not closes((*state.laid[owner], combination)):
        return (allowed, stood)
    return _end_deal(_recording(state, allowed, stood), owner, chance)


def _keep(state: State, seat: Seat, kept: Card | None) -> Events:
    """The blocked seat keeps at most one card, and the rest are discarded under the blocking card (S25)."""
    assert isinstance(state.phase, Salvaging)
    rest = without(state.phase.combination.cards, (kept,) if kept else ())
    return (events.CombinationDiscarded(seat, kept, (*rest, state.phase.block)),)


def _end_deal(recorder: SweetRecorder, closer: Seat | None, chance: Chance) -> Events:
    """Scores the deal. Unless it was the last, the seat with the lowest score starts another (S5)."""
    state = recorder.state
    scores = deal_scores(state.options.points, state.laid, closer)
    recorder.record(events.DealEnded(state.deal, closer, scores))
    if state.deal < state.options.deals:
        lowest = [seat for seat, score in enumerate(scores) if score == min(scores)]
        lot = chance.stream(f"deal/{state.deal + 1}/starter").below(len(lowest)) if len(lowest) > 1 else 0
        recorder.record(_deal(state, lowest[lot], chance))
    return recorder.events
