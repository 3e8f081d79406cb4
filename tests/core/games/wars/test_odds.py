"""Compares both the calculated odds and sampled play with odds worked out on paper."""

from collections import Counter
from fractions import Fraction as F

import pytest

import gnome_core as gnomes
from gnome_core.games.wars import GAME, Intent, events
from gnome_core.games.wars.notation import parse
from gnome_core.games.wars.rules import odds
from tests.core.games.wars.table import table

SAMPLES = 1000
CREW = "artilleryman 10,8.3 8.5,9 11.5,9; gun 10,10"
MELEES = [
    ("sickle-and-hammer", ((8, 0),), ((6, 0),), (F(9, 16), F(1, 8), F(5, 16))),
    ("plus-one", ((6, 1),), ((6, 0),), (F(7, 12), F(5, 36), F(5, 18))),
    ("rider", ((10, 2),), ((6, 0),), (F(5, 6), F(1, 15), F(1, 10))),
    ("sickle-and-hammer", ((8, 0),), ((6, 0), (6, 0)), (F(127, 288), F(1, 8), F(125, 288))),
]


def sampled(state, text, reading):
    chance, command = gnomes.QuickChance(text), parse(text)
    return Counter(reading(GAME.decide(state, 0, command, chance)) for _ in range(SAMPLES))


def first(kind, happened):
    return next((each for each in happened if isinstance(each, kind)), None)


def assert_near(counts, chances):
    """Asserts that each count is within four standard deviations of its expected value."""
    for outcome, chance in chances.items():
        assert (counts[outcome] - SAMPLES * chance) ** 2 <= 16 * SAMPLES * chance * (1 - chance), outcome


def test_the_odds_of_one_die():
    assert [odds.shot(1, face) for face in (3, 4, 5, 6, 7)] == [F(2, 3), F(1, 2), F(1, 3), F(1, 6), 0]
    assert odds.shot(2, 3, bear=True) == F(5, 9)


@pytest.mark.parametrize(
    ("barriers", "face", "chance"),
    [((), 3, F(8, 9)), (("fence 0,13 20,13",), 4, F(3, 4)), (("door 0,13 20,13",), 5, F(5, 9))],
)
def test_the_odds_of_a_pistol_shot(barriers, face, chance):
    assert odds.shot(2, face) == chance
    state = table("officer 10,10", "artilleryman 10,16", *barriers)
    counts = sampled(state, "orders 0 fire 1", lambda happened: events.FigureFell(1) in happened)
    assert_near(counts, {True: chance})


@pytest.mark.parametrize(("profile", "ours", "theirs", "chances"), MELEES)
def test_the_odds_of_a_bout(profile, ours, theirs, chances):
    assert odds.melee(ours, theirs) == chances == odds.melee(theirs, ours)[::-1]
    profiles = [{"name": "plus-one", "melee_bonus": 1}, {"name": "rider", "melee_die": 10, "melee_bonus": 2}]
    foes = "regular " + " ".join(["10,16", "11,16"][: len(theirs)])
    state = table(f"{profile} 10,10; officer 1,1", foes, profiles=profiles, friends=["regular 30,1"])
    counts = sampled(state, "orders 0 to 10,13", lambda happened: first(events.BoutFought, happened).loser)
    assert_near(counts, {None: chances[1], 0: chances[2]})


def test_the_odds_of_a_soup_explosion():
    assert odds.explosion(1) == F(8053, 839808)
    assert round(odds.explosion(3) * 100_000) == 18_444

    def reading(happened):
        return "boom" if events.GunExploded(0) in happened else first(events.CanisterFired, happened).hits

    counts = sampled(table(CREW, "regular 10,30"), "canister 1 3", reading)
    assert_near(counts, {"boom": F(18_444, 100_000)} | dict(list(enumerate(odds.canister(3, 4)))[3:10]))


def test_the_odds_of_a_shell():
    thirds = dict.fromkeys(("dud", "direct", "miss"), F(1, 3))
    assert odds.shell(4800) == thirds
    assert odds.shell(4801) == {"dud": F(1, 3), "direct": F(1, 6), "miss": F(1, 2)}
    assert_near(sampled(table(CREW), "shell 59,10", lambda happened: happened[0].flight), thirds)


def test_the_odds_of_controlling_bears():
    chances = {"free": F(25, 36), "halted": F(5, 36), "honey": F(1, 6), "rage": 0}
    assert odds.control(True, False, Intent.MOVE) == chances
    assert odds.control(False, True, Intent.HOLD) == {
        "free": F(2, 3),
        "halted": F(1, 6),
        "honey": 0,
        "rage": F(1, 6),
    }

    def reading(happened):
        return [each.temper for each in happened if isinstance(each, events.TemperTested)][-1]

    assert_near(sampled(table("bear-rider 10,10", honey=["60,10"]), "declare move", reading), chances)
