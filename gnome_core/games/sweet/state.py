"""The table, and what it is waiting for."""

from gnome_core.games.sweet.cards import DECK, Card, Cards, Element
from gnome_core.games.sweet.combinations import Combination
from gnome_core.games.sweet.options import Options, check_options
from gnome_core.values import Seat, Value


class Dealing(Value, tag="dealing"):
    """Before a deal. Viewers meet it only before the first."""


class ChoosingElement(Value, tag="choosing_element"):
    pass


class Opening(Value, tag="opening"):
    pass


class Laying(Value, tag="laying"):
    pass


class AwaitingBlock(Value, tag="awaiting_block"):
    combination: Combination
    asked: Seat


class Salvaging(Value, tag="salvaging"):
    combination: Combination
    block: Card


class Finished(Value, tag="finished"):
    pass


Phase = Dealing | ChoosingElement | Opening | Laying | AwaitingBlock | Salvaging | Finished


class State(Value):
    options: Options
    seats: int
    phase: Phase
    deal: int
    """From 1."""
    turn: int
    """From 1 in each deal."""
    active: Seat
    """Whose pick or turn it is. During a block window another seat is asked."""
    stalled: int
    """Turns in a row without a draw (S11)."""
    jokers: tuple[Element | None, ...]
    hands: tuple[Cards, ...]
    """Each in the order of S1, so that a hand does not tell how it came about."""
    pile: Cards
    """Top card first."""
    discards: Cards
    """Top card last."""
    laid: tuple[tuple[Combination, ...], ...]
    scores: tuple[tuple[int, ...], ...]
    """For each finished deal, by seat."""
    withdrawn: tuple[Seat, ...]

    def joker(self, seat: Seat) -> Element:
        element = self.jokers[seat]
        assert element is not None, "every seat picks before the first turn"
        return element

    def after(self, seat: Seat) -> Seat:
        return (seat + 1) % self.seats


def initial(options: Options, seats: int) -> State:
    check_options(options, seats)
    return State(
        options=options,
        seats=seats,
        phase=Dealing(),
        deal=0,
        turn=0,
        active=options.first_seat,
        stalled=0,
        jokers=(None,) * seats,
        hands=((),) * seats,
        pile=DECK,
        discards=(),
        laid=((),) * seats,
        scores=(),
        withdrawn=(),
    )
