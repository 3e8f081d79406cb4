"""Turns a legal command into events, through fights, cards and the medic phase, up to the next prompt.

This is the sequence of play (W7, W8, W18, W39, W53, W54).
"""

from msgspec.structs import replace

from gnome_core.chance import Chance
from gnome_core.games.wars import commands, events
from gnome_core.games.wars.commands import Order, Placing, WarsCommand
from gnome_core.games.wars.events import WarsEvent
from gnome_core.games.wars.rules import bears, deployment, medic
from gnome_core.games.wars.rules.forced import rout
from gnome_core.games.wars.rules.howitzer import fire_canister, fire_shell
from gnome_core.games.wars.rules.legality import unit_to_place
from gnome_core.games.wars.rules.melee import (
    exchange,
    formed_up,
    is_bout,
    next_exchange,
    paired,
    update_melees,
)
from gnome_core.games.wars.rules.orders import carry_out
from gnome_core.games.wars.rules.recorder import BattleRecorder, successes
from gnome_core.games.wars.rules.tactics import expand
from gnome_core.games.wars.state import (
    SIDES,
    Declaring,
    Deploying,
    Finished,
    Intent,
    Ordering,
    Pairing,
    Phase,
    State,
    Treating,
    opponent,
    seats_of,
    side_of,
)
from gnome_core.games.wars.table.figures import Status
from gnome_core.values import Seat

Events = tuple[WarsEvent, ...]

MORALE, OFFICER_BONUS = 4, 1


def start(state: State, chance: Chance) -> Events:
    recorder = BattleRecorder(state, chance)
    first = deployment.roll_off(recorder) if any(each.reserve for each in state.units) else 0
    return _play_on(recorder, _deployment(recorder, first))


def concede(state: State, seat: Seat) -> Events:
    for ally in seats_of(side_of(seat), state.seats):
        if ally != seat and ally not in state.conceded:
            return (events.CommandPassed(seat, ally),)
    return (events.BattleEnded("conceded", (side_of(seat),)),)


def decide(state: State, seat: Seat, command: WarsCommand, chance: Chance) -> Events:
    recorder, phase = BattleRecorder(state, chance), state.phase
    if isinstance(phase, Ordering) and isinstance(command, Order):
        _obey(recorder, phase, command)
        return _play_on(recorder, _fight(recorder, phase.unit))
    if isinstance(phase, Declaring) and isinstance(command, commands.Declare):
        return _play_on(recorder, bears.declare(recorder, phase, command) or _fight(recorder, phase.unit))
    if isinstance(phase, Pairing) and isinstance(command, commands.Pair):
        exchange(recorder, phase.starter, command.bouts)
        return _play_on(recorder, _fight(recorder, phase.unit))
    if isinstance(phase, Deploying) and isinstance(command, Placing):
        deployment.deploy(recorder, unit_to_place(phase, command), command)
        return _play_on(recorder, _deployment(recorder, opponent(side_of(seat))))
    assert isinstance(phase, Treating), "the command has been checked"
    if isinstance(command, commands.Treat):
        phase = replace(phase, left=medic.treat(recorder, phase, command))
        if medic.patients(recorder.state, phase):
            return _play_on(recorder, phase)
    return _play_on(recorder, _rounds(recorder, phase.waiting))


def _play_on(recorder: BattleRecorder, phase: Phase | None) -> Events:
    """Plays every step that needs no answer (W45), unless `phase` is given. The turn limit bounds it."""
    while phase is None:
        deck = recorder.state.deck()
        phase = _draw(recorder, deck) if deck else _rounds(recorder, medic.medics(recorder.state))
    recorder.record(
        events.BattleEnded(phase.reason, phase.losers)
        if isinstance(phase, Finished)
        else events.Awaited(phase)
    )
    return recorder.events


def _deployment(recorder: BattleRecorder, side: int) -> Deploying | None:
    """Returns the phase of the next unit to be placed. If there is none, it begins the first turn."""
    if not (phase := deployment.next_to_place(recorder.state, side)):
        recorder.record(events.TurnBegan(1))
    return phase


def _obey(recorder: BattleRecorder, phase: Ordering, order: Order) -> None:
    match order:
        case commands.Canister():
            fire_canister(recorder, phase.unit, order)
        case commands.Shell():
            fire_shell(recorder, phase.unit, order.at)
        case commands.Orders():
            carry_out(recorder, phase.unit, order)
        case _:
            carry_out(recorder, phase.unit, expand(recorder.state, phase, order))


def _draw(recorder: BattleRecorder, deck: tuple[int, ...]) -> Phase | None:
    """Draws a card, and returns the phase that its unit needs, or None if nobody has to be asked."""
    before = recorder.state
    unit = before.units[deck[recorder.stream(f"card/{len(before.drawn) + 1}").below(len(deck))]]
    recorder.record(events.CardDrawn(unit.id))
    if not _passes_morale(recorder, before, unit.id):
        rout(recorder, unit.id)
        return None
    free = recorder.state.free(unit.id)
    engaged = len(free) < len(recorder.state.standing(unit.id))
    if unit.bound and not engaged:
        bears.follow_urge(recorder, unit.id)
    elif unit.mounted and not engaged:
        return Declaring(unit.id, unit.provoked_by)
    elif free and not unit.bound:
        return Ordering(unit.id, Intent.HOLD if unit.mounted else Intent.MOVE)
    return _fight(recorder, unit.id)


def _passes_morale(recorder: BattleRecorder, before: State, id: int) -> bool:
    """Checks the unit's morale if it must (W8, W23, W59), and returns whether it holds.

    `before` is the state before the card, which still records whether the unit moved on its previous one.
    """
    unit, standing = before.units[id], before.standing(id)
    if unit.gun or 2 * len(standing) > len(unit.figures) or any(each.locked for each in standing):
        return True
    if not unit.moved and formed_up(before, id):
        recorder.record(events.StoodFirm(id))
        return True
    best = min(before.profile(each).morale or MORALE for each in standing)
    needed = best - OFFICER_BONUS if before.officers(id) else best
    roll = recorder.roll(f"unit/{id}/morale", "morale", needed=needed)
    recorder.record(events.MoraleChecked(id, roll, bool(successes(roll))))
    return bool(successes(roll))


def _fight(recorder: BattleRecorder, unit: int) -> Pairing | None:
    """Fights the unit's melees, and stops at one that can be paired in more than one way."""
    while pairing := next_exchange(recorder.state, unit):
        if not is_bout(len(pairing.own), len(pairing.foes)):
            return pairing
        exchange(recorder, pairing.starter, paired(pairing.own, pairing.foes))
    return None


def _rounds(recorder: BattleRecorder, medics: tuple[int, ...]) -> Phase | None:
    """Returns the phase of the next medic who has a patient. If there is none, it ends the turn."""
    for index, id in enumerate(medics):
        if medic.patients(recorder.state, phase := Treating(id, medic.ROUNDS, medics[index + 1 :])):
            return phase
    if down := tuple(each.id for each in recorder.state.figures if each.status is Status.DOWN):
        recorder.record(events.FiguresDied(down))
    update_melees(recorder)
    state = recorder.state
    if losers := tuple(side for side in SIDES if not state.enemies(opponent(side))):
        return Finished("wiped out", losers)
    if state.turn == state.board.turns:
        return Finished("turn limit", ())
    recorder.record(events.TurnBegan(state.turn + 1))
    return None
