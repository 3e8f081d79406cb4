"""What a viewer may know (S6), and how a bot guesses the rest."""

from gnome_core.chance import Dice
from gnome_core.games.sweet import events
from gnome_core.games.sweet.cards import DECK, Cards, Element, in_order, without
from gnome_core.games.sweet.combinations import Combination
from gnome_core.games.sweet.events import PublicEvent, ShownEvent, SweetEvent
from gnome_core.games.sweet.options import Options
from gnome_core.games.sweet.state import AwaitingBlock, Phase, Salvaging, State
from gnome_core.values import Seat, Value, Viewer


class SeatView(Value):
    joker: Element | None
    hand_size: int
    laid: tuple[Combination, ...]
    scores: tuple[int, ...]
    """There is one score for each finished deal."""
    withdrawn: bool
    blocks_left: int | None = None
    """The seat may block this many more times in this deal. It is None if there is no limit (S33)."""


class View(Value):
    viewer: Viewer
    hand: Cards
    """This is the viewer's own hand, and is empty for a spectator."""
    options: Options
    phase: Phase
    deal: int
    turn: int
    active: Seat
    stalled: int
    seats: tuple[SeatView, ...]
    pile_size: int
    discards: Cards
    """The top card comes last."""


def view(state: State, viewer: Viewer) -> View:
    seats = [
        SeatView(
            state.jokers[seat],
            len(state.hands[seat]),
            state.laid[seat],
            tuple([deal[seat] for deal in state.scores]),
            seat in state.withdrawn,
            state.blocks_left[seat] if state.blocks_left else None,
        )
        for seat in range(state.seats)
    ]
    return View(
        viewer=viewer,
        hand=() if viewer is None else state.hands[viewer],
        options=state.options,
        phase=state.phase,
        deal=state.deal,
        turn=state.turn,
        active=state.active,
        stalled=state.stalled,
        seats=tuple(seats),
        pile_size=len(state.pile),
        discards=state.discards,
    )


def show(event: SweetEvent, viewer: Viewer) -> ShownEvent:
    match event:
        case events.CardsDrawn(seat, cards):
            return events.DrawSeen(seat, len(cards), cards if viewer == seat else ())
        case events.ExcessGiven(seat, receiver, cards):
            return events.GiftSeen(seat, receiver, len(cards), cards if viewer in (seat, receiver) else ())
        case events.Dealt(deal, starter, hands, upturned):
            return events.DealSeen(deal, starter, () if viewer is None else hands[viewer], upturned)
    public: PublicEvent = event  # The type checker refuses this line if a secret event has no case above.
    return public


def unseen(view: View) -> Cards:
    """Returns the cards that are in other hands or in the draw pile."""
    seen = [*view.hand, *view.discards]
    seen += [card for seat in view.seats for combination in seat.laid for card in combination.cards]
    if isinstance(view.phase, AwaitingBlock | Salvaging):
        seen += view.phase.combination.cards
    if isinstance(view.phase, Salvaging):
        seen.append(view.phase.block)
    return without(DECK, seen)


def resample(view: View, rng: Dice) -> State:
    """Deals the unseen cards at random.

    A view has no history, so this includes cards that a seat was seen to take.
    """
    hidden = rng.shuffle(unseen(view))
    hands = []
    for seat, each in enumerate(view.seats):
        if seat == view.viewer:
            hands.append(view.hand)
        else:
            hands.append(in_order(hidden[: each.hand_size]))
            hidden = hidden[each.hand_size :]
    return State(
        options=view.options,
        seats=len(view.seats),
        phase=view.phase,
        deal=view.deal,
        turn=view.turn,
        active=view.active,
        stalled=view.stalled,
        jokers=tuple(each.joker for each in view.seats),
        hands=tuple(hands),
        pile=hidden,
        discards=view.discards,
        laid=tuple(each.laid for each in view.seats),
        scores=tuple(zip(*(each.scores for each in view.seats), strict=True)),
        withdrawn=tuple(seat for seat, each in enumerate(view.seats) if each.withdrawn),
        blocks_left=tuple([each.blocks_left for each in view.seats if each.blocks_left is not None]),
    )
