"""Unit orders, and the exact orders that they stand for (W48).

Whether a unit order is legal never depends on a route, so checking one is cheap and only `expand` routes.
Each figure then does as much of the order as the rules let it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from heapq import nsmallest
from typing import assert_never

from msgspec.structs import replace

from gnome_core.games.wars import commands
from gnome_core.games.wars.commands import Advance, FigureOrder, Manoeuvre, Orders, UnitOrder
from gnome_core.games.wars.refusals import Code, enemy_unit, refused, standing_in
from gnome_core.games.wars.rules.fire import Aim, aim, endangered, why_not
from gnome_core.games.wars.rules.howitzer import crew
from gnome_core.games.wars.rules.leadership import leaderless, restrained
from gnome_core.games.wars.rules.orders import GUN_LIMITS, firing_from, gaps_after, limits_for
from gnome_core.games.wars.rules.paths import PathChecker
from gnome_core.games.wars.rules.routing import Router, legal_path_toward
from gnome_core.games.wars.state import Intent, Ordering, State
from gnome_core.games.wars.table import layout
from gnome_core.games.wars.table.armies import Role, Weapon
from gnome_core.games.wars.table.figures import Figure, nearest, nearest_first
from gnome_core.games.wars.table.geometry import (
    INCH,
    Length,
    Path,
    Point,
    closest,
    distance,
    middle,
    squared,
    touches,
    toward,
)
from gnome_core.games.wars.table.terrain import COVER, Barrier, BarrierKind, Gaps
from gnome_core.refusal import Refusal, malformed

COVER_SOUGHT = 12 * INCH
_MAX_BARRIERS = 6
_BEHIND = 20
_MAX_TRIED = 12

_MayFire = Advance | commands.TakeCover | commands.Withdraw
Goals = list[tuple[Figure, Point]]


def check_unit_order(state: State, phase: Ordering, order: UnitOrder) -> None:
    unit, target = state.units[phase.unit], fired_at(order)
    if target is not None:
        if phase.intent is Intent.CHARGE:
            raise Refusal(Code.MAY_NOT_FIRE, "W32", f"Unit {unit.id} may not fire in a charge.")
        enemy_unit(state, unit.side, target, "W43")
    if isinstance(order, commands.Fire):
        _check_volley(state, unit.id, order.target)
    elif not isinstance(order, commands.Hold):
        _check_manoeuvre(state, phase, order)


def fired_at(order: UnitOrder) -> int | None:
    if isinstance(order, _MayFire):
        return order.fire_at
    return order.target if isinstance(order, commands.Fire) else None


def _check_volley(state: State, unit: int, target: int) -> None:
    targets = state.standing(target)
    armed = [(each, weapon) for each in state.free(unit) if (weapon := state.weapon(each))]
    if not armed:
        raise Refusal(Code.MAY_NOT_FIRE, "W38", f"Unit {unit} has no free figure with something to fire.")
    if not any(_best_shot(state, each, targets, state.gaps) for each, _ in armed):
        shooter, weapon = min(
            armed, key=lambda pair: pair[0].gap(nearest(pair[0].at, targets)) - pair[1].reach
        )
        if aim(state, shooter, weapon, foe := nearest(shooter.at, targets)):
            raise refused(Code.BAD_TARGET, "W63", shooter, f"would catch a friend in a blast on {foe.name}")
        raise why_not(state, shooter, weapon, foe)


def _check_manoeuvre(state: State, phase: Ordering, order: Manoeuvre) -> None:
    unit, free = state.units[phase.unit], state.free(phase.unit)
    if phase.intent is Intent.HOLD or not free:
        raise Refusal(
            Code.MAY_NOT_MOVE, "W34" if free else "W14", f"Unit {unit.id} may not move on this card."
        )
    if isinstance(order, commands.Charge):
        enemy_unit(state, unit.side, order.target, "W32")
        if not unit.mounted:
            raise Refusal(Code.BAD_CHARGE, "W32", "Only riders charge. Gnomes on foot assault.")
        if phase.target != order.target:
            raise Refusal(
                Code.BAD_CHARGE, "W32", f"Unit {unit.id} has declared no charge on unit {order.target}."
            )
    elif phase.intent is Intent.CHARGE:
        raise Refusal(Code.BAD_CHARGE, "W32", f"Unit {unit.id} is charging unit {phase.target}.")
    elif isinstance(order, commands.Assault):
        enemy_unit(state, unit.side, order.target, "W16")
        if unit.bears and state.board.revision == 1:
            raise Refusal(
                Code.BAD_CHARGE, "W32", "Bears make contact only in a charge, which is declared first."
            )
        if leaderless(state, unit.id):
            raise restrained(state, free[0], "near the enemy")
    elif isinstance(order, Advance):
        destination(state, free, order)
    elif isinstance(order, commands.TakeCover) and not next(cover_spots(state, free), None):
        raise Refusal(Code.NO_COVER, "W48", f"Unit {unit.id} has no cover to take within 12in of its centre.")


def destination(state: State, free: Sequence[Figure], order: Advance) -> Point:
    """Returns the point that an advance heads for. Raises Refusal unless it names exactly one valid goal."""
    if sum(each is not None for each in (order.to, order.objective, order.toward)) != 1:
        raise malformed("An advance needs one of a point, an objective and a unit to go toward.")
    if order.toward is not None:
        return nearest(centre_of(free), standing_in(state, order.toward, "W48")).at
    if order.objective is not None:
        objectives = state.board.options.objectives
        if not 0 <= order.objective < len(objectives):
            message = (
                f"There is no objective {order.objective}: the table has {len(objectives)}, counted from 0."
            )
            raise Refusal(Code.NO_SUCH_PLACE, "W39", message)
        return objectives[order.objective].at
    assert order.to
    if not state.board.holds(order.to, 0):
        raise Refusal(Code.OFF_TABLE, "W5", f"{order.to} is off the table.")
    return order.to


def centre_of(figures: Sequence[Figure]) -> Point:
    return middle([each.at for each in figures])


def _threat(state: State, free: Sequence[Figure]) -> Point:
    enemies = state.enemies(free[0].side)
    return nearest(centre_of(free), enemies).at if enemies else centre_of(free)


def cover_spots(state: State, free: Sequence[Figure]) -> Iterator[Point]:
    """Yields places just behind the nearest barriers, as seen from the nearest enemy."""
    centre, threat, radius = centre_of(free), _threat(state, free), free[0].radius

    def away(barrier: Barrier) -> Length:
        return distance(centre, closest(centre, barrier.start, barrier.end))

    close = state.board.terrain.around(centre, COVER_SOUGHT)
    useful = [each for each in close if each.kind in COVER and each.kind is not BarrierKind.DOOR]
    for barrier in nsmallest(_MAX_BARRIERS, useful, key=away):
        a, b = barrier.start, barrier.end
        left = (b.x - a.x) * (threat.y - a.y) > (b.y - a.y) * (threat.x - a.x)
        normal = Point(b.y - a.y, a.x - b.x) if left else Point(a.y - b.y, b.x - a.x)
        for along in range(radius, distance(a, b), 2 * radius + _BEHIND):
            on = toward(a, b, along)
            spot = toward(on, Point(on.x + normal.x, on.y + normal.y), radius + _BEHIND)
            shields = distance(spot, centre) <= COVER_SOUGHT and touches(spot, threat, a, b)
            if shields and not state.board.terrain.breached(barrier, spot, threat, state.gaps):
                yield spot


def expand(
    state: State, phase: Ordering, order: UnitOrder, paths: Mapping[int, Path] | None = None
) -> Orders:
    """Returns the exact orders for a unit order. If that is legal, so is the result.

    `paths` is the result of `paths_for`, from a caller that has it already.
    """
    target, paths = fired_at(order), paths_for(state, phase, order) if paths is None else paths
    orders = tuple(FigureOrder(each.id, paths.get(each.id, ())) for each in state.free(phase.unit))
    if target is not None:
        orders = tuple(_with_targets(state, orders, state.standing(target)))
    active = tuple(each for each in orders if each.path or each.target is not None)
    return Orders(active, paths.get(~phase.unit, ()))


def movement_of(order: UnitOrder) -> UnitOrder:
    """Returns a key that is shared by orders that differ only in the unit that they fire at."""
    if isinstance(order, _MayFire):
        return order if order.fire_at is None else replace(order, fire_at=0)
    return commands.Hold() if isinstance(order, commands.Fire) else order


def paths_for(state: State, phase: Ordering, order: UnitOrder) -> dict[int, Path]:
    """Returns the path of each figure, and of the gun, by id. They depend only on `movement_of(order)`."""
    if isinstance(order, commands.Hold | commands.Fire):
        return {}
    bases, free, paths = state.bases(), state.free(phase.unit), {}
    gun = state.gun(phase.unit) if crew(state, phase.unit) else None
    if gun and isinstance(order, Advance | commands.Withdraw):
        goal = destination(state, free, order) if isinstance(order, Advance) else state.board.home(gun)
        if path := legal_path_toward(PathChecker(state, gun, GUN_LIMITS, bases.values()), goal):
            paths[gun.id], bases[gun.id] = path, replace(gun, at=path[-1])
        dx, dy = bases[gun.id].at.x - gun.at.x, bases[gun.id].at.y - gun.at.y
        goals = [(each, Point(each.at.x + dx, each.at.y + dy)) for each in free]
    else:
        goals = _goals(state, order, free)
    goals.sort(key=lambda pair: squared(pair[0].at, pair[1]))
    # First try letting figures take each other's places. If one then cannot leave its own, forbid it.
    moving = {each.id for each, _ in goals}
    lifted = {id: base for id, base in bases.items() if id not in moving}
    march = partial(_march, state, phase, order, goals, Router(state.board, state.gait(free[0])))
    return paths | (march(lifted) or march(bases))


def _march(
    state: State, phase: Ordering, order: Manoeuvre, goals: Goals, router: Router, bases: dict[int, Figure]
) -> dict[int, Path]:
    """Finds each figure's path in turn. Returns nothing if a figure that cannot move has lost its place."""
    paths, firing = {}, fired_at(order) is not None
    attacking = isinstance(order, commands.Assault | commands.Charge)
    for figure, goal in goals:
        limits = limits_for(state, phase, figure, firing)
        if not attacking or state.profile(figure).role is Role.MEDIC:
            limits = replace(limits, no_contact_rule="W48")
        checker = PathChecker(state, figure, limits, bases.values())
        paths[figure.id] = path = legal_path_toward(
            checker, goal, figure.radius + INCH if attacking else 0, router
        )
        if not path and any(figure.overlaps(each) for each in checker.others):
            return {}
        bases[figure.id] = replace(figure, at=path[-1]) if path else figure
    return paths


def _goals(state: State, order: Manoeuvre, free: list[Figure]) -> Goals:
    match order:
        case Advance():
            goal = destination(state, free, order)
            return _ranks(state, free, goal, goal)
        case commands.FormUp():
            return _ranks(state, free, centre_of(free), _threat(state, free))
        case commands.TakeCover():
            return _shared_out(free, list(cover_spots(state, free)))
        case commands.Withdraw():
            return [(each, state.board.home(each)) for each in free]
        case commands.Assault() | commands.Charge():
            return [(each, nearest(each.at, state.standing(order.target)).at) for each in free]
        case _:
            assert_never(order)


def _ranks(state: State, free: list[Figure], centre: Point, facing: Point) -> Goals:
    board, radius = state.board, free[0].radius
    rear, pitch = layout.rear_edge(centre_of(free), facing), 2 * radius + layout.SPACING
    ranks = 2 if len(free) <= 16 else 4
    spots = layout.block(centre, len(free), ranks, pitch, rear)
    xs, ys = [each.x for each in spots], [each.y for each in spots]
    dx = max(radius - min(xs), 0) + min(board.width - radius - max(xs), 0)
    dy = max(radius - min(ys), 0) + min(board.depth - radius - max(ys), 0)
    spots = [Point(each.x + dx, each.y + dy) for each in spots]
    # A place that a wall cuts off from the centre would send its figure round the building.
    spots = [centre if board.terrain.stops(state.gait(free[0]), centre, each) else each for each in spots]
    start = centre_of(free)
    return _shared_out(free, spots, Point(centre.x - start.x, centre.y - start.y))


def _shared_out(free: list[Figure], spots: list[Point], shift: Point | None = None) -> Goals:
    """Gives each figure the nearest spot left, as if it had already moved by `shift`.

    When the spots run out, the other figures head for the nearest taken one.
    """
    goals, left = [], list(spots)
    for figure in free:
        at = Point(figure.at.x + shift.x, figure.at.y + shift.y) if shift else figure.at
        spot = min(left or spots, key=partial(squared, at))
        if left:
            left.remove(spot)
        goals.append((figure, spot))
    return goals


def _with_targets(
    state: State, orders: tuple[FigureOrder, ...], targets: list[Figure]
) -> Iterator[FigureOrder]:
    """Gives each figure the least targeted enemy, before or after its move, whichever is the easier shot."""
    later, drawn = gaps_after(state, orders), Counter[int]()
    for order in orders:
        figure, shots = state.figures[order.figure], []
        for late in (False, True) if order.path else (False,):
            timed = replace(order, late=late)
            gaps = later if late else state.gaps
            if found := _best_shot(state, firing_from(figure, timed), targets, gaps, drawn):
                shots.append((found[0].face, late, replace(timed, target=found[1].id)))
        chosen = min(shots)[2] if shots else order
        if chosen.target is not None:
            drawn[chosen.target] += 1
        yield chosen


def _best_shot(
    state: State, shooter: Figure, targets: list[Figure], gaps: Gaps, drawn: Counter[int] | None = None
) -> tuple[Aim, Figure] | None:
    if not (weapon := state.weapon(shooter)):
        return None
    if not (exposed := [each for each in targets if not each.locked and shooter.near(each, weapon.reach)]):
        return None
    close = nearest_first(shooter.at, exposed)
    spread = sorted(close, key=lambda each: drawn.get(each.id, 0)) if drawn else close
    tried = spread if len(close) <= _MAX_TRIED else dict.fromkeys(spread[:_MAX_TRIED] + close[:_MAX_TRIED])
    for target in tried:
        if (shot := aim(state, shooter, weapon, target, gaps)) and not _is_reckless(
            state, shooter, weapon, target
        ):
            return shot, target
    return None


def _is_reckless(state: State, shooter: Figure, weapon: Weapon, target: Figure) -> bool:
    """Returns whether the weapon's blast would catch the shooter, or a friend where it now stands (W63)."""
    if not weapon.blast:
        return False
    too_near = 2 * (shooter.gap(target) + target.radius) <= weapon.blast
    return too_near or any(each.side == shooter.side for each in endangered(state, shooter, weapon, target))
