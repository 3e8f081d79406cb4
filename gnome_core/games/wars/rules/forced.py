"""Forced moves, which the game makes for a unit: rout, rage and honey (W8, W35, W36, W41)."""

from collections.abc import Callable
from functools import partial
from math import isqrt

from msgspec.structs import replace

from gnome_core.games.wars import events
from gnome_core.games.wars.events import Drive, Move
from gnome_core.games.wars.rules.melee import loser_of, strike, update_melees
from gnome_core.games.wars.rules.paths import MoveLimits, PathChecker, move_of, trampled
from gnome_core.games.wars.rules.recorder import BattleRecorder
from gnome_core.games.wars.state import State, Urge
from gnome_core.games.wars.table.figures import Figure, nearest
from gnome_core.games.wars.table.geometry import INCH, Length, Path, Point, clearance, squared, toward, within
from gnome_core.games.wars.table.terrain import with_gaps

QUARTER = INCH // 4
RAGE_MOVE = 18 * INCH
HONEY_MOVE = 12 * INCH


class _March:
    """Moves a unit's figures one at a time. Their moves make one event, unless a brawl interrupts them."""

    def __init__(self, recorder: BattleRecorder, unit: int, cause: Drive) -> None:
        self._recorder, self._unit, self._cause = recorder, unit, cause
        self._unrecorded: list[Move] = []
        self._gaps: list[Point] = []
        self._bases = recorder.state.bases()
        self.movers: list[int] = []
        self.brawled = False

    def run(self, goal_of: Callable[[Figure], Point], limits_of: Callable[[Figure], MoveLimits]) -> None:
        goals = [(each, goal_of(each)) for each in self._recorder.state.standing(self._unit)]
        for figure, goal in sorted(goals, key=lambda pair: squared(pair[0].at, pair[1])):
            self._step(figure, goal, limits_of(figure))
        self._record_moves()

    def _step(self, figure: Figure, goal: Point, limits: MoveLimits) -> None:
        state = self._recorder.state
        gaps = with_gaps(state.gaps, self._gaps) if self._gaps else state.gaps
        checker = PathChecker(state, figure, limits, self._bases.values(), gaps)
        max_length = min(limits.allowance, isqrt(squared(figure.at, goal))) // QUARTER * QUARTER
        friend = None
        if self._cause is Drive.HONEY:
            max_length, friend = _first_friend(checker, goal, max_length)
        length, path = _longest(checker, goal, max_length)
        if path:
            self._unrecorded.append(move_of(state, figure, path, gaps))
            self._gaps += dict.fromkeys(trampled(state, figure, path, gaps))
            self._bases[figure.id] = replace(figure, at=path[-1])
            self.movers.append(figure.id)
        if (
            friend
            and length == max_length
            and not state.board.terrain.walled(self._bases[figure.id].at, friend.at)
        ):
            self._brawl(figure, friend)

    def _brawl(self, bear: Figure, friend: Figure) -> None:
        self._record_moves()
        recorder, label = self._recorder, f"unit/{self._unit}/brawl"
        ours, theirs = (
            strike(recorder, label, recorder.state, each.id, bear.side) for each in (bear, friend)
        )
        loser = loser_of(ours, [theirs])
        recorder.record(events.Brawled(ours, theirs, loser))
        if loser is not None:
            recorder.wound(label, loser)
        self._bases, self.brawled = recorder.state.bases(), True

    def _record_moves(self) -> None:
        if self._unrecorded:
            self._recorder.record(events.UnitDriven(self._unit, self._cause, tuple(self._unrecorded)))
        if self._gaps:
            self._recorder.record(events.GapsOpened(tuple(self._gaps)))
        self._unrecorded, self._gaps = [], []


def _longest(checker: PathChecker, goal: Point, max_length: Length) -> tuple[Length, Path]:
    """Returns the longest legal move straight at the goal, in whole quarter inches (W41)."""
    for length in range(max_length, 0, -QUARTER):
        if checker.allows(path := (toward(checker.base.at, goal, length),)):
            return length, path
    return 0, ()


def _first_friend(checker: PathChecker, goal: Point, max_length: Length) -> tuple[Length, Figure | None]:
    """Returns how far the bear can go before it would overlap a friend of another unit, and that friend."""
    bear, farthest = checker.base, toward(checker.base.at, goal, max_length)
    friends = [
        each
        for each in checker.others
        if each.side == bear.side and each.unit != bear.unit and each.id >= 0
        if clearance(each.at, bear.at, farthest, bear.radius + each.radius + QUARTER) < 0
    ]
    for length in range(0, max_length, QUARTER):
        end = toward(bear.at, goal, length + QUARTER)
        if met := [
            each for each in friends if clearance(each.at, bear.at, end, bear.radius + each.radius) < 0
        ]:
            return length, nearest(bear.at, met)
    return max_length, None


def rout(recorder: BattleRecorder, unit: int) -> None:
    state, home = recorder.state, recorder.state.board.home
    _March(recorder, unit, Drive.ROUT).run(
        home, lambda each: MoveLimits(state.profile(each).move, "W8", "W8")
    )
    if fled := tuple(each.id for each in recorder.state.standing(unit) if within(each.at, home(each), INCH)):
        recorder.record(events.FiguresFled(fled))
    update_melees(recorder)


def rage(recorder: BattleRecorder, unit: int) -> None:
    quarry, march = recorder.state.units[unit].quarry, _March(recorder, unit, Drive.RAGE)
    assert quarry is not None
    if hunted := recorder.state.standing(quarry):
        march.run(lambda each: nearest(each.at, hunted).at, lambda _: MoveLimits(RAGE_MOVE, "W35"))
    if not march.movers:
        recorder.record(events.BearsCalmed(unit, Urge.RAGE))
    update_melees(recorder, march.movers)


def seek_honey(recorder: BattleRecorder, unit: int) -> None:
    march, pots = _March(recorder, unit, Drive.HONEY), recorder.state.honey
    march.run(partial(_nearest_honey, recorder.state), lambda _: MoveLimits(HONEY_MOVE, "W36"))
    for bear in recorder.state.standing(unit):
        if recorder.state.honey and within(
            bear.at, pot := _nearest_honey(recorder.state, bear), bear.radius + INCH
        ):
            recorder.record(events.HoneyEaten(bear.id, pot))
    if recorder.state.honey != pots or not (march.movers or march.brawled):
        recorder.record(events.BearsCalmed(unit, Urge.HONEY))
    update_melees(recorder, march.movers)


def _nearest_honey(state: State, bear: Figure) -> Point:
    return min(state.honey, key=partial(squared, bear.at))
