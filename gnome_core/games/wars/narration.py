"""Describes each event in a sentence."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from gnome_core.games.wars import events
from gnome_core.games.wars.events import Blow, Drive, Flight, Move, ShownEvent, Temper
from gnome_core.games.wars.rules.recorder import successes, total
from gnome_core.games.wars.state import State, seats_of
from gnome_core.games.wars.table.geometry import INCH, inches, middle, rounded
from gnome_core.games.wars.table.terrain import Cover
from gnome_core.text.phrases import counted, listed
from gnome_core.values import Roll

DRIVES = {Drive.ROUT: "run for home", Drive.RAGE: "storm on in a rage", Drive.HONEY: "make for the honey"}
_TESTS = {"honey": "sniff for honey", "shot_at": "have been shot at", "grumpy": "may be grumpy"}
_TEMPERS = {
    Temper.FREE: "stay in hand",
    Temper.HALTED: "will not move",
    Temper.HONEY: "bolt for it",
    Temper.RAGE: "fly into a rage",
}
_ENDINGS = {"conceded": "conceded", "wiped out": "nobody standing"}
_COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")


def narrate(event: ShownEvent, initial: State, names: Sequence[str]) -> str:
    return sentence(Narrator(initial, names, dice=True).clause(event))


def sentence(clause: str) -> str:
    return clause if clause.endswith("!") else f"{clause}."


class Narrator:
    def __init__(self, state: State, names: Sequence[str], dice: bool) -> None:
        self._state, self._names, self._with_dice = state, names, dice

    def clause(self, event: ShownEvent) -> str:
        if isinstance(event, events.FireEvent):
            return self.fire(event)
        if isinstance(event, events.GunEvent):
            return self.gun(event)
        if isinstance(event, events.BearEvent):
            return self.bears(event)
        return self.armies(event) if isinstance(event, events.ArmyEvent) else self.turn(event)

    def turn(self, event: events.TurnEvent) -> str:
        match event:
            case events.TurnBegan(turn):
                return f"Turn {turn} of {self._state.board.turns} begins"
            case events.CardDrawn(unit) if self._state.seats > 2:  # An ally may have taken it over.
                return f"The card of unit {unit}, {self._unit(unit)}, comes up"
            case events.CardDrawn(unit):
                owner_has = self._side_has(self._state.units[unit].side)
                return f"{owner_has} the card of unit {unit}, {self._unit(unit)}"
            case events.StoodFirm(unit):
                return f"{self._unit(unit)} stand firm in close order"
            case events.MoraleChecked(unit, roll, passed):
                return (
                    f"{self._unit(unit)} check morale{self._dice(roll)} and {'hold' if passed else 'break'}"
                )
            case events.UnitHeld(unit):
                return f"{self._unit(unit)} hold"
            case events.UnitMoved(unit, moves):
                return f"{self._unit(unit)} move: {self._moves(moves)}"
            case events.UnitDriven(unit, cause, moves):
                return f"{self._unit(unit)} {DRIVES[cause]}: {self._moves(moves)}"
            case events.FiguresFled(figures):
                return f"Fled from the table: {self._figures(figures)}"
            case events.MeleesChanged(melees):
                locked = "; ".join(self._figures(each.figures) for each in melees)
                return (
                    f"Locked in {counted(len(melees), 'melee')}: {locked}" if melees else "No melee is left"
                )
            case events.BoutFought(blow, against, loser):
                return self._bout(blow, against, loser, "fights")
            case events.MedicMoved(move):
                return f"{self._subject(move.figure)} walks to {_legs(move)}"
            case events.FigureTreated(medic, patient, roll, revived):
                fate = "stands again" if revived else "dies of its wounds"
                return (
                    f"{self._subject(medic)} treats {self._figures([patient])}{self._dice(roll)}, who {fate}"
                )
            case events.BattleEnded(reason, losers):
                why = listed(f"{self._side_has(side)} {_ENDINGS[reason]}" for side in losers)
                return f"The battle ends: {why if losers else 'the last turn is over'}"
            case _:
                assert_never(event)

    def fire(self, event: events.FireEvent) -> str:
        match event:
            case events.ShotFired(shooter, target, range, cover, roll, hits):
                where = f"{self._figures([target])}, {_where(range, cover)}"
                return f"{self._subject(shooter)} fires at {where}{self._dice(roll)}: {hits_of(hits)}"
            case events.EggThrown(shooter, target, range, throw, hits):
                where = f"{self._figures([target])}, {inches(range)} away{self._dice(throw) if throw else ''}"
                return f"{self._subject(shooter)} throws at {where}: {hits_of(hits)}"
            case events.ShotLost(shooter, target):
                return f"{self._subject(shooter)} loses its shot at {self._figures([target])}"
            case events.HideTested(figure, roll, saved):
                fate = "saved" if saved else "not saved"
                return f"{self._subject(figure)} is {fate} by thick skin ({_faces(roll)}, and 1 to 3 saves)"
            case events.FigureFell(figure):
                return f"{self._subject(figure)} goes down"
            case events.FiguresDied(figures):
                return f"Dead: {self._figures(figures)}"
            case _:
                assert_never(event)

    def gun(self, event: events.GunEvent) -> str:
        match event:
            case events.GunMoved(unit, _, path):
                return f"{self._unit(unit)} haul their gun to {' then '.join(map(str, path))}"
            case events.CanisterFired(unit, target, range, cover, roll, rerolls, hits):
                soup = f", and the 1s rerolled make {total(rerolls)}" if rerolls else ""
                where = f"{self._unit(target)}, {_where(range, cover)}"
                return f"{self._unit(unit)} spray borscht at {where}{self._dice(roll)}{soup}: {hits_of(hits)}"
            case events.GunExploded(unit):
                return f"The gun of {self._unit(unit)} blows up!"
            case events.ShellFired(unit, aim, range, roll, flight, drift, _, landed):
                opening = f"{self._unit(unit)} shell {aim}, {inches(range)} away{self._dice(roll)}"
                if not drift:
                    return f"{opening}: a dud"
                how = "a direct hit" if flight is Flight.DIRECT else "a miss"
                dice = _faces(drift) + (", less 1" if drift.modifier else "")
                return f"{opening}: {how}, which {drift_of(event)} ({dice}) and bursts at {landed}"
            case events.BlastStruck(_, at, caught):
                return f"The blast at {at} catches {self._figures(caught) if caught else 'nobody'}"
            case events.ShelterTested(figure, roll, saved):
                return (
                    f"{self._subject(figure)} is {'' if saved else 'not '}saved by a wall{self._dice(roll)}"
                )
            case _:
                assert_never(event)

    def bears(self, event: events.BearEvent) -> str:
        match event:
            case events.IntentDeclared(unit, intent, target):
                whom = "" if target is None else f" {self._unit(target)}"
                return f"{self._unit(unit)} mean to {intent}{whom}"
            case events.TemperTested(unit, roll, temper):
                return f"{self._unit(unit)} {_TESTS[roll.purpose]}{self._dice(roll)} and {_TEMPERS[temper]}"
            case events.ChargeRolled(unit, roll):
                return f"{self._unit(unit)} add {inches(total(roll) * INCH)} to their charge"
            case events.GapsOpened(gaps):
                return f"The bears leave {counted(len(gaps), 'gap')}, at {'; '.join(map(str, gaps))}"
            case events.Brawled(bear, friend, loser):
                return self._bout(bear, [friend], loser, "brawls with its friend")
            case events.HoneyEaten(figure, at):
                return f"{self._subject(figure)} eats the honey at {at}"
            case events.BearsCalmed(unit, urge):
                return f"{self._unit(unit)} are no longer bound by {urge}"
            case _:
                assert_never(event)

    def armies(self, event: events.ArmyEvent) -> str:
        match event:
            case events.RolledOff(rolls, first):
                result = "a tie" if first is None else f"{self._side_has(first)} to deploy first"
                return f"The sides roll off, {total(rolls[0])} against {total(rolls[1])}: {result}"
            case events.UnitDeployed(unit, positions, gun):
                where = f"with their gun at {gun}" if gun else f"around {middle(positions)}"
                return f"{self._unit(unit)} deploy {where}"
            case events.UnitLeftOut(unit):
                return f"{self._unit(unit)} find no room in their zone, and are lost"
            case events.CommandPassed(seat, ally):
                return f"{self._names[ally]} takes command of the units of {self._names[seat]}"
            case events.SaveRolled(figure, roll, saved):
                verb = "makes" if saved else "fails"
                return f"{self._subject(figure)} {verb} its saving throw{self._dice(roll)}"
            case events.HitsSpread(_, figures):
                return f"The hits fall on {self._figures(dict.fromkeys(figures))}"
            case events.EggBurst(_, at, diameter, caught):
                return f"A blast {inches(diameter)} across at {at} catches {self._figures(caught)}"
            case _:
                assert_never(event)

    def _dice(self, roll: Roll) -> str:
        needs = "" if roll.needed is None else f", needs {roll.needed - roll.modifier}"
        return f" ({_faces(roll)}{needs})" if self._with_dice else ""

    def _side_has(self, side: int) -> str:
        names = [self._names[seat] for seat in seats_of(side, self._state.seats)]
        return f"{listed(names)} {'has' if len(names) == 1 else 'have'}"

    def _unit(self, id: int) -> str:
        return self._state.units[id].name

    def _figures(self, ids: Iterable[int]) -> str:
        return listed(self._state.figures[id].name for id in ids)

    def _subject(self, id: int) -> str:
        name = self._state.figures[id].name
        return name[0].upper() + name[1:]

    def _moves(self, moves: Iterable[Move]) -> str:
        return "; ".join(f"{each.figure} to {_legs(each)}" for each in moves)

    def _bout(self, one: Blow, against: Sequence[Blow], loser: int | None, verb: str) -> str:
        foes = listed(f"{self._figures([each.figure])} ({total(each.roll)})" for each in against)
        result = "a tie" if loser is None else f"{self._figures([loser])} loses"
        return f"{self._subject(one.figure)} ({total(one.roll)}) {verb} {foes}: {result}"


def _legs(move: Move) -> str:
    return " then ".join(map(str, move.path))


def _where(range: int, cover: Cover) -> str:
    return f"{inches(range)} away" + ("" if cover is Cover.OPEN else f" in {cover} cover")


def _faces(roll: Roll) -> str:
    return "rolls " + " ".join(map(str, roll.faces))


def drift_of(shell: events.ShellFired) -> str:
    """Says where a shell that was no dud came down, such as "drifts 4in north-east"."""
    if not (shell.drift and shell.spinner and (length := total(shell.drift))):
        return "lands on its mark"
    return f"drifts {length}in {_COMPASS[rounded(total(shell.spinner), 45) % len(_COMPASS)]}"


def saves_in(event: events.HideTested | events.SaveRolled | events.ShelterTested) -> int:
    """Counts the hits that were cancelled. Thick skin cancels those whose dice fail to pierce it."""
    passed = successes(event.roll)
    return len(event.roll.faces) - passed if isinstance(event, events.HideTested) else passed


def hits_of(count: int) -> str:
    return counted(count, "hit") if count else "no hit"
