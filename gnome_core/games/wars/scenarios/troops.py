"""Reads the weapons, profiles and rosters that scenario files and army files share, and reads armies."""

from collections.abc import Container, Iterable, Mapping
from functools import cache
from typing import Annotated, NamedTuple, TypeVar

from msgspec import UNSET, Meta, UnsetType, structs

from gnome_core.games.wars.options import (
    MAX_IN_A_UNIT,
    MAX_IN_AN_ARMY,
    Army,
    ArmyUnit,
    Commander,
    Few,
    check_counts,
)
from gnome_core.games.wars.scenarios import ARMIES
from gnome_core.games.wars.scenarios.spelling import Counts, in_inches
from gnome_core.games.wars.table import armies
from gnome_core.games.wars.table.armies import Band, Cost, Name, Profile, Role, Roster, Weapon
from gnome_core.games.wars.table.geometry import INCH
from gnome_core.games.wars.table.terrain import Cover
from gnome_core.games.wars.validation import check_distinct
from gnome_core.options import from_table, toml
from gnome_core.options.from_table import normalised
from gnome_core.refusal import bad_option
from gnome_core.text.phrases import escaped, hint, quoted
from gnome_core.values import Value

Named = TypeVar("Named", bound=Weapon | Profile | Roster)


class _Band(Value):
    to: Annotated[int, in_inches(1, 200 * INCH)]
    needs: armies.Needs


class _Weapon(Value):
    name: Name
    bands: Annotated[tuple[_Band, ...], Meta(min_length=1, max_length=8)]
    dice: armies.DiceCount = 1
    thrown: bool = False
    spread: Annotated[int, in_inches(1, armies.MAX_SPREAD)] | UnsetType = UNSET
    blast: Annotated[int, in_inches(1, armies.MAX_SPREAD)] | UnsetType = UNSET


class _Profile(Value):
    name: Name
    weapon: Name | None = None
    melee_die: armies.MeleeDie = 6
    melee_bonus: armies.MeleeBonus = 0
    role: Role = Role.TROOPER
    move: Annotated[int, in_inches(0, 36 * INCH)] = 12 * INCH
    bear: bool = False
    needs_officer: bool = False
    close_order: bool = False
    limit: armies.Limit | None = None
    cost: Cost | UnsetType = UNSET
    cover: Cover | UnsetType = UNSET
    save: armies.Needs | UnsetType = UNSET
    morale: armies.Needs | UnsetType = UNSET
    needs_in_play: Name | UnsetType = UNSET
    mounted: bool | UnsetType = UNSET
    charge_die: armies.MeleeDie | UnsetType = UNSET
    heal_die: armies.MeleeDie | UnsetType = UNSET
    heal_needs: armies.DieFace | UnsetType = UNSET


class _Roster(Value):
    name: Name
    figures: Counts
    gun: bool = False


class TroopsTable(Value):
    """The keys that are the same in a scenario file and an army file."""

    weapons: Annotated[tuple[_Weapon, ...], Few] = ()
    profiles: Annotated[tuple[_Profile, ...], Few] = ()
    rosters: Annotated[tuple[_Roster, ...], Few] = ()


class UnitTable(Value):
    """The keys of a unit that are the same in a scenario file and an army file."""

    name: Name
    roster: Name | None = None
    figures: Counts = ()
    commander: Commander | UnsetType = UNSET
    gun_cost: Cost | UnsetType = UNSET


class _ArmyUnit(UnitTable):
    gun: bool = False


class _Army(TroopsTable, kw_only=True):
    name: Name
    game: str = "wars"
    units: Annotated[tuple[_ArmyUnit, ...], Meta(max_length=MAX_IN_AN_ARMY)] = ()


class Troops(NamedTuple):
    weapons: tuple[Weapon, ...]
    profiles: tuple[Profile, ...]
    units: list[Roster]
    """Each unit has a roster, whose figures are the names of profiles as they are defined."""


def read_troops(file: TroopsTable, units: Iterable[UnitTable], prefix: str = "") -> Troops:
    """Looks up every name in any letter case. `prefix` opens the key of a mistake."""
    for key in ("weapons", "profiles", "rosters"):
        check_distinct(prefix + key, [each.name for each in getattr(file, key)])
    weapons = tuple(map(_weapon, file.weapons))
    known_weapons = by_name(armies.WEAPONS, weapons)
    named = by_name(armies.PROFILES, [Profile(each.name) for each in file.profiles])
    profiles = tuple(
        _profile(each, known_weapons, named, f"{prefix}profiles[{i}]") for i, each in enumerate(file.profiles)
    )
    own = [
        Roster(each.name, _spelled_out(each.figures, named, f"{prefix}rosters[{i}].figures"), each.gun)
        for i, each in enumerate(file.rosters)
    ]
    rosters = by_name(armies.ROSTERS, own)
    chosen = [_roster(unit, rosters, named, f"{prefix}units[{i}]") for i, unit in enumerate(units)]
    check_counts(sum(len(roster.figures) for roster in chosen), 0)
    return Troops(weapons, profiles, chosen)


def is_army(table: Mapping[str, object]) -> bool:
    """Tells an army's file from a scenario's: its units have no side, and it has a name or they no place."""
    keys = {normalised(key): value for key, value in table.items()}
    units = keys.get("units", [])
    tables = [each for each in units if isinstance(each, Mapping)] if isinstance(units, list) else []
    unit_keys = {normalised(key) for each in tables for key in each}
    if "side" in unit_keys or "zones" in keys:
        return False
    return "name" in keys or bool(tables and not unit_keys & {"at", "positions"})


def read_army(written: object, key: str = "") -> Army:
    """Reads an army file's table, or the name of a built-in army."""
    if isinstance(written, str):
        return built_in_army(written, key)
    prefix = f"{key}." if key else ""
    if not isinstance(written, Mapping):
        raise bad_option(key, f"expected a built-in army's name or an army's table, found {quoted(written)}.")
    check_misplaced_keys(written, {"game", "units", "profiles", "rosters"}, "army", prefix)
    file = from_table.read(written, _Army, key)
    if normalised(file.game) != "wars":
        raise bad_option(f"{prefix}game", f'the army is for {quoted(file.game)}, not "wars".')
    troops, units = read_troops(file, file.units, prefix), []
    for i, (unit, roster) in enumerate(zip(file.units, troops.units, strict=True)):
        if (count := len(roster.figures)) > MAX_IN_A_UNIT:
            raise bad_option(
                f"{prefix}units[{i}].figures", f"must number 1 to {MAX_IN_A_UNIT}, not {count}.", "W39"
            )
        units.append(
            ArmyUnit(unit.name, roster.figures, unit.gun or roster.gun, unit.commander, unit.gun_cost)
        )
    return Army(file.name, tuple(units), troops.profiles, troops.weapons)


def built_in_army(name: str, key: str) -> Army:
    if normalised(name) not in ARMIES:
        raise bad_option(
            key, f"there is no built-in army {quoted(name)}. {hint(name.lower(), ARMIES)}", "W51"
        )
    return _built_in_army(normalised(name))


@cache
def _built_in_army(name: str) -> Army:
    return read_army(toml.read_toml(ARMIES[name]))


def check_misplaced_keys(
    table: Mapping[str, object], outer: Container[str], whole: str, prefix: str = ""
) -> None:
    """Refuses a top-level key that is under a [[heading]], where TOML puts a line added at a file's end."""
    for key, entries in table.items():
        for i, entry in enumerate(
            entries if isinstance(entries, list) and normalised(key) != "armies" else ()
        ):
            for inner in entry if isinstance(entry, Mapping) else ():
                if normalised(inner) in outer:
                    problem = f"this key is for the whole {whole}, so it goes above the first [[heading]]."
                    raise bad_option(prefix + escaped(f"{key[:64]}[{i}].{inner[:64]}"), problem)


def by_name(built_in: Iterable[Named], own: Iterable[Named]) -> dict[str, Named]:
    return {normalised(each.name): each for each in (*built_in, *own)}


def _find(name: str, known: Mapping[str, Named], key: str) -> Named:
    if normalised(name) not in known:
        advice = hint(name.lower(), [each.name for each in known.values()])
        raise bad_option(key, f"{quoted(name)} is not defined. {advice}", "W38")
    return known[normalised(name)]


def _weapon(weapon: _Weapon) -> Weapon:
    """A weapon that replaces a built-in one takes its spelling, so that built-in profiles still find it."""
    name = by_name(armies.WEAPONS, ()).get(normalised(weapon.name), weapon).name
    bands = tuple(Band(band.to, band.needs) for band in weapon.bands)
    return Weapon(name, bands, weapon.dice, weapon.thrown, weapon.spread, weapon.blast)


def _profile(
    profile: _Profile, weapons: Mapping[str, Weapon], profiles: Mapping[str, Profile], key: str
) -> Profile:
    weapon = profile.weapon and _find(profile.weapon, weapons, f"{key}.weapon").name
    needed = profile.needs_in_play and _find(profile.needs_in_play, profiles, f"{key}.needs_in_play").name
    return Profile(**structs.asdict(structs.replace(profile, weapon=weapon, needs_in_play=needed)))


def _spelled_out(counts: Counts, profiles: Mapping[str, Profile], key: str) -> tuple[str, ...]:
    check_counts(sum(count for _, count in counts), 0)
    return tuple(each for name, count in counts for each in [_find(name, profiles, key).name] * count)


def _roster(
    unit: UnitTable, rosters: Mapping[str, Roster], profiles: Mapping[str, Profile], key: str
) -> Roster:
    roster = _find(unit.roster, rosters, f"{key}.roster") if unit.roster else Roster("", ())
    figures = _spelled_out(
        unit.figures or tuple((name, 1) for name in roster.figures), profiles, f"{key}.figures"
    )
    if not figures:
        raise bad_option(key, "give it a roster, or at least one figure.")
    return structs.replace(roster, figures=figures)
