"""The state of a match, and the phases in which it waits."""

from gnome_core.games.sweet.cards import DECK, Card, Cards, Element
from gnome_core.games.sweet.combinations import Combination
from gnome_core.games.sweet.options import Options, check_options, max_blocks
from gnome_core.values import Seat, Value


class Dealing(Value, tag="dealing"):
    """The cards have not been dealt. Viewers see this phase only before the first deal."""


class ChoosingElement(Value, tag="choosing_element"):
    """The active seat must pick the element of its jokers (S4)."""


class Opening(Value, tag="opening"):
    """The active seat must draw, or take from the discards (S7)."""


class Laying(Value, tag="laying"):
    """The active seat may lay a combination or end its turn (S13)."""


class AwaitingBlock(Value, tag="awaiting_block"):
    """The asked seat must block the combination or allow it (S21)."""

    combination: Combination
    asked: Seat


class Salvaging(Value, tag="salvaging"):
    """The active seat may keep one card of its blocked combination (S25)."""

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
    """Deals count from 1."""
    turn: int
    """Turns count from 1 in each deal."""
    active: Seat
    """It is this seat's pick or turn, even while another seat is asked whether it blocks."""
    stalled: int
    """This many turns in a row have passed without a draw (S11)."""
    jokers: tuple[Element | None, ...]
    hands: tuple[Cards, ...]
    """Each hand is in the order of S1, so that it does not reveal when its cards arrived."""
    pile: Cards
    """The top card comes first."""
    discards: Cards
    """The top card comes last."""
    laid: tuple[tuple[Combination, ...], ...]
    scores: tuple[tuple[int, ...], ...]
    """Each finished deal has a score for each seat."""
    withdrawn: tuple[Seat, ...]
    blocks_left: tuple[int, ...] = ()
    """Each seat may block this many more times in this deal. It is empty if there is no limit (S33)."""

    def joker(self, seat: Seat) -> Element:
        element = self.jokers[seat]
        assert element is not None, "every seat picks before the first turn"
        return element

    def may_block(self, seat: Seat) -> bool:
        return not self.blocks_left or self.blocks_left[seat] > 0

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
        blocks_left=blocks_at_deal(options, seats),
    )


def blocks_at_deal(options: Options, seats: int) -> tuple[int, ...]:
    limit = max_blocks(options, seats)
    return () if limit is None else (limit,) * seats
