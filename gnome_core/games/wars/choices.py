"""The question that the game is waiting on, and a menu of answers to it."""

from collections.abc import Iterator
from itertools import islice
from typing import assert_never

from gnome_core.games.wars import commands
from gnome_core.games.wars.commands import Advance, Declare, WarsCommand
from gnome_core.games.wars.rules import deployment
from gnome_core.games.wars.rules.bears import charge_die
from gnome_core.games.wars.rules.howitzer import crew
from gnome_core.games.wars.rules.leadership import leaderless
from gnome_core.games.wars.rules.legality import check_answer
from gnome_core.games.wars.rules.medic import patients
from gnome_core.games.wars.rules.melee import formed_up, melee_dice, paired
from gnome_core.games.wars.rules.orders import limits_for
from gnome_core.games.wars.rules.tactics import centre_of
from gnome_core.games.wars.state import (
    Declaring,
    Deploying,
    Finished,
    Intent,
    Ordering,
    Pairing,
    State,
    Treating,
)
from gnome_core.games.wars.table.armies import CANISTER
from gnome_core.games.wars.table.board import CONTACT
from gnome_core.games.wars.table.figures import Figure, nearest
from gnome_core.games.wars.table.geometry import INCH, Length, distance, squared
from gnome_core.refusal import Refusal
from gnome_core.values import Question

# These limits keep the menu short, however large the battle is.
_MAX_UNITS = 6
_MAX_PLACES = 4
_MAX_PATIENTS = 8


def prompt(state: State) -> Question | None:
    """The defaults are those of W40."""
    if (seat := state.asked()) is None:
        return None
    match phase := state.phase:
        case Ordering():
            return Question(seat, "orders", "W10", commands.Hold())
        case Declaring():
            return Question(
                seat, "declare", "W34" if state.units[phase.unit].bears else "W61", Declare(Intent.HOLD)
            )
        case Pairing():
            return Question(seat, "pair", "W19", commands.Pair(paired(phase.own, phase.foes)))
        case Treating():
            return Question(seat, "treat", "W24", commands.EndRounds())
        case Deploying():
            return Question(seat, "deploy", "W53", commands.Deploy())
        case Finished():
            return None
        case _:
            assert_never(phase)


def choices(state: State) -> tuple[WarsCommand, ...]:
    """Returns a menu that is enough to play a sensible battle. Other commands are legal too."""
    if not (question := prompt(state)):
        return ()
    legal = []
    for command in dict.fromkeys(_candidates(state)):
        try:
            check_answer(state, question, command)
        except Refusal:
            continue
        legal.append(command)
    return tuple(legal)


def _candidates(state: State) -> Iterator[WarsCommand]:
    """Yields commands that may be legal. The default is first, except after a charge has been rolled.

    Revision 1 has no such exception, because a seeded `random` bot picks by place in the menu.
    """
    match phase := state.phase:
        case Ordering():
            if phase.target is not None and state.board.revision > 1:
                yield commands.Charge(phase.target)
            yield commands.Hold()
            yield from _orders(state, phase)
        case Declaring():
            yield from (Declare(Intent.HOLD), Declare(Intent.MOVE))
            free = state.free(phase.unit)
            reach = state.profile(free[0]).move + charge_die(state, phase.unit) * INCH + CONTACT
            foes = enemy_units(state, free)[:_MAX_UNITS]
            yield from (Declare(Intent.CHARGE, unit) for gap, unit in foes if gap <= reach)
        case Pairing():
            yield commands.Pair(paired(phase.own, phase.foes))
            own, foes_by_strength = (
                _by_strength(state, phase, phase.own),
                _by_strength(state, phase, phase.foes),
            )
            yield commands.Pair(paired(own, foes_by_strength))
            yield commands.Pair(paired(own, foes_by_strength[::-1]))
        case Treating():
            yield commands.EndRounds()
            yield from (commands.Treat(each.id) for each in patients(state, phase)[:_MAX_PATIENTS])
        case Deploying(int(unit)):
            yield commands.Deploy()
            yield from deployment.menu(state, unit)
            others = [each.id for each in state.units if each.reserve and each.seat == state.asked()]
            yield from (commands.Deploy(unit=id) for id in others[:_MAX_UNITS] if id != unit)


def _by_strength(state: State, phase: Pairing, ids: tuple[int, ...]) -> list[int]:
    dice = {id: melee_dice(state, state.figures[id], phase.starter) for id in ids}
    return sorted(ids, key=lambda id: -dice[id][0] - 2 * dice[id][1])


def enemy_units(state: State, free: list[Figure]) -> list[tuple[Length, int]]:
    """Returns the rough distance to each enemy unit that has a figure standing, and its id, nearest first."""
    centre, found = centre_of(free), []
    for unit in state.units:
        if unit.side != free[0].side and (standing := state.standing(unit.id)):
            foe = nearest(centre, standing)
            found.append((nearest(foe.at, free).gap(foe), unit.id))
    return sorted(found)


def _orders(state: State, phase: Ordering) -> Iterator[WarsCommand]:
    if phase.target is not None:
        yield commands.Charge(phase.target)
        return
    free = state.free(phase.unit)
    foes = enemy_units(state, free)[:_MAX_UNITS]
    yield from _gunnery(state, phase.unit, [unit for _, unit in foes])
    reach = max((weapon.reach for each in free if (weapon := state.weapon(each))), default=None)
    exposed = [(gap, unit) for gap, unit in foes if reach is not None and state.free(unit)]
    yield from (commands.Fire(unit) for gap, unit in exposed if reach and gap <= reach + 6 * INCH)
    if phase.intent is Intent.HOLD:
        return
    stride = limits_for(state, phase, free[0], firing=True).allowance
    targets = [unit for gap, unit in exposed if reach and gap <= reach + stride]
    for target in (None, *targets[:2]):
        yield from _moves(state, phase.unit, [unit for _, unit in foes], target)
    move = state.profile(free[0]).move
    yield from (commands.Assault(unit) for gap, unit in foes if gap <= move + CONTACT)
    if len(free) >= 3 and state.profile(free[0]).close_order and not formed_up(state, phase.unit):
        yield commands.FormUp()


def _moves(state: State, unit: int, foes: list[int], target: int | None) -> Iterator[WarsCommand]:
    centre, objectives = centre_of(state.free(unit)), state.board.options.objectives
    closest = sorted(range(len(objectives)), key=lambda id: squared(centre, objectives[id].at))
    yield from (Advance(objective=id, fire_at=target) for id in closest[:_MAX_PLACES])
    if not leaderless(state, unit):
        yield from (Advance(toward=foe, fire_at=target) for foe in (foes[:2] if target is None else [target]))
    yield commands.TakeCover(target)
    yield commands.Withdraw(target)


def _gunnery(state: State, unit: int, foes: list[int]) -> Iterator[WarsCommand]:
    if not (gun := state.gun(unit)):
        return
    if not (serving := len(crew(state, unit))):
        yield Advance(to=gun.at)
        return
    for foe in foes:
        yield from (commands.Canister(foe, count) for count in range(serving, 0, -1))
    centres = (centre_of(state.standing(foe)) for _, foe in enemy_units(state, [gun]))
    far = (at for at in centres if distance(gun.at, at) > CANISTER.reach + gun.radius)
    yield from map(commands.Shell, islice(far, _MAX_UNITS))
