"""The danger that the monsters' next move brings, and what each card would do about it.

Danger is a monster's chance of ever reaching Gnomoha, roughly, in thousandths. Sums run over every throw of
the arrow die and the step die, so they are `throws` times the mean.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from gnome_core.games.awakens.board import Board, Direction, Road, Spot
from gnome_core.games.awakens.commands import Chase, LayPicnic, Play, RaiseWall, SetTrap
from gnome_core.games.awakens.dice import STEP_DIE
from gnome_core.games.awakens.movement import Stop, Terrain, track
from gnome_core.games.awakens.options import Options

BREACH = 1000
CONTENT = -5
"""A little better than no danger, because it scores."""
TRAPPED = 3
"""A trapped monster is so many times less dangerous."""
_CERTAIN = 1000
"""Chances are in thousandths too."""
_PATIENCE = 2
"""Danger in this round counts so many times more than danger in a later one."""

Lurking = Callable[[Spot], int]
"""The danger of a monster that has moved and is still about, by the spot where it stopped."""


class _Savings(NamedTuple):
    """For each piece and place, the danger saved on all the moves that the piece would cut short."""

    walls: dict[Road, int]
    traps: dict[Spot, int]
    picnics: dict[Spot, int]


class Forecast:
    def __init__(
        self, board: Board, options: Options, rounds_left: int, lurking: Lurking, breach: int = BREACH
    ) -> None:
        self.throws = len(options.arrow_die) * STEP_DIE
        self._board = board
        self._options = options
        self._terrain = Terrain(board, options.exact_picnics)
        self._arrows = _arrows(options.arrow_die)
        self._rounds_left = rounds_left
        self._lurking = lurking
        self._breach = breach
        self._dangers: dict[Spot, int] = {}

    def danger(self, spot: Spot) -> int:
        """Of a monster that is about to move from the spot."""
        if spot not in self._dangers:
            self._dangers[spot] = sum(
                [faces * sum(self._by_steps(spot, direction)[1]) for direction, faces in self._arrows]
            )
        return self._dangers[spot]

    def total(self) -> int:
        """Of all the free monsters. Unlike `danger`, it allows for a trap that an earlier one springs."""
        board = self._board
        free = [monster.spot for monster in board.monsters if not monster.trapped]
        free.sort(key=lambda spot: (spot.spoke, -spot.ring))  # A17
        total = sum(map(self.danger, free))
        for trap in board.traps:
            catches = [(spot, self._catches(trap.spot, spot)) for spot in free if trap.holds is None]
            if len(catches := [each for each in catches if each[1]]) < 2:
                continue
            others = replace(board, traps=tuple(each for each in board.traps if each != trap))
            without, armed = Forecast(others, self._options, 0, self._lurking, self._breach), _CERTAIN
            for spot, throws in catches:
                total += (_CERTAIN - armed) * (without.danger(spot) - self.danger(spot)) // _CERTAIN
                armed -= armed * throws // self.throws
        return total

    def gain(self, play: Play) -> int:
        """The danger that the card takes away."""
        match play:
            case RaiseWall():
                later = min(play.card.number - 1, self._rounds_left) * self._later.walls.get(play.road, 0)
                return self._now.walls.get(play.road, 0) + later // _PATIENCE
            case SetTrap():
                later = min(1, self._rounds_left) * self._later.traps.get(play.spot, 0)
                return self._now.traps.get(play.spot, 0) + later // _PATIENCE
            case LayPicnic():
                return self._now.picnics.get(play.spot, 0)
        return self._chase_gain(play)

    def _chase_gain(self, chase: Chase) -> int:
        monster = self._board.monster(chase.monster)
        assert monster
        assert chase.card.direction
        move = self._terrain.walk(monster.spot, chase.card.direction, chase.steps)
        if move.stop is Stop.PICNIC:
            return self.danger(move.start) - self.throws * CONTENT
        if move.stop is Stop.TRAP:
            return self.danger(move.start) - self.throws * (self._lurking(move.end) // TRAPPED)
        return self.danger(move.start) - self.danger(move.end)

    def _catches(self, trap: Spot, start: Spot) -> int:
        """The number of throws that take a monster onto the trap."""
        if start.spoke != trap.spoke and start.ring != trap.ring:
            return 0
        throws = 0
        for direction, faces in self._arrows:
            move = self._terrain.walk(start, direction, STEP_DIE)
            if move.stop is Stop.TRAP and move.end == trap:
                throws += faces * (STEP_DIE + 1 - len(move.path))
        return throws

    def _by_steps(self, start: Spot, direction: Direction) -> tuple[int, list[int]]:
        """A18 for all the step die's faces in one pass: the most spots entered, and the danger after each."""
        terrain, dangers = self._terrain, []
        roads, path, _ = track(terrain.rings, start, direction, STEP_DIE)
        for road, spot in zip(roads, path, strict=True):
            if road in terrain.walls:
                break
            if spot in terrain.armed:
                dangers.append(self._lurking(spot) // TRAPPED)
                break
            if spot in terrain.picnics:
                dangers.append(CONTENT)
                if not terrain.exact_picnics:
                    break
            else:
                dangers.append(self._lurking(spot) if spot.ring else self._breach)
        last = dangers[-1] if dangers else self._lurking(start)
        return len(dangers), dangers + [last] * (STEP_DIE - len(dangers))

    @cached_property
    def _now(self) -> _Savings:
        return self._savings(monster.spot for monster in self._board.monsters if not monster.trapped)

    @cached_property
    def _later(self) -> _Savings:
        """Against the monsters that have yet to spawn."""
        return self._savings(self._board.lots)

    def _savings(self, starts: Iterable[Spot]) -> _Savings:
        saved = _Savings(defaultdict(int), defaultdict(int), defaultdict(int))
        for start, crowd in Counter(starts).items():
            for direction, faces in self._arrows:
                roads, path, _ = track(self._terrain.rings, start, direction, STEP_DIE)
                entered, dangers = self._by_steps(start, direction)
                behind = self._lurking(start)
                for step in range(entered):
                    spot, moves, danger = path[step], STEP_DIE - step, sum(dangers[step:])
                    saved.walls[roads[step]] += crowd * faces * (danger - moves * behind)
                    behind = dangers[step]
                    if not spot.ring:
                        break
                    saved.traps[spot] += faces * (danger - moves * (self._lurking(spot) // TRAPPED))
                    if self._terrain.exact_picnics and step < entered - 1:
                        moves, danger = 1, dangers[step]
                    saved.picnics[spot] += crowd * faces * (danger - moves * CONTENT)
        return saved


def without_crowded_traps(board: Board, crowd: int) -> Board:
    """A trap holds one monster, so this leaves out each that has a crowd further out on its spoke."""
    free = [monster.spot for monster in board.monsters if not monster.trapped]
    traps = [
        trap
        for trap in board.traps
        if sum([spot.spoke == trap.spot.spoke and spot.ring > trap.spot.ring for spot in free]) < crowd
    ]
    return replace(board, traps=tuple(traps))


@lru_cache(maxsize=16)
def _arrows(arrow_die: tuple[Direction, ...]) -> tuple[tuple[Direction, int], ...]:
    """Each direction, with the number of faces that show it."""
    return tuple(Counter(arrow_die).items())
