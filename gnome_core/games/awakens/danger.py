"""Estimates the danger from the monsters' next move, and how much each card would remove.

Danger is roughly a monster's chance of ever reaching Gnomoha, in thousandths. Sums run over every outcome of
the arrow die and the step die, so they are `outcomes` times the mean.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from gnome_core.games.awakens.board import Board, Direction, Road, Spot
from gnome_core.games.awakens.commands import Chase, LayPicnic, Play, RaiseWall, SetTrap
from gnome_core.games.awakens.dice import STEP_DIE
from gnome_core.games.awakens.movement import Obstacles, Stop, track
from gnome_core.games.awakens.options import Options

BREACH = 1000
CONTENT = -5
"""A content monster is a little better than no danger, because it scores."""
TRAPPED = 3
"""A trapped monster's danger is divided by this."""
_CERTAIN = 1000
"""Chances are in thousandths too."""
_LATER_DISCOUNT = 2
"""Danger in a later round is divided by this."""

FutureDanger = Callable[[Spot], int]
"""Gives the future danger of a monster that is still on the board, from the spot where it stopped."""


class _Savings(NamedTuple):
    """The danger that each kind of piece would remove at each place, by cutting moves short."""

    walls: dict[Road, int]
    traps: dict[Spot, int]
    picnics: dict[Spot, int]


class DangerModel:
    """The danger on one board, which is worked out on demand and cached."""

    def __init__(
        self,
        board: Board,
        options: Options,
        rounds_left: int,
        future_danger: FutureDanger,
        breach: int = BREACH,
    ) -> None:
        self.outcomes = len(options.arrow_die) * STEP_DIE
        self._board = board
        self._options = options
        self._obstacles = Obstacles(board, options.exact_picnics)
        self._arrows = _arrows(options.arrow_die)
        self._rounds_left = rounds_left
        self._future_danger = future_danger
        self._breach = breach
        self._dangers: dict[Spot, int] = {}

    def danger(self, spot: Spot) -> int:
        """Returns the danger of a monster that is about to move from the spot."""
        if spot not in self._dangers:
            self._dangers[spot] = sum(
                [faces * sum(self._by_steps(spot, direction)[1]) for direction, faces in self._arrows]
            )
        return self._dangers[spot]

    def total(self) -> int:
        """Returns the danger of all the free monsters.

        Unlike `danger`, it allows for an earlier monster springing a trap that would have stopped a later
        one.
        """
        board = self._board
        free = [monster.spot for monster in board.monsters if not monster.trapped]
        free.sort(key=lambda spot: (spot.spoke, -spot.ring))  # A17
        total = sum(map(self.danger, free))
        for trap in board.traps:
            catches = [(spot, self._catches(trap.spot, spot)) for spot in free if trap.holds is None]
            if len(catches := [each for each in catches if each[1]]) < 2:
                continue
            others = replace(board, traps=tuple(each for each in board.traps if each != trap))
            without, armed = (
                DangerModel(others, self._options, 0, self._future_danger, self._breach),
                _CERTAIN,
            )
            for spot, outcomes in catches:
                total += (_CERTAIN - armed) * (without.danger(spot) - self.danger(spot)) // _CERTAIN
                armed -= armed * outcomes // self.outcomes
        return total

    def gain(self, play: Play) -> int:
        """Returns the danger that playing the card removes."""
        match play:
            case RaiseWall():
                later = min(play.card.number - 1, self._rounds_left) * self._later.walls.get(play.road, 0)
                return self._now.walls.get(play.road, 0) + later // _LATER_DISCOUNT
            case SetTrap():
                later = min(1, self._rounds_left) * self._later.traps.get(play.spot, 0)
                return self._now.traps.get(play.spot, 0) + later // _LATER_DISCOUNT
            case LayPicnic():
                return self._now.picnics.get(play.spot, 0)
        return self._chase_gain(play)

    def _chase_gain(self, chase: Chase) -> int:
        monster = self._board.monster(chase.monster)
        assert monster
        assert chase.card.direction
        move = self._obstacles.walk(monster.spot, chase.card.direction, chase.steps)
        if move.stop is Stop.PICNIC:
            return self.danger(move.start) - self.outcomes * CONTENT
        if move.stop is Stop.TRAP:
            return self.danger(move.start) - self.outcomes * (self._future_danger(move.end) // TRAPPED)
        return self.danger(move.start) - self.danger(move.end)

    def _catches(self, trap: Spot, start: Spot) -> int:
        """Counts the outcomes of the dice that take a monster from `start` onto the trap."""
        if start.spoke != trap.spoke and start.ring != trap.ring:
            return 0
        outcomes = 0
        for direction, faces in self._arrows:
            move = self._obstacles.walk(start, direction, STEP_DIE)
            if move.stop is Stop.TRAP and move.end == trap:
                outcomes += faces * (STEP_DIE + 1 - len(move.path))
        return outcomes

    def _by_steps(self, start: Spot, direction: Direction) -> tuple[int, list[int]]:
        """Returns how many spots the longest move enters, and the danger after each face of the step die.

        This follows A18 for all the faces in one pass, which is faster than walking each.
        """
        obstacles, dangers = self._obstacles, []
        roads, path, _ = track(obstacles.rings, start, direction, STEP_DIE)
        for road, spot in zip(roads, path, strict=True):
            if road in obstacles.walls:
                break
            if spot in obstacles.armed:
                dangers.append(self._future_danger(spot) // TRAPPED)
                break
            if spot in obstacles.picnics:
                dangers.append(CONTENT)
                if not obstacles.exact_picnics:
                    break
            else:
                dangers.append(self._future_danger(spot) if spot.ring else self._breach)
        last = dangers[-1] if dangers else self._future_danger(start)
        return len(dangers), dangers + [last] * (STEP_DIE - len(dangers))

    @cached_property
    def _now(self) -> _Savings:
        return self._savings(monster.spot for monster in self._board.monsters if not monster.trapped)

    @cached_property
    def _later(self) -> _Savings:
        """These are the savings against monsters that have yet to spawn."""
        return self._savings(self._board.lots)

    def _savings(self, starts: Iterable[Spot]) -> _Savings:
        saved = _Savings(defaultdict(int), defaultdict(int), defaultdict(int))
        for start, crowd in Counter(starts).items():
            for direction, faces in self._arrows:
                roads, path, _ = track(self._obstacles.rings, start, direction, STEP_DIE)
                entered, dangers = self._by_steps(start, direction)
                behind = self._future_danger(start)
                for step in range(entered):
                    spot, moves, danger = path[step], STEP_DIE - step, sum(dangers[step:])
                    saved.walls[roads[step]] += crowd * faces * (danger - moves * behind)
                    behind = dangers[step]
                    if not spot.ring:
                        break
                    saved.traps[spot] += faces * (danger - moves * (self._future_danger(spot) // TRAPPED))
                    if self._obstacles.exact_picnics and step < entered - 1:
                        moves, danger = 1, dangers[step]
                    saved.picnics[spot] += crowd * faces * (danger - moves * CONTENT)
        return saved


def without_crowded_traps(board: Board, crowd: int) -> Board:
    """Removes each trap with `crowd` or more monsters further out on its spoke, since it holds only one."""
    free = [monster.spot for monster in board.monsters if not monster.trapped]
    traps = [
        trap
        for trap in board.traps
        if sum([spot.spoke == trap.spot.spoke and spot.ring > trap.spot.ring for spot in free]) < crowd
    ]
    return replace(board, traps=tuple(traps))


@lru_cache(maxsize=16)
def _arrows(arrow_die: tuple[Direction, ...]) -> tuple[tuple[Direction, int], ...]:
    """Pairs each direction with the number of faces that show it."""
    return tuple(Counter(arrow_die).items())
