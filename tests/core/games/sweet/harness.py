"""What the shared harness needs to know of this game."""

from collections import Counter

from gnome_core.games.sweet.cards import DECK
from gnome_core.games.sweet.state import AwaitingBlock, Salvaging

TABLES = {
    "three": {"seats": 3},
    "four": {"seats": 4, "options": {"deals": 2}},
    "teams": {"seats": 4, "options": {"deals": 1, "teams": True, "first_seat": 3, "stall_turns": 2}},
    "sudden-end": {"seats": 3, "options": {"deals": 2, "last_draw_ends_at_once": True}},
    "played-out": {"seats": 3, "options": {"deals": 1, "last_draw_ends_at_once": False}},
    "balanced": {"rules": 2, "seats": 4, "scenario": "balanced", "options": {"deals": 2}},
}


def check_pieces(state):
    cards = [*state.pile, *state.discards, *(card for hand in state.hands for card in hand)]
    cards += [card for owned in state.laid for combination in owned for card in combination.cards]
    if isinstance(state.phase, AwaitingBlock | Salvaging):
        cards += state.phase.combination.cards
    if isinstance(state.phase, Salvaging):
        cards.append(state.phase.block)
    assert all(left >= 0 for left in state.blocks_left)
    assert Counter(cards) == Counter(DECK)
