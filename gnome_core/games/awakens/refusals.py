"""This game's refusal codes."""

from enum import auto

from gnome_core.refusal import RefusalCode


class Code(RefusalCode):
    WRONG_PHASE = auto()
    NOT_IN_HAND = auto()
    WRONG_CARD = auto()
    COLOUR_NOT_ROLLED = auto()
    NO_SUCH_MONSTER = auto()
    MONSTER_TRAPPED = auto()
    WRONG_STEPS = auto()
    CANNOT_MOVE = auto()
    INTO_GNOMOHA = auto()
    NO_SUCH_SPOT = auto()
    SPOT_TAKEN = auto()
    NO_SUCH_ROAD = auto()
    ROAD_WALLED = auto()
