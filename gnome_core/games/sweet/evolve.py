"""The reducer, which applies one event to a state."""

from typing import assert_never

from msgspec.structs import replace

from gnome_core.games.sweet import events
from gnome_core.games.sweet.cards import Cards, in_order, without
from gnome_core.games.sweet.events import SweetEvent
from gnome_core.games.sweet.state import (
    AwaitingBlock,
    ChoosingElement,
    Dealing,
    Finished,
    Laying,
    Opening,
    Phase,
    Salvaging,
    State,
    blocks_at_deal,
)
from gnome_core.values import put

_OPENING, _LAYING = Opening(), Laying()


def evolve(state: State, event: SweetEvent) -> State:
    # The commonest events come first, because cases are tried in order.
    match event:
        case events.TurnEnded():
            return replace(state, phase=_OPENING, active=state.after(event.seat), turn=state.turn + 1)
        case events.DiscardsTaken():
            hands = _exchange(state.hands, event.seat, event.discarded, event.taken)
            discards = state.discards[: -len(event.taken)] + event.discarded
            return replace(state, phase=_LAYING, hands=hands, discards=discards, stalled=state.stalled + 1)
        case events.CardsDrawn():
            hands = _exchange(state.hands, event.seat, (), event.cards)
            return replace(state, phase=_LAYING, hands=hands, pile=state.pile[len(event.cards) :], stalled=0)
        case events.CombinationAllowed():
            assert isinstance(state.phase, AwaitingBlock)
            return replace(state, phase=AwaitingBlock(state.phase.combination, state.after(event.seat)))
        case events.CombinationLaid():
            hands = _exchange(state.hands, event.seat, event.combination.cards, ())
            return replace(
                state, phase=AwaitingBlock(event.combination, state.after(event.seat)), hands=hands
            )
        case events.CombinationStood():
            laid = put(state.laid, event.seat, (*state.laid[event.seat], event.combination))
            return replace(state, phase=_LAYING, laid=laid)
        case events.CombinationBlocked():
            assert isinstance(state.phase, AwaitingBlock)
            hands = _exchange(state.hands, event.blocker, (event.card,), ())
            if left := state.blocks_left:
                left = put(left, event.blocker, left[event.blocker] - 1)
            phase: Phase = Salvaging(state.phase.combination, event.card)
            return replace(state, phase=phase, hands=hands, blocks_left=left)
        case events.CombinationDiscarded():
            hands = _exchange(state.hands, event.seat, (), (event.kept,) if event.kept else ())
            return replace(state, phase=_LAYING, hands=hands, discards=state.discards + event.discarded)
        case events.ExcessGiven():
            hands = _exchange(state.hands, event.seat, event.cards, ())
            return replace(state, hands=_exchange(hands, event.receiver, (), event.cards))
        case events.ExcessDiscarded():
            hands = _exchange(state.hands, event.seat, event.cards, ())
            return replace(state, hands=hands, discards=state.discards + event.cards)
        case events.ElementPicked():
            jokers = put(state.jokers, event.seat, event.element)
            phase = ChoosingElement() if None in jokers else _OPENING
            return replace(state, phase=phase, jokers=jokers, active=state.after(event.seat))
        case events.Dealt():
            return _dealt(state, event)
        case events.DealEnded():
            last = event.deal == state.options.deals
            return replace(
                state, phase=Finished() if last else Dealing(), scores=(*state.scores, event.scores)
            )
        case events.SeatWithdrew():
            return replace(state, withdrawn=tuple(sorted((*state.withdrawn, event.seat))))
        case _:
            assert_never(event)


def _dealt(state: State, event: events.Dealt) -> State:
    return replace(
        state,
        phase=ChoosingElement(),
        deal=event.deal,
        turn=1,
        active=event.starter,
        stalled=0,
        jokers=(None,) * state.seats,
        hands=event.hands,
        pile=event.pile,
        discards=(event.upturned,),
        laid=((),) * state.seats,
        blocks_left=blocks_at_deal(state.options, state.seats),
    )


def _exchange(hands: tuple[Cards, ...], seat: int, lost: Cards, gained: Cards) -> tuple[Cards, ...]:
    """Returns the hands after one seat has lost some cards and gained others."""
    hand = without(hands[seat], lost) if lost else hands[seat]
    return put(hands, seat, in_order(hand + gained) if gained else hand)
