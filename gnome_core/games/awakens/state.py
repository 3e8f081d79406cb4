"""The state of a match, the phases in which it waits, and its outcome."""

from gnome_core.games.awakens.board import Board
from gnome_core.games.awakens.cards import Cards, Colour
from gnome_core.games.awakens.options import Options, cards_of, checked
from gnome_core.values import Outcome, Seat, Value

POINTS_FOR_A_ROUND = 10


class SettingUp(Value, tag="setting_up"):
    pass


class Opening(Value, tag="opening"):
    """The active seat may discard."""


class Playing(Value, tag="playing"):
    colours: tuple[Colour, ...]
    """These are the colours that the die shows."""


class MonstersMoving(Value, tag="monsters_moving"):
    """This phase lasts only between two events of one entry, so no match waits in it."""


class Finished(Value, tag="finished"):
    won: bool


Phase = SettingUp | Opening | Playing | MonstersMoving | Finished


class State(Value):
    options: Options
    """The options are complete, so no default is left to look up."""
    phase: Phase
    board: Board
    hands: tuple[Cards, ...]
    """There is one hand for each seat, with its cards in the order drawn."""
    deck: Cards
    """The top card comes first."""
    discards: Cards = ()
    """The top card comes last."""
    shuffles: int = 0
    round: int = 1
    starter: Seat | None = None
    active: Seat = 0
    spawned: int = 0
    content: int = 0
    """This many monsters have found a picnic."""
    breaches: int = 0
    withdrawn: tuple[Seat, ...] = ()

    @property
    def seats(self) -> int:
        return len(self.hands)

    def after(self, seat: Seat) -> Seat:
        return (seat + 1) % len(self.hands)


def initial(options: Options, seats: int) -> State:
    options = checked(options, seats)
    return State(options, SettingUp(), Board(options.rings), ((),) * seats, cards_of(options.deck))


def score(state: State) -> int:
    """Every round survived scores, and so does every content monster (A22)."""
    survived = state.round if state.phase == Finished(won=True) else state.round - 1
    return POINTS_FOR_A_ROUND * survived + state.content


def outcome(state: State) -> Outcome | None:
    if not isinstance(state.phase, Finished):
        return None
    winners, reason = (tuple(range(state.seats)), "survived") if state.phase.won else ((), "breached")
    return Outcome((1,) * state.seats, (score(state),) * state.seats, winners, reason)
