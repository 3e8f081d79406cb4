"""What `gnomes simulate` counts in this game: why the town falls, and what stops the monsters."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gnome_core.game import Statistic
from gnome_core.games.awakens.events import AwakensEvent, MonsterChased, MonsterMoved
from gnome_core.games.awakens.movement import Stop
from gnome_core.games.awakens.state import Finished, State

_FROM_A_LOT = "one roll from a lot"
_FROM_THE_EDGE = "one roll from elsewhere on the outer ring"
_FROM_INSIDE = "a monster on an inner ring"


def statistics(state: State, events: Sequence[AwakensEvent]) -> Iterator[Statistic]:
    if state.phase == Finished(won=False):
        for cause in (_FROM_A_LOT, _FROM_THE_EDGE, _FROM_INSIDE):
            yield Statistic("Losses by cause", cause, 1 if cause == _cause(state, events) else 0, out_of=1)
    stops = Counter(each.move.stop for each in events if isinstance(each, MonsterMoved | MonsterChased))
    for stop in (Stop.PICNIC, Stop.TRAP, Stop.WALL):
        yield Statistic("Monsters stopped in a match", f"by a {stop}", stops[stop])


def _cause(state: State, events: Sequence[AwakensEvent]) -> str:
    """The match ends with the losing breach, so that is the last move that a monster made (A21)."""
    start = next(each.move.start for each in reversed(events) if isinstance(each, MonsterMoved))
    if start in state.board.lots:
        return _FROM_A_LOT
    return _FROM_THE_EDGE if start.ring == state.board.rings else _FROM_INSIDE
