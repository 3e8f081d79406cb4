"""The events of the game.

Three hold secrets: `Dealt`, `CardsDrawn` and `ExcessGiven`. Viewers get `DealSeen`, `DrawSeen` and `GiftSeen`
in their place.
"""

from gnome_core.games.sweet.cards import Card, Cards, Element
from gnome_core.games.sweet.combinations import Combination
from gnome_core.values import Event, Seat


class Dealt(Event, tag="dealt"):
    rules = ("S3", "S5")
    reveals = True
    deal: int
    starter: Seat
    hands: tuple[Cards, ...]
    upturned: Card
    pile: Cards
    """The top card comes first."""


class DealSeen(Event, tag="deal_seen"):
    deal: int
    starter: Seat
    hand: Cards
    """This is the viewer's own hand, and is empty for a spectator."""
    upturned: Card


class ElementPicked(Event, tag="element_picked"):
    rules = ("S4",)
    seat: Seat
    element: Element


class CardsDrawn(Event, tag="cards_drawn"):
    rules = ("S7", "S8")
    reveals = True
    seat: Seat
    cards: Cards


class DrawSeen(Event, tag="draw_seen"):
    seat: Seat
    count: int
    cards: Cards
    """This is empty unless the viewer drew the cards."""


class DiscardsTaken(Event, tag="discards_taken"):
    rules = ("S7", "S9", "S10", "S11")
    reveals = True
    seat: Seat
    taken: Cards
    discarded: Cards


class ExcessGiven(Event, tag="excess_given"):
    rules = ("S12",)
    reveals = True
    seat: Seat
    receiver: Seat
    cards: Cards


class GiftSeen(Event, tag="gift_seen"):
    seat: Seat
    receiver: Seat
    count: int
    cards: Cards
    """This is empty unless the viewer gave or received the cards."""


class ExcessDiscarded(Event, tag="excess_discarded"):
    rules = ("S12",)
    reveals = True
    seat: Seat
    cards: Cards


class CombinationLaid(Event, tag="combination_laid"):
    rules = ("S13", "S21")
    reveals = True
    seat: Seat
    combination: Combination


class CombinationAllowed(Event, tag="combination_allowed"):
    rules = ("S21",)
    seat: Seat


class CombinationBlocked(Event, tag="combination_blocked"):
    rules = ("S21", "S22", "S23", "S24")
    reveals = True
    blocker: Seat
    card: Card


class CombinationStood(Event, tag="combination_stood"):
    rules = ("S20", "S26")
    seat: Seat
    combination: Combination
    points: int


class CombinationDiscarded(Event, tag="combination_discarded"):
    rules = ("S25",)
    seat: Seat
    kept: Card | None
    discarded: Cards
    """The cards are in the order that they go on the pile, with the blocking card last."""


class TurnEnded(Event, tag="turn_ended"):
    rules = ("S13",)
    seat: Seat


class DealEnded(Event, tag="deal_ended"):
    rules = ("S20", "S27", "S28")
    deal: int
    closer: Seat | None
    scores: tuple[int, ...]


class SeatWithdrew(Event, tag="seat_withdrew"):
    rules = ("S31",)
    seat: Seat


PublicEvent = (
    ElementPicked
    | DiscardsTaken
    | ExcessDiscarded
    | CombinationLaid
    | CombinationAllowed
    | CombinationBlocked
    | CombinationStood
    | CombinationDiscarded
    | TurnEnded
    | DealEnded
    | SeatWithdrew
)
SweetEvent = PublicEvent | Dealt | CardsDrawn | ExcessGiven
ShownEvent = PublicEvent | DealSeen | DrawSeen | GiftSeen
