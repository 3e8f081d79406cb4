"""What the shared harness needs to know of this game."""

from collections import Counter

from gnome_core.games.awakens.board import roads, spots
from gnome_core.games.awakens.options import cards_of

# A deck so small that seats draw short, with animals that go inwards.
HOME_MADE = {
    "rings": 2,
    "rounds": 5,
    "breaches": 30,
    "exact_picnics": True,
    "colour_die": ["blank", "blue + green + pink", "blue + green"],
    "deck": [
        {"colour": "yellow", "direction": "in", "number": 3, "count": 2},
        {"colour": "yellow", "direction": "clockwise", "number": 9},
        {"colour": "blue", "number": 1, "count": 2},
        {"colour": "green", "number": 9, "count": 2},
        {"colour": "pink"},
    ],
}

TABLES = {
    "two": {"seats": 2, "options": {"breaches": 4}},
    "four-hard": {"seats": 4, "options": {"difficulty": "hard", "rings": 6}},
    "home-made": {"seats": 3, "scenario": HOME_MADE},
    "balanced": {"seats": 2, "scenario": "balanced", "options": {"rounds": 4}},
}


def check_pieces(state):
    board = state.board
    assert Counter(sum(state.hands, state.deck + state.discards)) == Counter(cards_of(state.options.deck))
    assert all(len(hand) <= 3 for hand in state.hands)
    assert len({each.number for each in board.monsters}) + state.content + state.breaches == state.spawned
    assert {(each.number, each.spot) for each in board.monsters if each.trapped} == {
        (trap.holds, trap.spot) for trap in board.traps if trap.holds
    }
    fixed = [*set(board.lots), *(piece.spot for piece in board.picnics + board.traps)]
    assert len(set(fixed)) == len(fixed)
    assert set(board.occupied()) <= set(spots(board.rings))
    assert len({wall.road for wall in board.walls} & set(roads(board.rings))) == len(board.walls)
    assert all(piece.counter > 0 for piece in board.traps + board.walls)
    assert sum(picnic.counter is None for picnic in board.picnics) == 4
