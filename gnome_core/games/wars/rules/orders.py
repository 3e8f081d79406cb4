"""Checks a unit's exact orders, and carries them out (W9, W10, W31, W32)."""

from collections.abc import Iterator

from msgspec.structs import replace

from gnome_core.games.wars import events
from gnome_core.games.wars.commands import FigureOrder, Orders
from gnome_core.games.wars.refusals import Code, find_figure, refused
from gnome_core.games.wars.rules.fire import aim, shoot, why_not
from gnome_core.games.wars.rules.howitzer import GUN_MOVE, served_gun
from gnome_core.games.wars.rules.leadership import held_back, unsupported
from gnome_core.games.wars.rules.melee import update_melees
from gnome_core.games.wars.rules.paths import MoveLimits, PathChecker, move_of, trampled
from gnome_core.games.wars.rules.recorder import BattleRecorder
from gnome_core.games.wars.state import Intent, Ordering, State
from gnome_core.games.wars.table.figures import STANDING, Figure, nearest
from gnome_core.games.wars.table.geometry import INCH, Point
from gnome_core.games.wars.table.terrain import Gaps, with_gaps
from gnome_core.refusal import Refusal

FIRING_COST = 6 * INCH
GUN_LIMITS = MoveLimits(GUN_MOVE, "W26")


def limits_for(state: State, phase: Ordering, figure: Figure, firing: bool) -> MoveLimits:
    profile = state.profile(figure)
    held, no_contact = held_back(state, figure), "W60" if unsupported(state, figure) else ""
    if not profile.rides:
        allowance = max(profile.move - FIRING_COST, 0) if firing else profile.move
        return MoveLimits(allowance, "W9", no_contact, held)
    if phase.intent is Intent.HOLD:
        return MoveLimits(0, "W34")
    if phase.target is None:
        return MoveLimits(
            profile.move, "W31", "W32" if firing or state.board.revision == 1 else no_contact, held
        )
    quarry = nearest(figure.at, state.standing(phase.target))
    return MoveLimits(profile.move + phase.bonus, "W32", no_contact, held, quarry)


def firing_from(figure: Figure, order: FigureOrder) -> Figure:
    """Returns the figure as it will be when it fires."""
    if not order.path:
        return figure
    return replace(figure, at=order.path[-1] if order.late else figure.at, moved=True)


def _new_gaps(state: State, orders: tuple[FigureOrder, ...]) -> tuple[Point, ...]:
    moving = (each for each in orders if each.path)
    gaps = (
        gap for each in moving for gap in trampled(state, state.figures[each.figure], each.path, state.gaps)
    )
    return tuple(dict.fromkeys(gaps))


def gaps_after(state: State, orders: tuple[FigureOrder, ...]) -> Gaps:
    """Returns all the gaps that there will be after the moves, which is when late shots are fired."""
    opened = _new_gaps(state, orders)
    return with_gaps(state.gaps, opened) if opened else state.gaps


def split_orders(state: State, unit: int, orders: Orders) -> tuple[tuple[FigureOrder, ...], list[Refusal]]:
    """Returns the orders whose figures can take one, and a refusal for each of the others."""
    valid: dict[int, FigureOrder] = {}
    faults = []
    for order in orders.figures:
        try:
            _check_able(find_figure(state, order.figure), unit, order, order.figure in valid)
            valid[order.figure] = order
        except Refusal as refusal:
            faults.append(refusal)
    return tuple(valid.values()), faults


def _check_able(figure: Figure, unit: int, order: FigureOrder, repeated: bool) -> None:
    if figure.unit != unit:
        raise refused(Code.WRONG_UNIT, "W7", figure, f"is in unit {figure.unit}, not unit {unit}")
    if repeated:
        raise refused(Code.ORDERED_TWICE, "W10", figure, "has two orders")
    if figure.status is not STANDING:
        raise refused(Code.NOT_STANDING, "W6", figure, f"is {figure.status}")
    if figure.locked and (order.path or order.target is not None):
        raise refused(Code.LOCKED, "W14", figure, "is locked in melee, and neither moves nor fires")


def faults_in(state: State, phase: Ordering, orders: Orders) -> Iterator[Refusal]:
    """Yields every refusal that the orders deserve, with at most one for each path and each shot."""
    valid, faults = split_orders(state, phase.unit, orders)
    yield from faults
    bases = state.bases()
    for id, path in [(each.figure, each.path) for each in valid] + [(~phase.unit, orders.gun_path)]:
        if path and id in bases:
            bases[id] = replace(bases[id], at=path[-1])
    for order in valid:
        if order.path and (refusal := _path_fault(state, phase, order, bases)):
            yield refusal
    later = gaps_after(state, valid)
    for order in valid:
        if refusal := _shot_fault(state, phase, order, later if order.late else state.gaps):
            yield refusal
    if orders.gun_path:
        try:
            gun = served_gun(state, phase.unit)
            if refusal := PathChecker(state, gun, GUN_LIMITS, bases.values()).fault(orders.gun_path):
                yield refusal
        except Refusal as unserved:
            yield unserved


def _path_fault(
    state: State, phase: Ordering, order: FigureOrder, bases: dict[int, Figure]
) -> Refusal | None:
    figure = state.figures[order.figure]
    if phase.intent is Intent.HOLD:
        return refused(Code.MAY_NOT_MOVE, "W34", figure, "may not move on this card")
    limits = limits_for(state, phase, figure, order.target is not None)
    return PathChecker(state, figure, limits, bases.values()).fault(order.path)


def _shot_fault(state: State, phase: Ordering, order: FigureOrder, gaps: Gaps) -> Refusal | None:
    figure = state.figures[order.figure]
    if order.target is None:
        return None
    if phase.intent is Intent.CHARGE:
        return refused(Code.MAY_NOT_FIRE, "W32", figure, "may not fire in a charge")
    if not (weapon := state.weapon(figure)):
        return refused(Code.MAY_NOT_FIRE, "W38", figure, "has nothing to fire")
    try:
        shot = state, firing_from(figure, order), weapon, find_figure(state, order.target), gaps
    except Refusal as unknown:
        return unknown
    return None if aim(*shot) else why_not(*shot)


def carry_out(recorder: BattleRecorder, unit: int, orders: Orders) -> None:
    """Resolves the early shots, then all the moves, and then the late shots (W10)."""
    state = recorder.state
    if not (orders.gun_path or any(each.path or each.target is not None for each in orders.figures)):
        recorder.record(events.UnitHeld(unit))
    _volley(recorder, orders, late=False)
    if orders.gun_path:
        recorder.record(events.GunMoved(unit, served_gun(state, unit).at, orders.gun_path))
    # A blast of their own side's may have killed some of those who were to move (W63).
    alive = recorder.state.figures
    if moving := tuple(
        each for each in orders.figures if each.path and alive[each.figure].status is STANDING
    ):
        moves = tuple(move_of(state, state.figures[each.figure], each.path, state.gaps) for each in moving)
        recorder.record(events.UnitMoved(unit, moves))
        if gaps := _new_gaps(state, moving):
            recorder.record(events.GapsOpened(gaps))
        update_melees(recorder, [move.figure for move in moves])
    _volley(recorder, orders, late=True)


def _volley(recorder: BattleRecorder, orders: Orders, late: bool) -> None:
    shots = [(each, each.target) for each in orders.figures if each.target is not None and each.late == late]
    for order, target in shots:
        shoot(recorder, firing_from(recorder.state.figures[order.figure], order), target)
    if shots:
        update_melees(recorder)
