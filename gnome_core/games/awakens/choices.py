"""Who is asked, and every legal answer. Commands are immutable, so each is made once and listed often."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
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
from gnome_core.games.awakens.movement import Stop, Terrain, track
from gnome_core.games.awakens.state import Opening, Playing, State
from gnome_core.values import Question

_KEEP, _END_TURN = Keep(), EndTurn()


def prompt(state: State) -> Question | None:
    """With the defaults of A24."""
    if isinstance(state.phase, Playing):
        return Question(state.active, "play", "A11", _END_TURN)
    if isinstance(state.phase, Opening):
        return Question(state.active, "discard", "A11", _KEEP)
    return None


def choices(state: State) -> Sequence[AwakensCommand]:
    """The default, and then card by card in the order of the hand."""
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
            found += _placings(state, card)
    return found


def _chases(state: State, card: Card, direction: Direction) -> list[Chase]:
    """A13."""
    board = state.board
    found: list[Chase] = []
    walls = [wall.road for wall in board.walls]
    for monster in board.monsters:
        ahead, _, stop = track(board.rings, monster.spot, direction, card.number)
        if monster.trapped or not ahead or ahead[0] in walls:
            continue
        chases = _every_chase(card, monster.number)
        if stop is Stop.GNOMOHA:  # Something on the way may yet stop it.
            walk = Terrain(board, state.options.exact_picnics).walk
            chases = [each for each in chases if walk(monster.spot, direction, each.steps).stop is not stop]
        found += chases
    return found


def _placings(state: State, card: Card) -> Iterable[Play]:
    """A14, A15, A16."""
    board = state.board
    free = _every_placing(board.rings, card).copy()
    taken = [wall.road for wall in board.walls] if card.colour is Colour.GREEN else board.occupied()
    for place in taken:
        free.pop(place, None)
    return free.values()


@lru_cache(maxsize=4096)
def _every_chase(card: Card, monster: int) -> Sequence[Chase]:
    return tuple(Chase(card, monster, steps) for steps in range(1, card.number + 1))


@cache
def _every_placing(rings: int, card: Card) -> MappingProxyType[Spot | Road, Play]:
    if card.colour is Colour.GREEN:
        return MappingProxyType({road: RaiseWall(card, road) for road in roads(rings)})
    place = SetTrap if card.colour is Colour.BLUE else LayPicnic
    return MappingProxyType({spot: place(card, spot) for spot in spots(rings)})
