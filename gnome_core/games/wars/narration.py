"""Describes each event in a sentence."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from gnome_core.games.wars import events
from gnome_core.games.wars.events import Blow, Drive, Flight, Move, ShownEvent, Temper
from gnome_core.games.wars.rules.recorder import total
from gnome_core.games.wars.state import State, seats_of
from gnome_core.games.wars.table.geometry import INCH, inches, middle
from gnome_core.games.wars.table.terrain import Cover
from gnome_core.text.phrases import counted, listed
from gnome_core.values import Roll

_DRIVES = {Drive.ROUT: "runs for home", Drive.RAGE: "storms on in a rage", Drive.HONEY: "makes for the honey"}
_TESTS = {"honey": "sniffs for honey", "shot_at": "has been shot at", "grumpy": "may be grumpy"}
_TEMPERS = {
    Temper.FREE: "stays in hand",
    Temper.HALTED: "will not move",
    Temper.HONEY: "bolts for it",
    Temper.RAGE: "flies into a rage",
}
_ENDINGS = {"conceded": "conceded", "wiped out": "nobody standing"}


def narrate(event: ShownEvent, initial: State, names: Sequence[str]) -> str:
    narrator = _Narrator(initial, names)
    if isinstance(event, events.FireEvent):
        sentence = narrator.fire(event)
    elif isinstance(event, events.GunEvent):
        sentence = narrator.gun(event)
    elif isinstance(event, events.BearEvent):
        sentence = narrator.bears(event)
    elif isinstance(event, events.ArmyEvent):
        sentence = narrator.armies(event)
    else:
        sentence = narrator.turn(event)
    return sentence if sentence.endswith("!") else f"{sentence}."


class _Narrator:
    def __init__(self, state: State, names: Sequence[str]) -> None:
        self._state, self._names = state, names

    def turn(self, event: events.TurnEvent) -> str:
        match event:
            case events.TurnBegan(turn):
                return f"Turn {turn} of {self._state.board.turns} begins"
            case events.CardDrawn(unit):
                owner_has = self._side_has(self._state.units[unit].side)
                return f"{owner_has} the card of unit {unit}, {self._unit(unit)}"
            case events.StoodFirm(unit):
                return f"{self._unit(unit)} stands firm in close order"
            case events.MoraleChecked(unit, roll, passed):
                return f"{self._unit(unit)} checks morale {_dice(roll)} and {'holds' if passed else 'breaks'}"
            case events.UnitHeld(unit):
                return f"{self._unit(unit)} holds"
            case events.UnitMoved(unit, moves):
                return f"{self._unit(unit)} moves: {self._moves(moves)}"
            case events.UnitDriven(unit, cause, moves):
                return f"{self._unit(unit)} {_DRIVES[cause]}: {self._moves(moves)}"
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
                fate = "stands again" if revived else "dies"
                return f"{self._subject(medic)} treats {self._figures([patient])} {_dice(roll)}, who {fate}"
            case events.BattleEnded(reason, losers):
                why = listed(f"{self._side_has(side)} {_ENDINGS[reason]}" for side in losers)
                return f"The battle ends: {why if losers else 'the last turn is over'}"
            case _:
                assert_never(event)

    def fire(self, event: events.FireEvent) -> str:
        match event:
            case events.ShotFired(shooter, target, range, cover, roll, hits):
                where = f"{self._figures([target])}, {_where(range, cover)}"
                return f"{self._subject(shooter)} fires at {where} {_dice(roll)}: {_hits(hits)}"
            case events.EggThrown(shooter, target, range, throw, hits):
                where = (
                    f"{self._figures([target])}, {inches(range)} away{f' {_dice(throw)}' if throw else ''}"
                )
                return f"{self._subject(shooter)} throws at {where}: {_hits(hits)}"
            case events.ShotLost(shooter, target):
                return f"{self._subject(shooter)} loses its shot at {self._figures([target])}"
            case events.HideTested(figure, roll, saved):
                fate = "saved" if saved else "not saved"
                return f"{self._subject(figure)} is {fate} by thick skin ({_faces(roll)})"
            case events.FigureFell(figure):
                return f"{self._subject(figure)} goes down"
            case events.FiguresDied(figures):
                return f"Dead: {self._figures(figures)}"
            case _:
                assert_never(event)

    def gun(self, event: events.GunEvent) -> str:
        match event:
            case events.GunMoved(unit, _, path):
                return f"{self._unit(unit)} hauls its gun to {' then '.join(map(str, path))}"
            case events.CanisterFired(unit, target, range, cover, roll, rerolls, hits):
                soup = f", and the 1s rerolled make {total(rerolls)}" if rerolls else ""
                where = f"{self._unit(target)}, {_where(range, cover)}"
                return f"{self._unit(unit)} sprays borscht at {where} {_dice(roll)}{soup}: {_hits(hits)}"
            case events.GunExploded(unit):
                return f"The gun of {self._unit(unit)} blows up!"
            case events.ShellFired(unit, aim, range, roll, flight, drift, _, landed):
                opening = f"{self._unit(unit)} shells {aim}, {inches(range)} away {_dice(roll)}"
                if not drift:
                    return f"{opening}: a dud"
                how = "a direct hit" if flight is Flight.DIRECT else "a miss"
                return f"{opening}: {how}, which drifts {inches(total(drift) * INCH)} to {landed}"
            case events.BlastStruck(_, at, caught):
                return f"The blast at {at} catches {self._figures(caught) if caught else 'nobody'}"
            case events.ShelterTested(figure, roll, saved):
                return f"{self._subject(figure)} is {'' if saved else 'not '}saved by a wall {_dice(roll)}"
            case _:
                assert_never(event)

    def bears(self, event: events.BearEvent) -> str:
        match event:
            case events.IntentDeclared(unit, intent, target):
                whom = "" if target is None else f" {self._unit(target)}"
                return f"{self._unit(unit)} means to {intent}{whom}"
            case events.TemperTested(unit, roll, temper):
                return f"{self._unit(unit)} {_TESTS[roll.purpose]} {_dice(roll)} and {_TEMPERS[temper]}"
            case events.ChargeRolled(unit, roll):
                return f"{self._unit(unit)} adds {inches(total(roll) * INCH)} to its charge"
            case events.GapsOpened(gaps):
                return f"The bears leave {counted(len(gaps), 'gap')}, at {'; '.join(map(str, gaps))}"
            case events.Brawled(bear, friend, loser):
                return self._bout(bear, [friend], loser, "brawls with its friend")
            case events.HoneyEaten(figure, at):
                return f"{self._subject(figure)} eats the honey at {at}"
            case events.BearsCalmed(unit, urge):
                return f"{self._unit(unit)} is no longer bound by {urge}"
            case _:
                assert_never(event)

    def armies(self, event: events.ArmyEvent) -> str:
        match event:
            case events.RolledOff(rolls, first):
                result = "a tie" if first is None else f"{self._side_has(first)} to deploy first"
                return f"The sides roll off, {total(rolls[0])} against {total(rolls[1])}: {result}"
            case events.UnitDeployed(unit, positions, gun):
                where = f"with its gun at {gun}" if gun else f"around {middle(positions)}"
                return f"{self._unit(unit)} deploys {where}"
            case events.UnitLeftOut(unit):
                return f"{self._unit(unit)} finds no room in its zone, and is lost"
            case events.CommandPassed(seat, ally):
                return f"{self._names[ally]} takes command of the units of {self._names[seat]}"
            case events.SaveRolled(figure, roll, saved):
                return (
                    f"{self._subject(figure)} {'makes' if saved else 'fails'} its saving throw {_dice(roll)}"
                )
            case events.HitsSpread(_, figures):
                return f"The hits fall on {self._figures(dict.fromkeys(figures))}"
            case events.EggBurst(_, at, diameter, caught):
                return f"A blast {inches(diameter)} across at {at} catches {self._figures(caught)}"
            case _:
                assert_never(event)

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


def _dice(roll: Roll) -> str:
    return f"({_faces(roll)}{'' if roll.needed is None else f', needs {roll.needed - roll.modifier}'})"


def _hits(count: int) -> str:
    return counted(count, "hit") if count else "no hit"
