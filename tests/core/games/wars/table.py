"""Builds small tables by hand, in inches, on which unit 0's card has just been drawn."""

import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.games.wars import GAME, Point
from gnome_core.games.wars.notation import parse
from gnome_core.games.wars.state import Declaring, Intent, Ordering
from gnome_core.games.wars.table.figures import Status
from gnome_core.options.resolve import resolve
from tests.core.games.wars.harness import check_pieces
from tests.play import Loaded, evolved

FAR_FOE = "regular 70,46"


def at(x, y):
    return Point(round(x * 100), round(y * 100))


def unit(side, text):
    """Builds a unit from text such as "rifleman 4,4 5,4; officer 6,4; gun 9,9"."""
    placed = [(name, point) for name, *points in map(str.split, text.split(";")) for point in points]
    figures = [each for each in placed if each[0] != "gun"]
    written = {"side": side, "figures": [name for name, _ in figures], "positions": [p for _, p in figures]}
    return written | dict(each for each in placed if each[0] == "gun")


def barrier(text):
    kind, *points = text.split()
    return {"kind": kind, "points": points}


def scenario(ours, theirs=FAR_FOE, *barriers, friends=(), foes=(), **keys):
    """Unit 0 is ours and unit 1 theirs. Then come `friends` and `foes`."""
    sided = [(0, ours), (1, theirs), *((0, each) for each in friends), *((1, each) for each in foes)]
    units = [unit(side, text) | {"name": f"Unit {id}"} for id, (side, text) in enumerate(sided)]
    return {"width": 72, "depth": 48, "units": units, "barriers": [barrier(each) for each in barriers]} | keys


def table(*arguments, rules=None, **keys):
    game = gnomes.find_game("wars", rules)
    state = game.initial(resolve(game, 2, scenario(*arguments, **keys)), 2)
    phase = Declaring(0) if state.units[0].mounted else Ordering(0, Intent.MOVE)
    return replace(state, turn=1, drawn=(0,), phase=phase)


def changed(state, *ids, **fields):
    figures = tuple(replace(each, **fields) if each.id in ids else each for each in state.figures)
    return replace(state, figures=figures)


def dead(state, *ids):
    return changed(state, *ids, status=Status.DEAD)


def down(state, *ids):
    return changed(state, *ids, status=Status.DOWN)


def last_card(state):
    return replace(state, drawn=tuple(unit.id for unit in state.units))


class Dice(Loaded):
    """Dice show these faces, and then 2s. The next card is always the lowest."""

    def __init__(self, *faces):
        super().__init__(*(face - 1 for face in faces))

    def stream(self, label):
        return Loaded(0) if "/card/" in label else self

    def below(self, n):
        return super().below(n) if self.values else 1


def events_after(state, text, *faces):
    seat, command, dice = GAME.prompt(state).seat, parse(text), Dice(*faces)
    GAME.check(state, seat, command)
    events = GAME.decide(state, seat, command, dice)
    assert not dice.values, "some dice were not rolled"
    check_pieces(evolved(GAME, state, events))
    return events


def events_of(kind, state, text, *faces):
    return [event for event in events_after(state, text, *faces) if isinstance(event, kind)]


def after(state, text, *faces):
    return evolved(GAME, state, events_after(state, text, *faces))


def refusal(state, text):
    with pytest.raises(gnomes.Refusal) as caught:
        GAME.check(state, GAME.prompt(state).seat, parse(text))
    return caught.value


def refused(state, text):
    """Returns the refusal's code and rule."""
    found = refusal(state, text)
    return found.code, found.rule


def legal(state, text):
    return bool(events_after(state, text))


def statuses(state):
    return [str(each.status) for each in state.figures]


def places(state, unit=0):
    return [str(state.figures[id].at) for id in state.units[unit].figures]


def preview(state, text, seat=0):
    return GAME.preview(GAME.view(state, seat), seat, parse(text))
