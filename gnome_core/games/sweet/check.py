"""Checks that a command is legal. A refusal mentions only public facts and the asking seat's own hand."""

from gnome_core.games.sweet.cards import Card, Cards, in_order
from gnome_core.games.sweet.choices import blockers_held, must_draw, prompt
from gnome_core.games.sweet.combinations import Combination, Declaration, declarations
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
from gnome_core.games.sweet.options import max_blocks
from gnome_core.games.sweet.refusals import Code
from gnome_core.games.sweet.state import AwaitingBlock, ChoosingElement, Laying, Opening, Salvaging, State
from gnome_core.refusal import Refusal, check_turn
from gnome_core.text.phrases import counted, listed
from gnome_core.values import Seat

_EXPECTED = {
    "pick": "pick an element",
    "open": "open your turn: draw, take one or take four",
    "lay": "lay a combination or end your turn",
    "block": "block the combination or pass",
    "keep": "keep one card of the blocked combination, or nothing",
}

# Each declaration has its rule, the cards that it needs, and the rule for blocking it.
_DECLARATIONS = {
    Declaration.JOKER: ("S14", "three of your own element", "S24"),
    Declaration.DOUBLE: ("S15", "three equal cards that are not your jokers", "S22"),
    Declaration.ELEMENT: ("S16", "three of one element that is not yours, not all of one kind", "S23"),
    Declaration.GNOME: ("S17", "three of one kind, not all of one element", "S22"),
    Declaration.WILD_ELEMENT: ("S18", "two of one element that is not yours, and a joker", "S23"),
    Declaration.WILD_GNOME: ("S19", "two of one kind, not both jokers, and a joker of another kind", "S22"),
}


def check(state: State, seat: Seat, command: SweetCommand) -> None:
    question = prompt(state)
    check_turn(question, seat)
    match phase := state.phase, command:
        case (Laying(), EndTurn()) | (Opening(), Draw()) | (AwaitingBlock(), Allow()):
            pass
        case Opening(), TakeOne(discards):
            _check_take(state, seat, 1, discards, "S9")
        case Opening(), TakeFour(discards):
            _check_take(state, seat, 4, discards, "S10")
            _check_jokers(state, seat, discards)
        case Laying(), Lay(declaration, cards):
            _check_lay(state, seat, declaration, cards)
        case AwaitingBlock(combination), Block(card):
            _check_block(state, seat, combination, card)
        case Salvaging(combination), Keep(card):
            if card is not None and card not in combination.cards:
                message = f"You may keep one of {listed(combination.cards, 'or')}, not {card}."
                raise Refusal(Code.NOT_IN_COMBINATION, "S25", message)
        case ChoosingElement(), Pick(element):
            if element in state.jokers:
                message = f"Seat {state.jokers.index(element)} has already picked {element}."
                raise Refusal(Code.ELEMENT_TAKEN, "S4", message)
        case _:
            assert question is not None, phase
            raise Refusal(Code.WRONG_PHASE, question.rule, f"Now you must {_EXPECTED[question.kind]}.")


def _check_take(state: State, seat: Seat, count: int, discards: Cards, rule: str) -> None:
    if must_draw(state):
        message = f"Nobody has drawn for {counted(state.stalled, 'turn')}, so you must draw."
        raise Refusal(Code.MUST_DRAW, "S11", message)
    if len(state.discards) < count:
        message = f"The discard pile has {counted(len(state.discards), 'card')} and you would take {count}."
        raise Refusal(Code.TOO_FEW_DISCARDS, rule, message)
    _check_held(state, seat, discards, 2, rule)


def _check_jokers(state: State, seat: Seat, cards: Cards) -> None:
    joker = state.joker(seat)
    for card in cards:
        if card.element is not joker:
            message = f"Your jokers are {joker} cards, and {card} is not one."
            raise Refusal(Code.NOT_A_JOKER, "S10", message, {"card": card})


def _check_lay(state: State, seat: Seat, declaration: Declaration, cards: Cards) -> None:
    _check_held(state, seat, cards, 3, "S13")
    allowed = declarations(in_order(cards), state.joker(seat))
    if declaration not in allowed:
        rule, needs, _ = _DECLARATIONS[declaration]
        instead = f"can be laid as {listed(allowed, 'or')}" if allowed else "make no combination"
        message = f'To lay "{declaration}" you need {needs}. These cards {instead}.'
        raise Refusal(Code.NOT_A_COMBINATION, rule, message)


def _check_block(state: State, seat: Seat, combination: Combination, card: Card) -> None:
    if not state.may_block(seat):
        message = (
            f"You have no block left in this deal: the limit is {max_blocks(state.options, state.seats)}."
        )
        raise Refusal(Code.NO_BLOCKS_LEFT, "S33", message)
    _check_held(state, seat, (card,), 1, "S21")
    if card not in (held := blockers_held(state, seat, combination)):
        instead = f"You can block with {listed(held, 'or')}." if held else "None of your cards does."
        message = f"{card} does not block this {combination.declaration} combination. {instead}"
        raise Refusal(Code.DOES_NOT_BLOCK, _DECLARATIONS[combination.declaration][2], message, {"card": card})


def _check_held(state: State, seat: Seat, cards: Cards, count: int, rule: str) -> None:
    if len(cards) != count:
        raise Refusal(Code.WRONG_CARD_COUNT, rule, f"This needs {count} cards, not {len(cards)}.")
    hand = state.hands[seat]
    for card in cards:
        if hand.count(card) < cards.count(card):
            held = f"only {hand.count(card)}" if card in hand else "no"
            raise Refusal(Code.NOT_IN_HAND, rule, f"You hold {held} {card}.", {"card": card})
