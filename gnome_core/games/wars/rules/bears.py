"""The rolls that decide whether a bear unit obeys its owner, and how far riders charge (W32, W34, W61)."""

from gnome_core.games.wars import events
from gnome_core.games.wars.commands import Declare
from gnome_core.games.wars.events import Temper
from gnome_core.games.wars.rules.forced import rage, seek_honey
from gnome_core.games.wars.rules.recorder import BattleRecorder, total
from gnome_core.games.wars.state import Declaring, Intent, Ordering, State, Urge
from gnome_core.games.wars.table.geometry import INCH

CHARGE_DIE = 8
# For each purpose of a roll, these faces take control of the bears. Any other face leaves them free.
TEMPERS = {
    "honey": {1: Temper.HONEY},
    "shot_at": {1: Temper.HALTED, 6: Temper.RAGE},
    "grumpy": {1: Temper.HALTED},
}


def temper_rolls(honey: bool, shot_at: bool, intent: Intent) -> list[str]:
    """Lists the purposes of the rolls to make, in order. Rolling stops at the first that takes hold."""
    purposes = ["honey"] if honey else []
    if shot_at:
        purposes.append("shot_at")
    elif intent is not Intent.HOLD:
        purposes.append("grumpy")
    return purposes


def charge_die(state: State, unit: int) -> int:
    """Returns the sides of the die that the unit adds to a charge, which is its riders' smallest (W61)."""
    return min(state.profile(each).charge_die or CHARGE_DIE for each in state.standing(unit))


def declare(recorder: BattleRecorder, phase: Declaring, command: Declare) -> Ordering | None:
    """Rolls for the declared intent. Returns the orders phase, or None if honey or rage moved the bears."""
    unit, label = phase.unit, f"unit/{phase.unit}/temper"
    recorder.record(events.IntentDeclared(unit, command.intent, command.target))
    purposes = temper_rolls(bool(recorder.state.honey), phase.provoked_by is not None, command.intent)
    for purpose in purposes if recorder.state.units[unit].bears else ():
        roll = recorder.roll(label, purpose)
        temper = TEMPERS[purpose].get(total(roll), Temper.FREE)
        recorder.record(
            events.TemperTested(unit, roll, temper, phase.provoked_by if temper is Temper.RAGE else None)
        )
        if temper is Temper.HALTED:
            return Ordering(unit, Intent.HOLD)
        if temper is not Temper.FREE:
            follow_urge(recorder, unit)
            return None
    if command.intent is not Intent.CHARGE:
        return Ordering(unit, command.intent)
    roll = recorder.roll(label, "charge", charge_die(recorder.state, unit))
    recorder.record(events.ChargeRolled(unit, roll))
    return Ordering(unit, Intent.CHARGE, total(roll) * INCH, command.target)


def follow_urge(recorder: BattleRecorder, unit: int) -> None:
    (rage if recorder.state.units[unit].bound is Urge.RAGE else seek_honey)(recorder, unit)
