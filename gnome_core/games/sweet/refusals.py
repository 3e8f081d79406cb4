"""This game's refusal codes."""

from enum import auto

from gnome_core.refusal import RefusalCode


class Code(RefusalCode):
    WRONG_PHASE = auto()
    ELEMENT_TAKEN = auto()
    MUST_DRAW = auto()
    TOO_FEW_DISCARDS = auto()
    WRONG_CARD_COUNT = auto()
    NOT_IN_HAND = auto()
    NOT_A_JOKER = auto()
    NOT_A_COMBINATION = auto()
    DOES_NOT_BLOCK = auto()
    NOT_IN_COMBINATION = auto()
    NO_BLOCKS_LEFT = auto()
