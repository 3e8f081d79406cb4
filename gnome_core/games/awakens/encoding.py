"""Encodes views and choices as numbers, for reinforcement learning.

A chase names its monster by its index among those on the board, oldest first, as the observation lists them.
Every other action always means the same command.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from gnome_core.encoding import Feature, from_seat, tally
from gnome_core.games.awakens.board import SPOKES, Board, roads, spots
from gnome_core.games.awakens.cards import HAND_SIZE, Card, Colour
from gnome_core.games.awakens.commands import (
    AwakensCommand,
    Chase,
    Discard,
    EndTurn,
    Keep,
    LayPicnic,
    RaiseWall,
    SetTrap,
)
from gnome_core.games.awakens.options import Options, cards_of
from gnome_core.games.awakens.state import Opening, Playing
from gnome_core.games.awakens.view import View
from gnome_core.values import Outcome, Seat

Place = TypeVar("Place")


class Encoding:
    def __init__(self, options: Options, seats: int) -> None:
        self._deck = Counter(cards_of(options.deck))
        self._spots, self._roads = spots(options.rings), roads(options.rings)
        self._rounds = options.rounds or 0
        self._max_monsters = self._rounds * (seats + 1)  # A8, A19
        every = [Keep(), EndTurn(), *map(Discard, self._deck)]
        every += [play for card in self._deck for play in self._plays(card)]
        self._actions = {command: action for action, command in enumerate(every)}
        self.actions = len(every)

    def number(self, view: View, choices: Sequence[AwakensCommand]) -> Iterable[int]:
        places = {monster.number: place for place, monster in enumerate(view.board.monsters)}
        return [
            self._actions[Chase(each.card, places[each.monster], each.steps) if type(each) is Chase else each]
            for each in choices
        ]

    def features(self, view: View) -> Sequence[Feature]:
        order = from_seat(view.viewer or 0, len(view.seats))
        hands = [n for seat in order for n in tally(view.seats[seat].hand, self._deck)]
        return (
            Feature("phase", 1, tally([type(view.phase)], (Opening, Playing))),
            Feature("active", 1, tally([view.active], order)),
            Feature("starter", 1, tally([view.starter], order)),
            Feature(
                "colours", 1, tally({*view.phase.colours} if type(view.phase) is Playing else (), Colour)
            ),
            Feature("hands", HAND_SIZE, hands),
            Feature("discards", max(self._deck.values()), tally(view.discards, self._deck)),
            Feature("round", self._rounds, [view.round]),
            Feature("content", self._max_monsters, [view.content]),
            Feature("breaches", view.options.breaches or 0, [view.breaches]),
            *self._pieces(view.board, len(order)),
            Feature("monster_list", 1, self._monster_list(view.board)),
        )

    def reward(self, outcome: Outcome, seat: Seat) -> int:
        """Every seat's reward is the shared score (A22)."""
        return outcome.scores[seat]

    def _plays(self, card: Card) -> list[AwakensCommand]:
        if card.colour is Colour.YELLOW:
            steps = range(1, card.number + 1)
            return [Chase(card, place, step) for place in range(self._max_monsters) for step in steps]
        if card.colour is Colour.GREEN:
            return [RaiseWall(card, road) for road in self._roads]
        return [(SetTrap if card.colour is Colour.BLUE else LayPicnic)(card, spot) for spot in self._spots]

    def _pieces(self, board: Board, seats: int) -> tuple[Feature, ...]:
        """Each feature has one number for each spot, except that walls have one for each road."""
        every, counter = self._spots, max(card.number for card in self._deck)
        free = [monster.spot for monster in board.monsters if not monster.trapped]
        staying = [picnic.spot for picnic in board.picnics if picnic.counter is None]
        passing = [picnic.spot for picnic in board.picnics if picnic.counter]
        armed = {trap.spot: trap.counter for trap in board.traps if trap.holds is None}
        sprung = {trap.spot: trap.counter for trap in board.traps if trap.holds is not None}
        return (
            Feature("lots", 2 * seats, tally(board.lots, every)),
            Feature("free_monsters", self._max_monsters, tally(free, every)),
            Feature("picnics", 1, tally(staying, every)),
            Feature("temporary_picnics", 1, tally(passing, every)),
            Feature("armed_traps", counter, _spread(armed, every)),
            Feature("sprung_traps", counter, _spread(sprung, every)),
            Feature(
                "walls", counter, _spread({wall.road: wall.counter for wall in board.walls}, self._roads)
            ),
        )

    def _monster_list(self, board: Board) -> list[int]:
        """Returns a row for each possible monster: its ring, its spoke, and whether it is trapped."""
        width = board.rings + SPOKES + 1
        rows = [0] * (width * self._max_monsters)
        for place, monster in enumerate(board.monsters):
            rows[place * width + monster.spot.ring - 1] = 1
            rows[place * width + board.rings + monster.spot.spoke] = 1
            rows[place * width + width - 1] = int(monster.trapped)
        return rows


def _spread(counters: dict[Place, int], places: Iterable[Place]) -> list[int]:
    return [counters.get(place, 0) for place in places]
