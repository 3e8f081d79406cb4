"""What `gnomes simulate` counts in a battle."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gnome_core.game import Statistic
from gnome_core.games.wars import events
from gnome_core.games.wars.events import WarsEvent
from gnome_core.games.wars.state import State
from gnome_core.games.wars.table.figures import Status


def statistics(state: State, happened: Sequence[WarsEvent]) -> Iterator[Statistic]:
    """A kill goes to the enemy unit that last felled the figure. Nobody is credited with those who flee."""
    fought = any(isinstance(each, events.BoutFought) for each in happened)
    yield Statistic("Melee", "battles with a melee", 1 if fought else 0, out_of=1)
    dead = [each for each in state.figures if each.status is Status.DEAD]
    killers = {id: state.units[unit] for id, unit in _felled_by(state, happened).items()}
    kills = Counter(
        killer.id for each in dead if (killer := killers.get(each.id)) and killer.side != each.side
    )
    losses = Counter(each.unit for each in dead)
    for unit in state.units:
        yield Statistic("Kills by unit", unit.name, kills[unit.id])
    for unit in state.units:
        yield Statistic("Losses by unit", unit.name, losses[unit.id], out_of=len(unit.figures))


def _felled_by(state: State, happened: Sequence[WarsEvent]) -> dict[int, int]:
    """Returns the unit that felled each figure, by its id, unless it has been revived since."""
    found: dict[int, int] = {}
    attacker = 0
    for event in happened:
        match event:
            case events.ShotFired(shooter) | events.EggThrown(shooter):
                attacker = state.figures[shooter].unit
            case events.CanisterFired(unit) | events.ShellFired(unit):
                attacker = unit
            case events.BoutFought(one, against, loser):
                best = max(against, key=lambda each: sum(each.roll.faces) + each.roll.modifier)
                attacker = state.figures[(best if loser == one.figure else one).figure].unit
            case events.Brawled(bear):
                attacker = state.figures[bear.figure].unit
            case events.FigureFell(figure):
                found[figure] = attacker
            case events.FiguresDied(figures):  # Those who were down already keep their first cause.
                found = dict.fromkeys(figures, attacker) | found
            case events.FigureTreated(_, patient, _, True):
                del found[patient]
    return found
