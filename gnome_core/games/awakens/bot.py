"""The heuristic bot: it plays whichever card most lowers the danger after the monsters' next move.

Danger is a monster's chance of ever reaching Gnomoha, roughly, in thousandths.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from gnome_core.chance import Dice
from gnome_core.games.awakens.board import Direction, Road, Spot, road_between
from gnome_core.games.awakens.cards import Card, Colour
from gnome_core.games.awakens.commands import AwakensCommand, Chase, Discard, LayPicnic, RaiseWall, SetTrap
from gnome_core.games.awakens.dice import STEP_DIE
from gnome_core.games.awakens.movement import Move, Stop, Terrain
from gnome_core.games.awakens.view import View

_BREACH = 1000
_LURKING = 60
"""The danger of a monster that has moved and is still about, for each step roll that could breach."""
_CONTENT = -5
"""A little better than no danger, because it scores."""
_PATIENCE = 2
"""Danger in this round counts so many times more than danger in a later one."""
_WORTH_KEEPING = 40
"""What an animal that goes sideways must gain, since later it may reach a picnic."""


def greedy(view: View, choices: Sequence[AwakensCommand], rng: Dice) -> AwakensCommand:
    """The default comes first, so it wins unless something gains. A played card is replaced for nothing."""
    return max(choices, key=_Forecast(view).gain)


class _Savings(NamedTuple):
    """For each piece and place, the danger saved on all the moves that the piece would cut short."""

    walls: Counter[Road]
    traps: Counter[Spot]
    picnics: Counter[Spot]


class _Forecast:
    """Sums run over every throw of the arrow die and the step die, so they are `throws` times the mean."""

    def __init__(self, view: View) -> None:
        self._board = view.board
        self._terrain = Terrain(view.board, view.options.exact_picnics)
        self._arrows = Counter(view.options.arrow_die)
        self._throws = len(view.options.arrow_die) * STEP_DIE
        self._rounds_left = (view.options.rounds or 0) - view.round
        self._lurking = _LURKING if self._rounds_left else 0
        self._dangers: dict[Spot, int] = {}

    def gain(self, command: AwakensCommand) -> int:
        match command:
            case RaiseWall():
                later = min(command.card.number - 1, self._rounds_left) * self._later.walls[command.road]
                return self._now.walls[command.road] + later // _PATIENCE
            case SetTrap():
                later = min(1, self._rounds_left) * self._later.traps[command.spot]
                return self._now.traps[command.spot] + later // _PATIENCE
            case LayPicnic():
                return self._now.picnics[command.spot]
            case Chase():
                keep = self._rounds_left and command.card.direction is not Direction.OUT
                return self._chase_gain(command) - (_WORTH_KEEPING * self._throws if keep else 0)
            case Discard():
                return _uselessness(command.card)
        return 0

    def _moves(self, spot: Spot) -> Iterator[tuple[int, Move]]:
        """Each move that a monster may make from the spot, with the number of throws that give it."""
        for direction, faces in self._arrows.items():
            for steps in range(1, STEP_DIE + 1):
                yield faces, self._terrain.walk(spot, direction, steps)

    def _danger_after(self, stop: Stop, spot: Spot) -> int:
        if stop is Stop.GNOMOHA:
            return _BREACH
        if stop is Stop.PICNIC:
            return _CONTENT
        lurking = self._lurking * max(1, STEP_DIE + 1 - spot.ring)
        return lurking // 3 if stop is Stop.TRAP else lurking

    def _danger(self, spot: Spot) -> int:
        if spot not in self._dangers:
            self._dangers[spot] = sum(
                faces * self._danger_after(move.stop, move.end) for faces, move in self._moves(spot)
            )
        return self._dangers[spot]

    def _chase_gain(self, chase: Chase) -> int:
        monster = self._board.monster(chase.monster)
        assert monster
        assert chase.card.direction
        move = self._terrain.walk(monster.spot, chase.card.direction, chase.steps)
        if move.stop in (Stop.PICNIC, Stop.TRAP):
            return self._danger(move.start) - self._throws * self._danger_after(move.stop, move.end)
        return self._danger(move.start) - self._danger(move.end)

    @cached_property
    def _now(self) -> _Savings:
        return self._savings(monster.spot for monster in self._board.monsters if not monster.trapped)

    @cached_property
    def _later(self) -> _Savings:
        """Against the monsters that have yet to spawn."""
        return self._savings(self._board.lots)

    def _savings(self, starts: Iterable[Spot]) -> _Savings:
        saved = _Savings(Counter(), Counter(), Counter())
        for start, crowd in Counter(starts).items():
            for faces, move in self._moves(start):
                danger = self._danger_after(move.stop, move.end)
                for behind, spot in pairwise((start, *move.path)):
                    walled = self._danger_after(Stop.WALL, behind)
                    saved.walls[road_between(behind, spot)] += crowd * faces * (danger - walled)
                    saved.traps[spot] += faces * (danger - self._danger_after(Stop.TRAP, spot))
                    if spot == move.end or not self._terrain.exact_picnics:
                        saved.picnics[spot] += crowd * faces * (danger - _CONTENT)
        return saved


def _uselessness(card: Card) -> int:
    """Above 0 for a card that is worth swapping. Animals earn their place by going sideways, onto picnics."""
    if card.direction is Direction.IN:
        return 4
    if card.direction is Direction.OUT:
        return 3 if card.number == 1 else 2
    return int(card.number == 1 and card.colour is not Colour.PINK)
