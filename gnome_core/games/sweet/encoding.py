"""Encodes views and choices as numbers, for reinforcement learning.

An action always means the same command.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from types import MappingProxyType

from gnome_core.encoding import Feature, from_seat, tally
from gnome_core.games.sweet import commands
from gnome_core.games.sweet.cards import COPIES, DECK, Card, Element
from gnome_core.games.sweet.combinations import Declaration, declarations
from gnome_core.games.sweet.commands import SweetCommand
from gnome_core.games.sweet.options import Options, max_blocks, stall_turns
from gnome_core.games.sweet.state import AwaitingBlock, ChoosingElement, Laying, Opening, Salvaging
from gnome_core.games.sweet.view import View
from gnome_core.values import Outcome, Seat

_CARDS = tuple(Card)
_PHASES = (ChoosingElement, Opening, Laying, AwaitingBlock, Salvaging)
_MAX_LAID = len(DECK) // 3
_TAKEABLE_DISCARDS = 4
"""A seat can take this many discards at once (S10), so their order matters."""


class Encoding:
    def __init__(self, options: Options, seats: int) -> None:
        self.actions = len(_actions())
        self._stall_turns = stall_turns(options, seats)
        best = max(map(options.points.of, Declaration))
        self._max_points = options.deals * (_MAX_LAID * best + options.points.closing)

    def number(self, view: View, choices: Sequence[SweetCommand]) -> Iterable[int]:
        return map(_actions().__getitem__, choices)

    def features(self, view: View) -> Sequence[Feature]:
        order = from_seat(view.viewer or 0, len(view.seats))
        seats = [view.seats[seat] for seat in order]
        laid = [[each.declaration for each in seat.laid] for seat in seats]
        laid_cards = [card for seat in seats for each in seat.laid for card in each.cards]
        tops = [view.discards[::-1][depth : depth + 1] for depth in range(_TAKEABLE_DISCARDS)]
        return (
            Feature("phase", 1, tally([type(view.phase)], _PHASES)),
            Feature("active", 1, tally([view.active], order)),
            Feature("hand", COPIES, tally(view.hand, _CARDS)),
            Feature("jokers", 1, [n for seat in seats for n in tally([seat.joker], Element)]),
            Feature("hand_sizes", len(DECK), [seat.hand_size for seat in seats]),
            Feature("laid", _MAX_LAID, [n for owned in laid for n in tally(owned, Declaration)]),
            Feature("laid_cards", COPIES, tally(laid_cards, _CARDS)),
            Feature("scores", self._max_points, [sum(seat.scores) for seat in seats]),
            Feature("discards", COPIES, tally(view.discards, _CARDS)),
            Feature("top_discards", 1, [n for top in tops for n in tally(top, _CARDS)]),
            *_contest(view, order),
            Feature("pile_size", len(DECK), [view.pile_size]),
            Feature("stalled", self._stall_turns, [view.stalled]),
            Feature("deal", view.options.deals, [view.deal]),
            *_blocks_left(view, order),
        )

    def reward(self, outcome: Outcome, seat: Seat) -> int:
        return 1 if seat in outcome.winners else -1


def _contest(view: View, order: list[Seat]) -> tuple[Feature, ...]:
    """Encodes the combination that is open to a block, or has just been blocked.

    The features are all zero if there is none.
    """
    phase = view.phase
    contested = [phase.combination] if isinstance(phase, AwaitingBlock | Salvaging) else []
    return (
        Feature("contested", 1, tally([each.declaration for each in contested], Declaration)),
        Feature("contested_cards", 3, tally([card for each in contested for card in each.cards], _CARDS)),
        Feature("asked", 1, tally([phase.asked] if isinstance(phase, AwaitingBlock) else [], order)),
        Feature("block", 1, tally([phase.block] if isinstance(phase, Salvaging) else [], _CARDS)),
    )


def _blocks_left(view: View, order: list[Seat]) -> tuple[Feature, ...]:
    """A match with no limit on blocks has no such feature, so its observations keep their shape."""
    if (limit := max_blocks(view.options, len(order))) is None:
        return ()
    left = [view.seats[seat].blocks_left or 0 for seat in order]
    return (Feature("blocks_left", max(1, limit), left),)


@cache
def _actions() -> Mapping[SweetCommand, int]:
    """Numbers every command that `choices` can list."""
    pairs = list(product(Card, Card))
    every: list[SweetCommand] = [commands.Draw(), commands.EndTurn(), commands.Allow(), commands.Keep()]
    every += map(commands.Pick, Element)
    every += map(commands.Block, Card)
    every += map(commands.Keep, Card)
    every += map(commands.TakeOne, pairs)
    every += [commands.TakeFour(pair) for pair in pairs if pair[0].element is pair[1].element]
    every += [
        commands.Lay(declaration, cards)
        for cards in combinations_with_replacement(Card, 3)
        for joker in Element
        for declaration in declarations(cards, joker)
    ]
    return MappingProxyType({command: action for action, command in enumerate(dict.fromkeys(every))})
