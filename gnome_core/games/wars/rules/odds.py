"""Exact chances, worked out from the tables that the rules themselves use."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import comb, prod

from gnome_core.caching import CacheBudget
from gnome_core.games.wars.events import Flight, Temper
from gnome_core.games.wars.rules.bears import TEMPERS, temper_rolls
from gnome_core.games.wars.rules.fire import Aim, endangered
from gnome_core.games.wars.rules.howitzer import SOUP_LIMIT, flight_of
from gnome_core.games.wars.rules.recorder import THICK_SKIN_PIERCED
from gnome_core.games.wars.state import Intent, State
from gnome_core.games.wars.table.armies import CANISTER, Weapon
from gnome_core.games.wars.table.figures import Figure
from gnome_core.games.wars.table.geometry import Length

Die = tuple[int, int]
"""A die is its number of sides and its modifier."""

_SIXTH = Fraction(1, 6)


def at_least(face: int, sides: int = 6) -> Fraction:
    return Fraction(min(max(sides + 1 - face, 0), sides), sides)


@CacheBudget(megabytes=4).cache
def shot(
    dice: int, face: int, bear: bool = False, save: int = 0, sharers: int = 1, place: int = 0
) -> Fraction:
    """Returns the chance that a figure goes down, if each die hits on `face` or more.

    The hits are dealt in turn to `sharers` figures (W62), among whom this one has `place`, from 0.
    """
    cancelled = 1 - unsaved(bear, save)
    return 1 - sum(
        (
            _binomial(dice, hits, at_least(face)) * cancelled ** len(range(place, hits, sharers))
            for hits in range(dice + 1)
        ),
        Fraction(),
    )


@cache
def unsaved(bear: bool, save: int) -> Fraction:
    """Returns the chance that one hit gets past thick skin and a saving throw. A `save` of 0 is none."""
    return (at_least(THICK_SKIN_PIERCED) if bear else Fraction(1)) * (1 - at_least(save) if save else 1)


def hit_chances(
    state: State, shooter: Figure, weapon: Weapon, aim: Aim, target: Figure, saves: bool = False
) -> list[tuple[Figure, Fraction]]:
    """Lists each figure that a shot could harm, from the target on, with its chance of being hit.

    With `saves`, it is the chance of going down, though walls that may shelter it from a blast are ignored.
    """
    figures, chances = [target, *endangered(state, shooter, weapon, target)], []
    for place, each in enumerate(figures):
        profile = state.profile(each)
        armour = (profile.bear, profile.save or 0) if saves else (False, 0)
        # However many dice hit, there is one blast, so each figure takes what the first of as many would.
        share = (aim.dice, 0) if weapon.blast else (len(figures), place)
        chances.append((each, shot(aim.dice, aim.face, *armour, *share)))
    return chances


@CacheBudget(megabytes=4).cache
def melee(ours: tuple[Die, ...], theirs: tuple[Die, ...]) -> tuple[Fraction, Fraction, Fraction]:
    """Returns the chances that our party wins, ties and loses, before any thick skin."""
    totals = range(min(bonus for _, bonus in ours) + 1, max(sum(die) for die in ours) + 1)
    win = tie = Fraction()
    for best in totals:
        chance = _at_most(ours, best) - _at_most(ours, best - 1)
        win += chance * _at_most(theirs, best - 1)
        tie += chance * (_at_most(theirs, best) - _at_most(theirs, best - 1))
    return win, tie, 1 - win - tie


def _at_most(dice: Sequence[Die], total: int) -> Fraction:
    return Fraction(prod(1 - at_least(total + 1 - bonus, sides) for sides, bonus in dice))


def _binomial(dice: int, count: int, chance: Fraction) -> Fraction:
    return comb(dice, count) * chance**count * (1 - chance) ** (dice - count)


@cache
def _no_explosion_chance(ones: int, room: int = SOUP_LIMIT - 1) -> Fraction:
    """Returns the chance that this many rerolled dice add up to no more than `room` (W28)."""
    if room < 0 or not ones:
        return Fraction(1 if room >= 0 else 0)
    return _SIXTH * sum(_no_explosion_chance(ones - 1, room - face) for face in range(1, 7))


@cache
def canister(crew: int, face: int) -> tuple[Fraction, ...]:
    """For each number of hits from 0, returns the chance that the gun scores them and does not explode."""
    dice = CANISTER.dice * crew
    hit = at_least(face) / (1 - _SIXTH)  # This is for a die that is not a 1, which never hits.
    chances = [Fraction()] * (dice + 1)
    for ones in range(dice + 1):
        for hits in range(dice - ones + 1):
            chances[hits] += (
                _binomial(dice, ones, _SIXTH) * _no_explosion_chance(ones) * _binomial(dice - ones, hits, hit)
            )
    return tuple(chances)


@cache
def explosion(crew: int) -> Fraction:
    return 1 - sum(canister(crew, 6), Fraction())


def shell(gap: Length) -> dict[Flight, Fraction]:
    faces = Counter(flight_of(face, gap) for face in range(1, 7))
    return {flight: faces[flight] * _SIXTH for flight in Flight}


def control(honey: bool, shot_at: bool, intent: Intent) -> dict[Temper, Fraction]:
    chances = dict.fromkeys(Temper, Fraction()) | {Temper.FREE: Fraction(1)}
    for purpose in temper_rolls(honey, shot_at, intent):
        each_face = chances[Temper.FREE] * _SIXTH
        for temper in TEMPERS[purpose].values():
            chances[temper] += each_face
            chances[Temper.FREE] -= each_face
    return chances
