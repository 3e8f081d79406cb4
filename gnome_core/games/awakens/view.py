"""What a viewer may know, which is everything but the order of the deck (A5), and how a bot guesses that."""

from collections import Counter

from gnome_core.chance import Dice
from gnome_core.games.awakens.board import Board
from gnome_core.games.awakens.cards import Cards
from gnome_core.games.awakens.events import AwakensEvent, DeckShuffled, ShownEvent, ShuffleSeen
from gnome_core.games.awakens.options import Options, cards_of
from gnome_core.games.awakens.state import Phase, State, score
from gnome_core.values import Seat, Value, Viewer


class SeatView(Value):
    hand: Cards
    """The cards are in the order drawn."""
    withdrawn: bool


class View(Value):
    viewer: Viewer
    options: Options
    phase: Phase
    board: Board
    seats: tuple[SeatView, ...]
    deck_size: int
    discards: Cards
    """The top card comes last."""
    shuffles: int
    round: int
    starter: Seat | None
    """This seat began the round. It is None before the set-up."""
    active: Seat
    spawned: int
    """This many monsters have appeared, including those that have left."""
    content: int
    """This many monsters have found a picnic."""
    breaches: int
    score: int


def view(state: State, viewer: Viewer) -> View:
    return View(
        viewer=viewer,
        options=state.options,
        phase=state.phase,
        board=state.board,
        seats=tuple([SeatView(hand, seat in state.withdrawn) for seat, hand in enumerate(state.hands)]),
        deck_size=len(state.deck),
        discards=state.discards,
        shuffles=state.shuffles,
        round=state.round,
        starter=state.starter,
        active=state.active,
        spawned=state.spawned,
        content=state.content,
        breaches=state.breaches,
        score=score(state),
    )


def show(event: AwakensEvent, viewer: Viewer) -> ShownEvent:
    return ShuffleSeen(len(event.deck)) if isinstance(event, DeckShuffled) else event


def resample(view: View, rng: Dice) -> State:
    hands = tuple(seat.hand for seat in view.seats)
    unseen = Counter(cards_of(view.options.deck)) - Counter(sum(hands, view.discards))
    return State(
        options=view.options,
        phase=view.phase,
        board=view.board,
        hands=hands,
        deck=rng.shuffle(unseen.elements()),
        discards=view.discards,
        shuffles=view.shuffles,
        round=view.round,
        starter=view.starter,
        active=view.active,
        spawned=view.spawned,
        content=view.content,
        breaches=view.breaches,
        withdrawn=tuple(seat for seat, each in enumerate(view.seats) if each.withdrawn),
    )
