"""The question that the game is waiting on, and every legal answer to it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations, permutations
from typing import assert_never

from gnome_core.games.sweet.cards import Card, Cards, Element
from gnome_core.games.sweet.combinations import Combination, blockers, declarations
from gnome_core.games.sweet.commands import (
    Allow,
    Block,
    Draw,
    EndTurn,
    Keep,
    Lay,
    Pick,
    SweetCommand,
    TakeFour,
    TakeOne,
)
from gnome_core.games.sweet.options import stall_turns
from gnome_core.games.sweet.state import (
    AwaitingBlock,
    ChoosingElement,
    Dealing,
    Finished,
    Laying,
    Opening,
    Salvaging,
    State,
)
from gnome_core.values import Question, Seat

# Commands are immutable, so each is built once and reused in every list of choices.
_DRAW, _END_TURN, _ALLOW, _KEEP_NOTHING = Draw(), EndTurn(), Allow(), Keep()
_BLOCK = {card: Block(card) for card in Card}
_TAKE_ONE = {(a, b): TakeOne((a, b)) for a in Card for b in Card}


def prompt(state: State) -> Question | None:
    """The defaults are those of S31."""
    match phase := state.phase:
        case Laying():
            return Question(state.active, "lay", "S13", _END_TURN)
        case Opening():
            return Question(state.active, "open", "S7", _DRAW)
        case AwaitingBlock():
            return Question(phase.asked, "block", "S21", _ALLOW)
        case Salvaging():
            return Question(state.active, "keep", "S25", _KEEP_NOTHING)
        case ChoosingElement():
            return Question(state.active, "pick", "S4", _picks(state)[0])
        case Dealing() | Finished():
            return None
        case _:
            assert_never(phase)


def choices(state: State) -> Sequence[SweetCommand]:
    """Lists every legal command, with the default first."""
    match phase := state.phase:
        case Laying():
            return (_END_TURN, *lays(state.hands[state.active], state.joker(state.active)))
        case Opening():
            return _openings(state)
        case AwaitingBlock():
            if not state.may_block(phase.asked):
                return (_ALLOW,)
            return (_ALLOW, *map(_BLOCK.__getitem__, blockers_held(state, phase.asked, phase.combination)))
        case Salvaging():
            return (_KEEP_NOTHING, *[Keep(card) for card in dict.fromkeys(phase.combination.cards)])
        case ChoosingElement():
            return _picks(state)
        case Dealing() | Finished():
            return ()
        case _:
            assert_never(phase)


def must_draw(state: State) -> bool:
    """Returns whether so many turns have passed without a draw that the next seat must draw (S11)."""
    return state.stalled >= stall_turns(state.options, state.seats)


def blockers_held(state: State, seat: Seat, combination: Combination) -> list[Card]:
    hand, wild_kind_counts = state.hands[seat], state.options.wild_kind_counts is True
    return [card for card in blockers(combination, state.joker(seat), wild_kind_counts) if card in hand]


def _picks(state: State) -> tuple[Pick, ...]:
    return tuple(Pick(element) for element in Element if element not in state.jokers)


def _openings(state: State) -> tuple[SweetCommand, ...]:
    if not state.discards or must_draw(state):
        return (_DRAW,)
    hand = state.hands[state.active]
    if len(state.discards) < 4:
        return _draw_or_take_one(hand)
    joker = state.joker(state.active)
    return _draw_or_take_one(hand) + _take_four(tuple([card for card in hand if card.element is joker]))


@lru_cache(maxsize=4096)
def _draw_or_take_one(hand: Cards) -> tuple[SweetCommand, ...]:
    return (_DRAW, *map(_TAKE_ONE.__getitem__, dict.fromkeys(permutations(hand, 2))))


@cache
def _take_four(jokers: Cards) -> tuple[SweetCommand, ...]:
    return tuple(TakeFour(pair) for pair in dict.fromkeys(permutations(jokers, 2)))


@lru_cache(maxsize=4096)
def lays(hand: Cards, joker: Element) -> tuple[Lay, ...]:
    """Lists every combination that the hand can lay. The hand must be in the order of S1."""
    triples = dict.fromkeys(combinations(hand, 3))
    return tuple([Lay(each, cards) for cards in triples for each in declarations(cards, joker)])
