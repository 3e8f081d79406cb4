"""The question that the game is waiting on, and every legal answer to it.

Commands are immutable, so each is built once and reused in every list of choices.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from types import MappingProxyType

from gnome_core.games.awakens.board import Direction, Road, Spot, roads, spots
from gnome_core.games.awakens.cards import Card, Colour
from gnome_core.games.awakens.commands import (
    AwakensCommand,
    Chase,
    Discard,
    EndTurn,
    Keep,
    LayPicnic,
    Play,
    RaiseWall,
    SetTrap,
)
from gnome_core.games.awakens.movement import Obstacles, Stop, track
from gnome_core.games.awakens.state import Opening, Playing, State
from gnome_core.values import Question

_KEEP, _END_TURN = Keep(), EndTurn()


def prompt(state: State) -> Question | None:
    """The defaults are those of A24."""
    if isinstance(state.phase, Playing):
        return Question(state.active, "play", "A11", _END_TURN)
    if isinstance(state.phase, Opening):
        return Question(state.active, "discard", "A11", _KEEP)
    return None


def choices(state: State) -> Sequence[AwakensCommand]:
    """Lists the default first, and then the uses of each card in the order of the hand."""
    phase, hand = state.phase, dict.fromkeys(state.hands[state.active])
    if isinstance(phase, Opening):
        return [_KEEP, *map(Discard, hand)]
    if not isinstance(phase, Playing):
        return ()
    found: list[AwakensCommand] = [_END_TURN]
    for card in hand:
        if card.direction:
            found += _chases(state, card, card.direction)
        elif card.colour in phase.colours:
            found += _placements(state, card)
    return found


def _chases(state: State, card: Card, direction: Direction) -> list[Chase]:
    """Lists the legal chases with a yellow card (A13)."""
    board = state.board
    found: list[Chase] = []
    walls = [wall.road for wall in board.walls]
    for monster in board.monsters:
        ahead, _, stop = track(board.rings, monster.spot, direction, card.number)
        if monster.trapped or not ahead or ahead[0] in walls:
            continue
        chases = _every_chase(card, monster.number)
        if stop is Stop.GNOMOHA:  # An obstacle may still stop the monster short of Gnomoha.
            walk = Obstacles(board, state.options.exact_picnics).walk
            chases = [each for each in chases if walk(monster.spot, direction, each.steps).stop is not stop]
        found += chases
    return found


def _placements(state: State, card: Card) -> Iterable[Play]:
    """Lists the places where a card can put its trap, wall or picnic (A14, A15, A16)."""
    board = state.board
    free = _every_placement(board.rings, card).copy()
    taken = [wall.road for wall in board.walls] if card.colour is Colour.GREEN else board.occupied()
    for place in taken:
        free.pop(place, None)
    return free.values()


@lru_cache(maxsize=4096)
def _every_chase(card: Card, monster: int) -> Sequence[Chase]:
    return tuple(Chase(card, monster, steps) for steps in range(1, card.number + 1))


@lru_cache(maxsize=128)
def _every_placement(rings: int, card: Card) -> MappingProxyType[Spot | Road, Play]:
    if card.colour is Colour.GREEN:
        return MappingProxyType({road: RaiseWall(card, road) for road in roads(rings)})
    place = SetTrap if card.colour is Colour.BLUE else LayPicnic
    return MappingProxyType({spot: place(card, spot) for spot in spots(rings)})
