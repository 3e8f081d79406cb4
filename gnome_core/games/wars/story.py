"""Tells an entry's events in a few sentences, without their dice and coordinates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import TypeVar

from gnome_core.games.wars import events
from gnome_core.games.wars.events import Flight, Move, ShownEvent, Temper
from gnome_core.games.wars.narration import DRIVES, Narrator, drift_of, hits_of, saves_in, sentence
from gnome_core.games.wars.options import Edge
from gnome_core.games.wars.rules.recorder import total
from gnome_core.games.wars.state import State
from gnome_core.games.wars.table.geometry import INCH, distance, rounded
from gnome_core.text.phrases import counted, listed

_Event = TypeVar("_Event")
_MAX_NAMED = 3
_FORWARD = {Edge.SOUTH: (0, 1), Edge.NORTH: (0, -1), Edge.WEST: (1, 0), Edge.EAST: (-1, 0)}
_TEMPERS = {
    Temper.HALTED: ", but the bears will not move",
    Temper.HONEY: ", but the bears smell honey",
    Temper.RAGE: ", but the bears fly into a rage",
}

_Shot = events.ShotFired | events.EggThrown
_Save = events.HideTested | events.SaveRolled | events.ShelterTested
_Blast = events.BlastStruck | events.EggBurst
_Order = _Shot | events.ShotLost | events.UnitMoved | events.GunMoved
_Result = (
    _Save
    | _Blast
    | events.FigureFell
    | events.HitsSpread
    | events.GunExploded
    | events.GapsOpened
    | events.MeleesChanged
)


class _Run(Enum):
    """Neighbouring events of one of these kinds are told together."""

    ORDERS = auto()
    MELEE = auto()
    ROUNDS = auto()
    DECLARATION = auto()
    ROLL_OFF = auto()


def story(shown: Sequence[ShownEvent], initial: State, names: Sequence[str]) -> list[str]:
    teller, told = _Teller(initial, names), []
    for passage in _passages(shown):
        told += [" ".join(map(sentence, teller.clauses(passage))), *[""] * (len(passage) - 1)]
    return told


def _run_of(event: ShownEvent) -> _Run | None:
    if isinstance(event, _Order):
        return _Run.ORDERS
    if isinstance(event, events.MedicMoved | events.FigureTreated):
        return _Run.ROUNDS
    if isinstance(event, events.IntentDeclared | events.TemperTested | events.ChargeRolled):
        return _Run.DECLARATION
    return {events.BoutFought: _Run.MELEE, events.RolledOff: _Run.ROLL_OFF}.get(type(event))


def _passages(shown: Sequence[ShownEvent]) -> list[list[ShownEvent]]:
    """Groups the events into actions, each with its results."""
    passages: list[list[ShownEvent]] = []
    doomed: set[int] = set()  # A blast has caught these figures, and nothing has saved them yet.
    for event in shown:
        follows = isinstance(event, _Result)
        if isinstance(event, _Blast):
            doomed = set(event.caught)
        elif isinstance(event, _Save) and event.saved:
            doomed.discard(event.figure)
        elif isinstance(event, events.FiguresDied):
            follows, doomed = bool(doomed), set()
        if passages and (follows or ((run := _run_of(event)) and run is _run_of(passages[-1][0]))):
            passages[-1].append(event)
        else:
            passages.append([event])
    return passages


def _all(passage: Iterable[ShownEvent], kind: type[_Event]) -> list[_Event]:
    return [each for each in passage if isinstance(each, kind)]


class _Teller:
    def __init__(self, state: State, names: Sequence[str]) -> None:
        self._state, self._brief = state, Narrator(state, names, dice=False)

    def clauses(self, passage: list[ShownEvent]) -> Iterator[str]:
        """Yields what was done, and then what came of it."""
        first = passage[0]
        if isinstance(first, events.FiguresDied):
            yield self._fate(first.figures, "dies of its wounds", "die of their wounds") + ", untreated"
            return
        yield self._action(passage)
        for event in passage[1:]:
            if isinstance(event, events.GunExploded):
                yield "The soup explodes, and destroys the gun!"
            elif isinstance(event, events.FiguresDied):
                yield self._fate(event.figures, "is killed by the blast", "are killed by the blast")
        fallen: dict[int, list[int]] = {}
        for each in _all(passage[1:], events.FigureFell):
            fallen.setdefault(self._state.figures[each.figure].unit, []).append(each.figure)
        how = "struck" if isinstance(first, events.BoutFought | events.Brawled) else "shot"
        for figures in fallen.values():
            yield self._fate(figures, f"is {how} down", f"are {how} down")

    def _action(self, passage: list[ShownEvent]) -> str:
        match first := passage[0]:
            case _ if isinstance(first, _Order):
                return self._orders(passage)
            case events.CanisterFired(unit, target):
                opening = f"{self._unit(unit)} spray borscht at {self._unit(target)}"
                exploded = _all(passage, events.GunExploded)
                return opening if exploded else f"{opening}: {hits_of(first.hits)}{_saved(passage)}"
            case events.ShellFired():
                return self._shell(first, passage)
            case events.BoutFought():
                bouts = _all(passage, events.BoutFought)
                fighters = sorted(each.figure for bout in bouts for each in (bout.blow, *bout.against))
                ties = sum(each.loser is None for each in bouts)
                result = counted(len(bouts), "bout") + (f", {ties} tied" if ties else "") + _saved(passage)
                return f"{self._units(fighters)} fight hand to hand: {result}"
            case events.Brawled(bear, friend):
                return f"{self._units([bear.figure])} brawl with {self._units([friend.figure])}, in their way"
            case events.UnitDriven(unit, cause, moves):
                far = f", {_length(moves)}" if moves else ""
                return f"{self._unit(unit)} {DRIVES[cause]}{far}{self._contact(passage, moves)}"
            case events.FiguresFled(figures):
                return (
                    self._fate(figures, "flees the table, and counts", "flee the table, and count")
                    + " as dead"
                )
            case events.IntentDeclared():
                return self._brief.clause(first) + _control(passage[-1])
            case events.UnitDeployed(unit):
                return f"{self._unit(unit)} deploy"
            case events.HoneyEaten(figure):
                return f"{self._units([figure])} eat the honey"
            case events.MedicMoved() | events.RolledOff():
                return self._brief.clause([each for each in passage if _run_of(each)][-1])
        return self._brief.clause(first)

    def _orders(self, passage: list[ShownEvent]) -> str:
        """The deeds are told in the order in which each began."""
        shots = [each for each in passage if isinstance(each, _Shot)]
        deeds: dict[str, str] = {}
        for event in passage:
            if isinstance(event, events.GunMoved):
                unit, deeds["move"] = event.unit, "haul their gun"
            elif isinstance(event, events.UnitMoved):
                unit, how = event.unit, deeds.get("move") or self._heading(event)
                deeds["move"] = f"{how} {_length(event.moves)}{self._contact(passage, event.moves)}"
            elif isinstance(event, _Shot | events.ShotLost):
                unit = self._state.figures[event.shooter].unit
                targets = self._units(each.target for each in shots)
                deeds["fire"] = f"fire at {targets}" if shots else "lose their shots"
        result = f": {hits_of(sum(each.hits for each in shots))}{_saved(passage)}" if shots else ""
        return f"{self._unit(unit)} {' and '.join(deeds.values())}{result}"

    def _heading(self, event: events.UnitMoved) -> str:
        """A unit advances if it goes mainly away from its own table edge."""
        east, north = _FORWARD[self._state.board.options.edges[self._state.units[event.unit].side]]
        dx = sum(each.path[-1].x - each.start.x for each in event.moves)
        dy = sum(each.path[-1].y - each.start.y for each in event.moves)
        forward, sideways = dx * east + dy * north, abs(dx * north + dy * east)
        return "move" if 2 * abs(forward) <= sideways else "advance" if forward > 0 else "fall back"

    def _contact(self, passage: list[ShownEvent], moves: Sequence[Move]) -> str:
        movers = {each.figure for each in moves}
        melees = [melee for each in _all(passage, events.MeleesChanged) for melee in each.melees]
        met = [each.met for melee in melees for each in melee.contacts if each.mover in movers]
        return f" into melee with {self._units(met)}" if met else ""

    def _shell(self, shell: events.ShellFired, passage: list[ShownEvent]) -> str:
        opening = f"{self._unit(shell.unit)} fire a shell"
        if shell.flight is Flight.DUD:
            return f"{opening}, which is a dud"
        caught = [id for each in _all(passage, events.BlastStruck) for id in each.caught]
        whom = f"{len(caught)} of {self._units(caught)}" if caught else "nobody"
        return f"{opening}, which {drift_of(shell)} and catches {whom}{_saved(passage)}"

    def _fate(self, ids: Sequence[int], one: str, several: str) -> str:
        by_unit = defaultdict(list)
        for figure in (self._state.figures[id] for id in sorted(ids)):
            by_unit[figure.unit].append(figure.name)
        who = listed(
            f"{listed(names) if len(names) <= _MAX_NAMED else f'{len(names)} figures'} of {self._unit(unit)}"
            for unit, names in by_unit.items()
        )
        return f"{who[0].upper()}{who[1:]} {one if len(ids) == 1 else several}"

    def _unit(self, id: int) -> str:
        return self._state.units[id].name

    def _units(self, figures: Iterable[int]) -> str:
        return listed(dict.fromkeys(self._unit(self._state.figures[id].unit) for id in figures))


def _control(last: ShownEvent) -> str:
    """Says what came of a declaration, from the last of its rolls."""
    if isinstance(last, events.ChargeRolled):
        return f", and gain {total(last.roll)}in"
    return _TEMPERS.get(last.temper, "") if isinstance(last, events.TemperTested) else ""


def _saved(passage: list[ShownEvent]) -> str:
    count = sum(saves_in(each) for each in passage if isinstance(each, _Save))
    return f", {count} saved" if count else ""


def _length(moves: Sequence[Move]) -> str:
    """Returns the longest of the moves, to the nearest inch."""
    longest = max(sum(map(distance, (each.start, *each.path), each.path)) for each in moves)
    return f"{max(rounded(longest, INCH), 1)}in"
