"""The reducer, which applies one event to a state."""

from collections.abc import Iterable
from typing import Any, assert_never

from msgspec.structs import replace

from gnome_core.games.wars import events
from gnome_core.games.wars.events import Move, Temper, WarsEvent
from gnome_core.games.wars.state import Finished, Gun, Melee, State, Urge
from gnome_core.games.wars.table.figures import STANDING, Status
from gnome_core.games.wars.table.terrain import with_gaps
from gnome_core.values import put

# These events change nothing themselves. Their effects are in the events that follow them.
_WithoutEffect = (
    events.StoodFirm
    | events.MoraleChecked
    | events.UnitHeld
    | events.ShotLost
    | events.HideTested
    | events.ShellFired
    | events.ShelterTested
    | events.Brawled
    | events.IntentDeclared
    | events.ChargeRolled
    | events.RolledOff
    | events.SaveRolled
    | events.HitsSpread
)
_URGES = {Temper.HONEY: Urge.HONEY, Temper.RAGE: Urge.RAGE}


def evolve(state: State, event: WarsEvent) -> State:
    if isinstance(event, _WithoutEffect):
        return state
    match event:
        case events.ShotFired(shooter, target) | events.EggThrown(shooter, target):
            return _provoked(state, [state.figures[target].unit], state.figures[shooter].unit)
        case events.Awaited(phase):
            return replace(state, phase=phase, leaving=None)
        case events.CardDrawn(unit):
            return replace(_unit(state, unit, moved=False, provoked_by=None), drawn=(*state.drawn, unit))
        case events.FigureFell(figure):
            return _figures(state, [figure], status=Status.DOWN)
        case events.UnitMoved(unit, moves) | events.UnitDriven(unit, _, moves):
            return _unit(_moved(state, moves), unit, moved=True)
        case events.MedicMoved(move):
            return _moved(state, [move])
        case events.FigureTreated():
            return _figures(state, [event.patient], status=STANDING if event.revived else Status.DEAD)
        case events.FiguresDied(figures) | events.FiguresFled(figures):
            return _figures(state, figures, status=Status.DEAD)
        case events.BoutFought(blow, against):
            return _figures(state, [each.figure for each in (blow, *against)], fought=True)
        case events.MeleesChanged(melees):
            return _locked(state, melees)
        case events.TurnBegan(turn):
            busy = [each.id for each in state.figures if each.moved or each.fought]
            return replace(_figures(state, busy, moved=False, fought=False), turn=turn, drawn=())
        case events.GunMoved(unit, _, path):
            return _unit(state, unit, gun=Gun(path[-1]), moved=True)
        case events.CanisterFired(unit, target):
            return _provoked(state, [target], unit)
        case events.GunExploded(unit):
            gun = state.units[unit].gun
            return _unit(state, unit, gun=gun and Gun(gun.at, destroyed=True))
        case events.BlastStruck(unit, _, caught, shell):
            return _provoked(state, [state.figures[id].unit for id in caught if shell], unit)
        case events.GapsOpened(gaps):
            return replace(state, gaps=with_gaps(state.gaps, gaps))
        case events.TemperTested(unit, _, temper, quarry):
            return _unit(state, unit, bound=_URGES.get(temper), quarry=quarry)
        case events.BearsCalmed(unit):
            return _unit(state, unit, bound=None, quarry=None)
        case events.HoneyEaten(_, at):
            pot = state.honey.index(at)
            return replace(state, honey=state.honey[:pot] + state.honey[pot + 1 :])
        case events.BattleEnded(reason, losers):
            return replace(state, phase=Finished(reason, losers), leaving=None)
        case events.EggBurst(shooter, _, _, caught):
            return _provoked(state, [state.figures[id].unit for id in caught], state.figures[shooter].unit)
        case events.UnitDeployed():
            return _deployed(state, event)
        case events.UnitLeftOut(unit):
            gun, dead = state.units[unit].gun, _figures(state, state.units[unit].figures, status=Status.DEAD)
            return _unit(dead, unit, reserve=False, gun=gun and Gun(gun.at, destroyed=True))
        case events.CommandPassed(seat, ally):
            units = tuple(replace(each, seat=ally) if each.seat == seat else each for each in state.units)
            leaving = seat if state.asked() == seat else state.leaving
            return replace(state, units=units, conceded=(*state.conceded, seat), leaving=leaving)
        case _:
            assert_never(event)


def _unit(state: State, id: int, **changes: Any) -> State:
    return replace(state, units=put(state.units, id, replace(state.units[id], **changes)))


def _figures(state: State, ids: Iterable[int], **changes: Any) -> State:
    figures = list(state.figures)
    for id in ids:
        figures[id] = replace(figures[id], **changes)
    return replace(state, figures=tuple(figures))


def _moved(state: State, moves: Iterable[Move]) -> State:
    figures = list(state.figures)
    for move in moves:
        figures[move.figure] = replace(figures[move.figure], at=move.path[-1], moved=True)
    return replace(state, figures=tuple(figures))


def _deployed(state: State, event: events.UnitDeployed) -> State:
    figures = list(state.figures)
    for id, at in zip(state.units[event.unit].figures, event.positions, strict=True):
        figures[id] = replace(figures[id], at=at, status=STANDING)
    gun = event.gun and Gun(event.gun)
    return _unit(replace(state, figures=tuple(figures)), event.unit, reserve=False, gun=gun)


def _provoked(state: State, units: Iterable[int], shooter: int) -> State:
    """Only an enemy's fire provokes bears (W34), except in revision 1."""
    for id in units:
        hostile = state.units[id].side != state.units[shooter].side
        if state.units[id].bears and (hostile or state.board.revision == 1):
            state = _unit(state, id, provoked_by=shooter)
    return state


def _locked(state: State, melees: tuple[Melee, ...]) -> State:
    before, after = ({id for melee in each for id in melee.figures} for each in (state.melees, melees))
    state = _figures(_figures(state, before - after, locked=False), after - before, locked=True)
    return replace(state, melees=melees)
