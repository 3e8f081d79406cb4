"""The tables that `gnomes odds` prints, for cases that are described without a battle.

This is the only module of a game that the command line may import. Every function raises Refusal for a case
that the rules do not allow.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from gnome_core.games.wars.game import GAME
from gnome_core.games.wars.options import Army, Options
from gnome_core.games.wars.refusals import Code
from gnome_core.games.wars.rules import odds
from gnome_core.games.wars.rules.fire import Aim, to_hit, with_own_cover
from gnome_core.games.wars.rules.howitzer import in_dead_zone, is_shell_range
from gnome_core.games.wars.rules.melee import is_bout, profile_dice
from gnome_core.games.wars.scenarios import ARMIES
from gnome_core.games.wars.scenarios.troops import built_in_army, by_name
from gnome_core.games.wars.state import Intent
from gnome_core.games.wars.table.armies import (
    CANISTER,
    GUN_RADIUS,
    PROFILES,
    WEAPONS,
    Profile,
    Role,
    Weapon,
    revival,
)
from gnome_core.games.wars.table.geometry import Length, Point, hundredths, inches
from gnome_core.games.wars.table.terrain import COVER, BarrierKind, Cover
from gnome_core.games.wars.validation import MAX_CREW
from gnome_core.options.from_table import normalised
from gnome_core.options.resolve import Written, resolve
from gnome_core.refusal import Refusal
from gnome_core.text.notation import known_word
from gnome_core.text.phrases import counted, listed

__all__ = [
    "MAX_CREW",
    "WEAPONS",
    "Cover",
    "OddsTable",
    "Setting",
    "bears",
    "howitzer",
    "hundredths",
    "melee",
    "shot",
    "treatment",
]


class Setting(NamedTuple):
    """Where weapons and profiles are looked up. Those of the built-in armies are always known."""

    scenario: str | Written | None = None
    """This is a built-in scenario's name, or a file's table."""
    armies: Sequence[str | Written] = ()


_DIE = re.compile(r"1?d([2-9]|[1-9][0-9])([+-][0-9]{1,2})?")


class OddsTable(NamedTuple):
    case: str
    """The case in words, as a heading."""
    chances: dict[str, Fraction]
    mean_hits: Fraction | None = None


def shot(
    setting: Setting,
    name: str,
    gap: Length,
    cover: Cover,
    *,
    riding: bool,
    opening: bool,
    bear: bool,
    target: str | None,
) -> OddsTable:
    """One figure fires the named weapon. With `opening`, a door or window gives the cover.

    `target` names the profile that is fired at, for its own cover, thick skin and saving throw.
    """
    weapons, profiles = _known_troops(setting)
    weapon = weapons[_known(name, weapons, "a weapon")]
    foe = profiles[_known(target, profiles, "a profile")] if target else Profile("target")
    cover = with_own_cover(weapon, COVER[BarrierKind.WINDOW] if opening else cover, foe.cover or Cover.OPEN)
    aim, saves = _aim(weapon, gap, cover, riding, opening), (bear or foe.bear, foe.save or 0)
    # A blast is saved once, however many dice hit (W63).
    down = odds.shot(aim.dice, aim.face, *saves, aim.dice if weapon.blast else 1)
    chances = {"hit": odds.shot(aim.dice, aim.face), "down": down, "unharmed": 1 - down}
    case = f"{weapon.name}, {counted(aim.dice, 'die', 'dice')}, {_describe_aim(aim)}"
    if weapon.blast:
        return OddsTable(f"{case}, with a blast {inches(weapon.blast)} across", chances)
    if weapon.spread:
        case = f"{case}, at a figure with no comrade within {inches(weapon.spread)} to share the hits"
        return OddsTable(case, chances, aim.dice * odds.at_least(aim.face))
    return OddsTable(case, chances)


def treatment(setting: Setting, name: str) -> OddsTable:
    """A medic of the named profile treats a fallen friend (W25, W64)."""
    medics = {key: each for key, each in _known_troops(setting)[1].items() if each.role is Role.MEDIC}
    sides, needed = revival(medic := medics[_known(name, medics, "a medic")])
    revived = odds.at_least(needed, sides)
    return OddsTable(
        f"{medic.name}, who needs {needed} on a d{sides}", {"revived": revived, "dead": 1 - revived}
    )


def melee(
    setting: Setting, attackers: Sequence[str], defenders: Sequence[str], *, close_order: bool
) -> OddsTable:
    """The attackers' chances in one bout. Each figure is a profile's name, or a die such as "d10+2"."""
    _, profiles = _known_troops(setting)

    def profile(word: str) -> Profile:
        if die := _DIE.fullmatch(word.lower().replace(" ", "")):
            return Profile(word, melee_die=int(die[1]), melee_bonus=int(die[2] or 0), close_order=True)
        return profiles[_known(word, profiles, "a profile, or a die such as d10+2")]

    ours = tuple(profile_dice(profile(word), False) for word in attackers)
    theirs = tuple(profile_dice(profile(word), close_order) for word in defenders)
    if not is_bout(len(ours), len(theirs)):
        raise Refusal(Code.BAD_PAIRING, "", "A bout is one figure against one or two (W19).")
    chances = dict(zip(("win", "tie", "lose"), odds.melee(ours, theirs), strict=True))
    return OddsTable(f"{_describe_dice(ours)} against {_describe_dice(theirs)}", chances)


def howitzer(setting: Setting, gap: Length, cover: Cover, crew: int) -> OddsTable:
    """A gun fires canister or a shell, whichever the range calls for."""
    options = _options(setting)
    if is_shell_range(gap):
        if in_dead_zone(options, Point(0, 0), Point(GUN_RADIUS + gap, 0)):
            raise Refusal(Code.OUT_OF_RANGE, "", f"{inches(gap)} is in this scenario's dead zone (W29).")
        flights = {str(flight): chance for flight, chance in odds.shell(gap).items()}
        return OddsTable(f"a shell at {inches(gap)}", flights)
    aim = _aim(CANISTER, gap, cover)
    hits = odds.canister(crew, aim.face)
    chances = {"explosion": odds.explosion(crew)} | {counted(n, "hit"): p for n, p in enumerate(hits)}
    mean = sum((count * chance for count, chance in enumerate(hits)), Fraction())
    return OddsTable(
        f"canister with {crew} crew, {aim.dice * crew} dice, {_describe_aim(aim)}", chances, mean
    )


def bears(*, honey: bool, shot_at: bool, hold: bool) -> OddsTable:
    """A bear unit rolls to see whether it does as its owner has declared (W34)."""
    chances = odds.control(honey, shot_at, Intent.HOLD if hold else Intent.MOVE)
    facts = [
        "bears told to hold" if hold else "bears told to move or charge",
        "honey on the table" if honey else "no honey",
        "shot at" if shot_at else "not shot at",
    ]
    return OddsTable(", ".join(facts), {str(temper): chance for temper, chance in chances.items()})


def _options(setting: Setting) -> Options:
    if setting == Setting():
        return Options()
    options = resolve(GAME, 2, setting.scenario, {"armies": list(setting.armies)} if setting.armies else None)
    assert isinstance(options, Options)
    return GAME.initial(options, 2).board.options  # This refuses a scenario that could not be played.


def _known_troops(setting: Setting) -> tuple[dict[str, Weapon], dict[str, Profile]]:
    """Returns the weapons and the profiles by name. The setting's own replace any that are built in."""
    owners: list[Army | Options] = [*(built_in_army(name, "army") for name in ARMIES), _options(setting)]
    weapons = by_name(WEAPONS, [each for owner in owners for each in owner.weapons])
    return weapons, by_name(PROFILES, [each for owner in owners for each in owner.profiles])


def _known(name: str, known: Iterable[str], what: str) -> str:
    spellings = [each.replace("_", "-") for each in known]
    return normalised(known_word(normalised(name).replace("_", "-"), spellings, what))


def _aim(weapon: Weapon, gap: Length, cover: Cover, riding: bool = False, opening: bool = False) -> Aim:
    if not (aim := to_hit(weapon, gap, cover, riding, opening)):
        message = f"The target is {inches(gap)} away, and the {weapon.name} reaches {inches(weapon.reach)}."
        raise Refusal(Code.OUT_OF_RANGE, "", message)
    return aim


def _describe_aim(aim: Aim) -> str:
    where = f"at {inches(aim.range)}, {'in the open' if aim.cover is Cover.OPEN else f'in {aim.cover} cover'}"
    if not aim.can_hit:
        return f"{where}: it would need {aim.face}, so it cannot be fired (W13)"
    return f"{where}: {'it cannot miss' if aim.face == 1 else f'hits on {aim.face} or more'}"


def _describe_dice(dice: Iterable[odds.Die]) -> str:
    return listed(f"d{sides}{modifier:+}" if modifier else f"d{sides}" for sides, modifier in dice)
