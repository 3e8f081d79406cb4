"""Measures a whole or partial command and gives its odds, so that a frontend needs no geometry."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from gnome_core.games.wars import commands
from gnome_core.games.wars.choices import prompt
from gnome_core.games.wars.commands import FigureOrder, Order, Orders, Placing, WarsCommand
from gnome_core.games.wars.events import Temper
from gnome_core.games.wars.preview.types import (
    BoutPreview,
    FigurePreview,
    GunPreview,
    Objection,
    Odds,
    Preview,
    TargetPreview,
)
from gnome_core.games.wars.refusals import Code, find_figure, standing_in
from gnome_core.games.wars.rules import odds
from gnome_core.games.wars.rules.blast import under_blast
from gnome_core.games.wars.rules.deployment import check_in_reserve, exact, faults_in_placing
from gnome_core.games.wars.rules.fire import aim, why_not
from gnome_core.games.wars.rules.howitzer import GUN_MOVE, aim_canister, aim_shell, crew
from gnome_core.games.wars.rules.legality import check_declaration, check_order
from gnome_core.games.wars.rules.medic import TREATMENT, way_to
from gnome_core.games.wars.rules.melee import check_pairing, contacts_of, is_bout, melee_dice
from gnome_core.games.wars.rules.orders import (
    faults_in,
    firing_from,
    gaps_after,
    limits_for,
    split_orders,
)
from gnome_core.games.wars.rules.paths import measure
from gnome_core.games.wars.rules.tactics import expand
from gnome_core.games.wars.state import Declaring, Deploying, Intent, Ordering, Pairing, State, Treating
from gnome_core.games.wars.table.armies import revival
from gnome_core.games.wars.table.figures import Figure, nearest_first
from gnome_core.games.wars.table.geometry import INCH, Length, Path, rounded
from gnome_core.games.wars.table.terrain import Gaps
from gnome_core.games.wars.view import View, state_of
from gnome_core.refusal import Refusal
from gnome_core.values import Viewer

_MAX_TARGETS, _MAX_TARGETS_IN_ALL = 50, 1000


def preview(view: View, seat: Viewer, command: WarsCommand) -> Preview:
    state = state_of(view)
    question = prompt(state)
    try:
        found = _preview(state, command)
    except Refusal as refusal:
        return Preview(False, (_objection(refusal),))
    return replace(found, on_turn=found.on_turn and question is not None and question.seat == seat)


def _preview(state: State, command: WarsCommand) -> Preview:
    phase = state.phase
    if isinstance(command, Placing):
        return _placing(state, command)
    if isinstance(command, commands.UnitCommand):
        unit = _unit_of(state, command)
        standing_in(state, unit, "W7")
        if isinstance(command, commands.Declare):
            return _declaration(state, unit, command)
        ordering = (
            phase
            if isinstance(phase, Ordering) and phase.unit == unit
            else _assumed_phase(state, unit, command)
        )
        return replace(_order(state, ordering, command), on_turn=ordering is phase, unit=unit)
    if isinstance(command, commands.Pair) and isinstance(phase, Pairing):
        return _pairing(state, phase, command)
    if isinstance(command, commands.Treat) and isinstance(phase, Treating):
        return _treatment(state, phase, command)
    if isinstance(command, commands.EndRounds) and isinstance(phase, Treating):
        return Preview(True)
    if isinstance(command, commands.Pair):
        raise Refusal(Code.WRONG_PHASE, "W19", "No melee is waiting to be paired.")
    raise Refusal(Code.WRONG_PHASE, "W24", "No medic is on his rounds.")


def _placing(state: State, command: Placing) -> Preview:
    named = state.phase.unit if isinstance(state.phase, Deploying) else None
    if (unit := named if command.unit is None else command.unit) is None:
        raise Refusal(Code.WRONG_PHASE, "W53", "No unit is waiting to be deployed.")
    check_in_reserve(state, unit)
    refusals = tuple(map(_objection, faults_in_placing(state, unit, command)))
    place = exact(state, unit, command)
    on_turn = state.units[unit].seat == state.asked()
    return Preview(on_turn, refusals, unit, placement=place and replace(place, unit=command.unit))


def _unit_of(state: State, command: commands.UnitCommand) -> int:
    if command.unit is not None:
        return command.unit
    if isinstance(command, Orders) and command.figures:
        return find_figure(state, command.figures[0].figure).unit
    if isinstance(state.phase, Ordering | Declaring):
        return state.phase.unit
    raise Refusal(Code.WRONG_UNIT, "W7", "No unit is waiting for orders, so name the one to preview.")


def _assumed_phase(state: State, unit: int, order: Order) -> Ordering:
    """Returns the phase in which to measure the orders of a unit whose card it is not."""
    if state.units[unit].mounted and isinstance(order, commands.Charge):
        return Ordering(unit, Intent.CHARGE, INCH, order.target)
    engaged = state.units[unit].mounted and any(each.locked for each in state.standing(unit))
    return Ordering(unit, Intent.HOLD if engaged else Intent.MOVE)


def _order(state: State, phase: Ordering, order: Order) -> Preview:
    if isinstance(order, Orders):
        return _exact(state, phase, order)
    if refusals := _objections(check_order, state, phase, order):
        valid = phase if phase is state.phase else replace(phase, target=None)
        return replace(_exact(state, valid, Orders()), refusals=refusals, orders=None)
    serving = tuple(each.id for each in crew(state, phase.unit))
    if isinstance(order, commands.Canister):
        shot, targets = aim_canister(state, phase.unit, order)
        hits = {f"hits {count}": chance for count, chance in enumerate(odds.canister(order.crew, shot.face))}
        gun = GunPreview(serving, 0, 0, shot.range, shot.cover, shot.face, tuple(each.id for each in targets))
        return Preview(True, gun=gun, odds=_odds({"explosion": odds.explosion(order.crew)} | hits))
    if isinstance(order, commands.Shell):
        gap, under = aim_shell(state, phase.unit, order.at), under_blast(state, order.at)
        gun = GunPreview(serving, 0, 0, gap, threatened=tuple(each.id for each in under))
        return Preview(True, gun=gun, odds=_odds(odds.shell(gap)))
    return _exact(state, phase, expand(state, phase, order))


def _exact(state: State, phase: Ordering, orders: Orders) -> Preview:
    valid, _ = split_orders(state, phase.unit, orders)
    given, later = {each.figure: each for each in valid}, gaps_after(state, valid)
    standing, figures = state.standing(phase.unit), []
    max_targets = min(_MAX_TARGETS, _MAX_TARGETS_IN_ALL // len(standing))
    for figure in standing:
        order = given.get(figure.id, FigureOrder(figure.id))
        allowance = (
            0 if figure.locked else limits_for(state, phase, figure, order.target is not None).allowance
        )
        timed = replace(order, late=order.late or order.target is None)
        armed = phase.intent is not Intent.CHARGE and not figure.locked
        gaps = later if timed.late else state.gaps
        targets = (
            _targets(state, firing_from(figure, timed), order.target, max_targets, gaps) if armed else ()
        )
        figures.append(replace(_figure_preview(state, figure, order.path, allowance), targets=targets))
    gun = None
    if base := state.gun(phase.unit):
        serving, cost = crew(state, phase.unit), measure(state, base, orders.gun_path, state.gaps)[0]
        allowance = GUN_MOVE if serving else 0
        gun = GunPreview(tuple(each.id for each in serving), cost, allowance - cost)
    refusals = tuple(map(_objection, faults_in(state, phase, orders)))
    return Preview(True, refusals, phase.unit, orders, tuple(figures), gun)


def _figure_preview(state: State, figure: Figure, path: Path, allowance: Length) -> FigurePreview:
    cost, there = (
        measure(state, figure, path, state.gaps)[0],
        replace(figure, at=path[-1]) if path else figure,
    )
    contacts = tuple(each.id for each in contacts_of(state, there, state.enemies(figure.side)))
    return FigurePreview(figure.id, path, cost, allowance, allowance - cost, contacts)


def _targets(
    state: State, shooter: Figure, chosen: int | None, max_targets: int, gaps: Gaps
) -> tuple[TargetPreview, ...]:
    if not (weapon := state.weapon(shooter)):
        return ()
    own = [state.figures[chosen]] if chosen is not None and chosen < len(state.figures) else []
    close = [
        each for each in state.enemies(shooter.side) if each.id != chosen and shooter.near(each, weapon.reach)
    ]
    found = []
    for target in own + nearest_first(shooter.at, close)[:max_targets]:
        if shot := aim(state, shooter, weapon, target, gaps):
            (_, chance), *others = odds.hit_chances(state, shooter, weapon, shot, target, saves=True)
            (down,), threatened = _odds({"down": chance}), tuple(each.id for each, _ in others)
            found.append(TargetPreview(target.id, shot.range, shot.cover, shot.face, down, None, threatened))
        else:
            refusal = _objection(why_not(state, shooter, weapon, target, gaps))
            found.append(TargetPreview(target.id, shooter.gap(target), refusal=refusal))
    return tuple(found)


def _declaration(state: State, unit: int, command: commands.Declare) -> Preview:
    phase, provoker = state.phase, state.units[unit].provoked_by
    if asked := isinstance(phase, Declaring) and phase.unit == unit:
        provoker = phase.provoked_by
    if refusals := _objections(check_declaration, state, unit, command):
        return Preview(asked, refusals, unit)
    if not state.units[unit].bears:
        return Preview(asked, unit=unit, odds=_odds({Temper.FREE: Fraction(1)}))
    return Preview(
        asked, unit=unit, odds=_odds(odds.control(bool(state.honey), provoker is not None, command.intent))
    )


def _pairing(state: State, phase: Pairing, command: commands.Pair) -> Preview:
    dice = {id: melee_dice(state, state.figures[id], phase.starter) for id in (*phase.own, *phase.foes)}
    bouts = []
    for bout in command.bouts:
        if is_bout(1, len(bout.foes)) and {bout.figure, *bout.foes} <= dice.keys():
            chances = odds.melee((dice[bout.figure],), tuple(dice[id] for id in bout.foes))
            bouts.append(BoutPreview(bout, _odds(dict(zip(("win", "tie", "lose"), chances, strict=True)))))
    return Preview(True, _objections(check_pairing, state, phase, command.bouts), bouts=tuple(bouts))


def _treatment(state: State, phase: Treating, command: commands.Treat) -> Preview:
    medic, refusals = state.figures[phase.medic], _objections(way_to, state, phase, command)
    walk = _figure_preview(
        state, medic, command.path if refusals else way_to(state, phase, command), phase.left - TREATMENT
    )
    sides, needed = revival(state.profile(medic))
    revived = _odds({"revived": odds.at_least(needed, sides)})
    return Preview(True, refusals, medic.unit, figures=(walk,), odds=revived)


def _objections(check: Callable[..., object], *arguments: object) -> tuple[Objection, ...]:
    try:
        check(*arguments)
    except Refusal as refusal:
        return (_objection(refusal),)
    return ()


def _objection(refusal: Refusal) -> Objection:
    figure = refusal.details.get("figure")
    return Objection(refusal.code, refusal.rule, refusal.message, None if figure is None else int(figure))


def _odds(chances: Mapping[Any, Fraction]) -> tuple[Odds, ...]:
    return tuple(
        Odds(str(outcome), str(chance), rounded(chance.numerator * 1_000_000, chance.denominator))
        for outcome, chance in chances.items()
    )
