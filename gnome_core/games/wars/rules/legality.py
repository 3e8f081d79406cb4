"""Sends each kind of command to the rules that decide whether it is legal."""

from gnome_core.games.wars import commands
from gnome_core.games.wars.commands import Declare, Order, Placing, WarsCommand
from gnome_core.games.wars.refusals import Code, enemy_unit
from gnome_core.games.wars.rules.deployment import check_in_reserve, faults_in_placing
from gnome_core.games.wars.rules.howitzer import aim_canister, aim_shell
from gnome_core.games.wars.rules.leadership import leaderless, restrained
from gnome_core.games.wars.rules.medic import way_to
from gnome_core.games.wars.rules.melee import check_pairing
from gnome_core.games.wars.rules.orders import faults_in
from gnome_core.games.wars.rules.tactics import check_unit_order
from gnome_core.games.wars.state import (
    Declaring,
    Deploying,
    Intent,
    Ordering,
    Pairing,
    State,
    Treating,
)
from gnome_core.refusal import Refusal
from gnome_core.values import Question

_WANTED = {
    "declare": "a mounted unit to declare hold, move or charge",
    "deploy": "a unit to be deployed",
    "orders": "a unit's orders",
    "pair": "a melee to be paired",
    "treat": "a medic to treat someone, or be done",
}


def check_answer(state: State, question: Question, command: WarsCommand) -> None:
    phase = state.phase
    named = command.unit if isinstance(command, commands.UnitCommand) else None
    if isinstance(phase, Ordering | Declaring) and named not in (None, phase.unit):
        raise Refusal(Code.WRONG_UNIT, "W7", f"The card is unit {phase.unit}'s, not unit {named}'s.")
    if isinstance(phase, Ordering) and isinstance(command, Order):
        check_order(state, phase, command)
    elif isinstance(phase, Declaring) and isinstance(command, Declare):
        check_declaration(state, phase.unit, command)
    elif isinstance(phase, Pairing) and isinstance(command, commands.Pair):
        check_pairing(state, phase, command.bouts)
    elif isinstance(phase, Treating) and isinstance(command, commands.Treat):
        way_to(state, phase, command)
    elif isinstance(phase, Deploying) and isinstance(command, Placing):
        _check_placing(state, phase, command)
    elif not (isinstance(phase, Treating) and isinstance(command, commands.EndRounds)):
        raise Refusal(Code.WRONG_PHASE, question.rule, f"The game is waiting for {_WANTED[question.kind]}.")


def unit_to_place(phase: Deploying, command: Placing) -> int:
    unit = phase.unit if command.unit is None else command.unit
    assert unit is not None, "nobody is prompted before set-up"
    return unit


def _check_placing(state: State, phase: Deploying, command: Placing) -> None:
    check_in_reserve(state, unit := unit_to_place(phase, command))
    if command.unit is not None and (seat := state.units[unit].seat) != state.asked():
        raise Refusal(Code.WRONG_UNIT, "W53", f"Unit {unit} is seat {seat}'s to deploy.")
    for refusal in faults_in_placing(state, unit, command):
        raise refusal


def check_order(state: State, phase: Ordering, order: Order) -> None:
    match order:
        case commands.Orders():
            for refusal in faults_in(state, phase, order):
                raise refusal
        case commands.Canister():
            aim_canister(state, phase.unit, order)
        case commands.Shell():
            aim_shell(state, phase.unit, order.at)
        case _:
            check_unit_order(state, phase, order)


def check_declaration(state: State, unit: int, command: Declare) -> None:
    if not state.units[unit].mounted:
        raise Refusal(Code.WRONG_UNIT, "W34", f"Unit {unit} is on foot, and declares nothing.")
    if (command.intent is Intent.CHARGE) != (command.target is not None):
        raise Refusal(Code.BAD_CHARGE, "W32", "A charge names an enemy unit, and nothing else does.")
    if command.target is not None:
        enemy_unit(state, state.units[unit].side, command.target, "W32")
        if state.board.revision > 1 and (free := state.free(unit)) and leaderless(state, unit):
            raise restrained(state, free[0], "charge")
