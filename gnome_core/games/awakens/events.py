"""The events of the game. Only `DeckShuffled` holds a secret, and viewers get `ShuffleSeen` instead."""

from gnome_core.games.awakens.board import Monster, Road, Spot
from gnome_core.games.awakens.cards import Card, Cards, Colour
from gnome_core.games.awakens.movement import Move
from gnome_core.values import Event, Roll, Seat


class LotsPlaced(Event, tag="lots_placed"):
    rules = ("A1", "A6")
    reveals = True
    roll: Roll
    lots: tuple[Spot, ...]
    """There is one lot for each die rolled, starting with lot 1."""


class PicnicScattered(Event, tag="picnic_scattered"):
    rules = ("A2", "A7")
    reveals = True
    lot: int
    moves: tuple[Move, ...]
    spot: Spot
    """This is where the last move ended, or the first free spot if the picnic ran out of moves."""


class MonstersSpawned(Event, tag="monsters_spawned"):
    rules = ("A8", "A19")
    reveals = True
    roll: Roll
    monsters: tuple[Monster, ...]
    """There is one monster for each die rolled, whose face is the number of its lot."""


class DeckShuffled(Event, tag="deck_shuffled"):
    rules = ("A4", "A5")
    reveals = True
    deck: Cards
    """The top card comes first. The new deck includes the discards."""


class ShuffleSeen(Event, tag="shuffle_seen"):
    deck_size: int


class CardsDrawn(Event, tag="cards_drawn"):
    rules = ("A5", "A9", "A11")
    reveals = True
    seat: Seat
    cards: Cards


class RoundBegan(Event, tag="round_began"):
    rules = ("A10",)
    round: int
    starter: Seat
    colours_held: tuple[int, ...]
    """This counts the different colours in each seat's hand."""


class CardDiscarded(Event, tag="card_discarded"):
    rules = ("A11",)
    seat: Seat
    card: Card


class ColoursRolled(Event, tag="colours_rolled"):
    rules = ("A3", "A11", "A12")
    reveals = True
    seat: Seat
    roll: Roll
    colours: tuple[Colour, ...]


class MonsterChased(Event, tag="monster_chased"):
    rules = ("A12", "A13", "A18")
    seat: Seat
    card: Card
    monster: int
    move: Move


class TrapSet(Event, tag="trap_set"):
    rules = ("A12", "A14")
    seat: Seat
    card: Card
    spot: Spot


class WallRaised(Event, tag="wall_raised"):
    rules = ("A12", "A15")
    seat: Seat
    card: Card
    road: Road


class PicnicLaid(Event, tag="picnic_laid"):
    rules = ("A12", "A16")
    seat: Seat
    card: Card
    spot: Spot


class TurnEnded(Event, tag="turn_ended"):
    rules = ("A10", "A11")
    seat: Seat


class MonsterMoved(Event, tag="monster_moved"):
    rules = ("A2", "A17", "A18")
    reveals = True
    monster: int
    move: Move


class RoundEnded(Event, tag="round_ended"):
    """The round counter goes up and the other counters go down. The fields list the pieces that expired."""

    rules = ("A19", "A20")
    round: int
    traps: tuple[Spot, ...]
    walls: tuple[Road, ...]
    picnics: tuple[Spot, ...]


class TownSaved(Event, tag="town_saved"):
    rules = ("A21", "A22")


class TownLost(Event, tag="town_lost"):
    rules = ("A21", "A22")


class SeatWithdrew(Event, tag="seat_withdrew"):
    rules = ("A24",)
    seat: Seat


PublicEvent = (
    LotsPlaced
    | PicnicScattered
    | MonstersSpawned
    | CardsDrawn
    | RoundBegan
    | CardDiscarded
    | ColoursRolled
    | MonsterChased
    | TrapSet
    | WallRaised
    | PicnicLaid
    | TurnEnded
    | MonsterMoved
    | RoundEnded
    | TownSaved
    | TownLost
    | SeatWithdrew
)
AwakensEvent = PublicEvent | DeckShuffled
ShownEvent = PublicEvent | ShuffleSeen
Events = tuple[AwakensEvent, ...]
