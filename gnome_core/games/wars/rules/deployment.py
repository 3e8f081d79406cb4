"""The roll-off, and the placing of units that are in reserve (W53)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from gnome_core.games.wars import events
from gnome_core.games.wars.commands import Deploy, Place, Placing
from gnome_core.games.wars.options import Zone
from gnome_core.games.wars.refusals import Code, check_unit, refused
from gnome_core.games.wars.rules.recorder import BattleRecorder, total
from gnome_core.games.wars.state import SIDES, Deploying, State, opponent
from gnome_core.games.wars.table import layout
from gnome_core.games.wars.table.armies import BEAR_RADIUS, GUN_RADIUS
from gnome_core.games.wars.table.board import CONTACT
from gnome_core.games.wars.table.figures import STANDING, Figure
from gnome_core.games.wars.table.geometry import Length, Point
from gnome_core.refusal import Refusal, bad_option
from gnome_core.text.phrases import counted, quoted

_CELL = CONTACT + 2 * BEAR_RADIUS
"""Bases that are not in neighbouring cells of this size can be neither overlapping nor in contact."""
_TENTHS = (5, 3, 7, 1, 9)
"""The menu's places are this far along the front of a zone, and along its back."""


class Room:
    """What is left of one side's zone, as bases are put into it."""

    def __init__(self, state: State, side: int) -> None:
        self._state, self._side = state, side
        self._cells: dict[tuple[int, int], list[Figure]] = defaultdict(list)
        self._grids: dict[Length, Iterator[Point]] = {}
        for base in state.bases().values():
            self.take(base)

    def take(self, base: Figure) -> None:
        self._cells[base.at.x // _CELL, base.at.y // _CELL].append(base)

    def fault(self, base: Figure) -> Refusal | None:
        board, at, radius, zone = self._state.board, base.at, base.radius, _zone(self._state, self._side)
        low, high = zone.south_west, zone.north_east
        if not (low.x + radius <= at.x <= high.x - radius and low.y + radius <= at.y <= high.y - radius):
            problem = f"at {at} would not be wholly in its zone, which is from {low} to {high}"
            return refused(Code.OUTSIDE_ZONE, "W53", base, problem)
        x, y = at.x // _CELL, at.y // _CELL
        for cell in product((x, x - 1, x + 1), (y, y - 1, y + 1)):
            for other in self._cells.get(cell, ()):
                if base.overlaps(other):
                    return refused(Code.OVERLAP, "W5", base, f"at {at} would overlap {other.name}")
                if other.side != base.side and min(base.id, other.id) >= 0 and board.in_contact(base, other):
                    return refused(
                        Code.CONTACT, "W53", base, f"at {at} would be in contact with {other.name}"
                    )
        if under := next(board.terrain.touched(at, at), None):
            return refused(Code.BLOCKED, "W5", base, f"at {at} would stand on a {under.kind.noun}")
        if board.terrain.flooded(at, at):
            return refused(Code.BLOCKED, "W56", base, f"at {at} would stand in a pond")
        return None

    def find_place(self, unit: int) -> Place | None:
        """Takes the first of the menu's places that is free, or else any free points from the front back."""
        for command in menu(self._state, unit):
            place = in_ranks(self._state, unit, command)
            if not any(map(self.fault, bases := _bases(self._state, unit, place))):
                for base in bases:
                    self.take(base)
                return place
        points = []
        for base in _bases(self._state, unit, in_ranks(self._state, unit, Deploy(Point(0, 0)))):
            # A point that was passed over never becomes free, so each search goes on from the last.
            grid = self._grids.setdefault(base.radius, self._grid(base.radius))
            if not (at := next((at for at in grid if not self.fault(replace(base, at=at))), None)):
                return None
            self.take(replace(base, at=at))
            points.append(at)
        return Place(tuple(points[1:]), points[0]) if self._state.units[unit].gun else Place(tuple(points))

    def _grid(self, radius: Length) -> Iterator[Point]:
        zone, rear = _zone(self._state, self._side), self._state.board.options.edges[self._side]
        wide, deep, point = layout.frame(zone, rear)
        for back in range(radius, deep - radius + 1, 2 * radius):
            yield from (point(right, back) for right in range(radius, wide - radius + 1, 2 * radius))


def _zone(state: State, side: int) -> Zone:
    assert state.board.options.zones, "options with a unit in reserve have zones"
    return state.board.options.zones[side]


def _bases(state: State, unit: int, place: Place) -> list[Figure]:
    """Returns the unit's gun and figures as they would stand, for as many as there are points."""
    owner = state.units[unit]
    gun = [Figure(~unit, unit, owner.side, "gun", GUN_RADIUS, place.gun, STANDING)] if place.gun else []
    points = zip(owner.figures, place.positions, strict=False)
    return gun + [replace(state.figures[id], at=at, status=STANDING) for id, at in points]


def in_ranks(state: State, unit: int, command: Deploy) -> Place:
    """The command must have a point."""
    owner, at = state.units[unit], command.at
    assert at
    count, rear = len(owner.figures), state.board.options.edges[owner.side]
    if owner.gun:
        return Place(tuple(layout.crew(at, count, rear)), at)
    pitch = 2 * state.figures[owner.figures[0]].radius + layout.SPACING
    return Place(tuple(layout.block(at, count, command.ranks, pitch, rear)))


def menu(state: State, unit: int) -> list[Deploy]:
    """Lists places along the front and the back of the unit's zone, some of which may not be free."""
    owner = state.units[unit]
    zone, ranks = _zone(state, owner.side), 2 if len(owner.figures) <= 16 else 4
    wide, deep, point = layout.frame(zone, state.board.options.edges[owner.side])
    shape = _bases(state, unit, in_ranks(state, unit, Deploy(Point(0, 0), ranks)))
    spots = (point(wide * tenths // 10, back) for back in (0, deep) for tenths in _TENTHS)
    return list(dict.fromkeys(Deploy(_moved_into(zone, shape, at), ranks) for at in spots))


def _moved_into(zone: Zone, shape: Sequence[Figure], at: Point) -> Point:
    """Returns the point nearest to `at` around which bases that stand round 0,0 would be in the zone."""
    west = zone.south_west.x - min(each.at.x - each.radius for each in shape)
    east = zone.north_east.x - max(each.at.x + each.radius for each in shape)
    south = zone.south_west.y - min(each.at.y - each.radius for each in shape)
    north = zone.north_east.y - max(each.at.y + each.radius for each in shape)
    return Point(min(max(at.x, west), east), min(max(at.y, south), north))


def check_room(state: State) -> None:
    """Refuses a scenario in which a side that always plays the default would have a unit left out."""
    for side in SIDES:
        if waiting := [each for each in state.units if each.reserve and each.side == side]:
            room = Room(state, side)
            for unit in waiting:
                if not room.find_place(unit.id):
                    problem = (
                        f"it has no room left for {quoted(unit.name)} if every unit takes its default place."
                    )
                    raise bad_option(f"zones[{side}]", problem, "W53")


def check_in_reserve(state: State, unit: int) -> None:
    check_unit(state, unit)
    if not state.units[unit].reserve:
        raise Refusal(Code.WRONG_UNIT, "W53", f"Unit {unit} is not in reserve.")


def exact(state: State, unit: int, command: Placing) -> Place | None:
    """Returns where the command would put each figure, or None if the game can find no place for them."""
    if isinstance(command, Place):
        return replace(command, unit=None)
    return (
        in_ranks(state, unit, command) if command.at else Room(state, state.units[unit].side).find_place(unit)
    )


def faults_in_placing(state: State, unit: int, command: Placing) -> Iterator[Refusal]:
    """Yields at most one refusal for each base. Leaving the place to the game is always legal."""
    if isinstance(command, Deploy) and not command.at:
        return
    owner, place = state.units[unit], exact(state, unit, command)
    assert place
    if len(place.positions) != len(owner.figures):
        needs = f"needs {counted(len(owner.figures), 'point')} for its figures"
        yield Refusal(Code.BAD_PLACEMENT, "W53", f"Unit {unit} {needs}, not {len(place.positions)}.")
    if bool(place.gun) != bool(owner.gun):
        problem = "needs a point for its gun" if owner.gun else "has no gun"
        yield Refusal(Code.BAD_PLACEMENT, "W53", f"Unit {unit} {problem}.")
    room = Room(state, owner.side)
    for base in _bases(state, unit, place):
        if refusal := room.fault(base):
            yield refusal
        room.take(base)


def roll_off(recorder: BattleRecorder) -> int:
    """Returns the side that places first."""
    while True:
        rolls = tuple(recorder.roll("roll-off", "roll_off") for _ in SIDES)
        first = None if rolls[0] == rolls[1] else min(SIDES, key=lambda side: total(rolls[side]))
        recorder.record(events.RolledOff(rolls, first))
        if first is not None:
            return first


def deploy(recorder: BattleRecorder, unit: int, command: Placing) -> None:
    place = exact(recorder.state, unit, command)
    recorder.record(
        events.UnitDeployed(unit, place.positions, place.gun) if place else events.UnitLeftOut(unit)
    )


def next_to_place(state: State, side: int) -> Deploying | None:
    """It is this side's turn, unless it has nothing left in reserve. The result is None if neither has."""
    waiting = (
        unit for each in (side, opponent(side)) for unit in state.units if unit.reserve and unit.side == each
    )
    return next((Deploying(unit.id) for unit in waiting), None)
