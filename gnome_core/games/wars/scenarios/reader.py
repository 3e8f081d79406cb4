"""Reads scenario files, whose lengths are in inches, into typed options."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, TypeVar

from msgspec import Meta, structs

from gnome_core.games.wars.options import (
    MAX_FIGURES,
    Deployment,
    Edge,
    Few,
    Objective,
    Options,
    Placement,
    Side,
    Title,
    Turns,
    check_counts,
)
from gnome_core.games.wars.scenarios import SCENARIOS
from gnome_core.games.wars.table import armies, layout
from gnome_core.games.wars.table.armies import Band, Name, Profile, Role, Roster, Weapon
from gnome_core.games.wars.table.geometry import INCH, Length, Point, hundredths, inches
from gnome_core.games.wars.table.terrain import Barrier, BarrierKind
from gnome_core.games.wars.validation import check_distinct, check_on_table
from gnome_core.options import from_table, toml
from gnome_core.options.from_table import normalised
from gnome_core.refusal import bad_option
from gnome_core.text.phrases import hint, printable, quoted
from gnome_core.values import Value

Named = TypeVar("Named", bound=Weapon | Profile | Roster)

WIDTH, DEPTH, TURNS, EDGES = 48 * INCH, 36 * INCH, 6, (Edge.SOUTH, Edge.NORTH)


def _length(value: object, key: str) -> Length:
    if (length := hundredths(str(value))) is None:
        expected = 'expected inches with at most two decimals, such as 12, 12.5 or "12in"'
        raise bad_option(key, f"{expected}, found {quoted(value)}.")
    return length


def _inches(minimum: Length, maximum: Length) -> Meta:
    def read(value: object, key: str) -> Length:
        if not minimum <= (length := _length(value, key)) <= maximum:
            raise bad_option(
                key, f"must be from {inches(minimum)} to {inches(maximum)}, not {inches(length)}."
            )
        return length

    return Meta(extra={"read": read})


def _point(value: object, key: str) -> Point:
    pair = value.split(",") if isinstance(value, str) else value
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise bad_option(key, f"expected a point such as [12, 4.5], found {quoted(value)}.")
    return Point(_length(pair[0], f"{key}[0]"), _length(pair[1], f"{key}[1]"))


def _counts(value: object, key: str) -> tuple[tuple[str, int], ...]:
    """Reads a table of counts by profile, or a list with a profile for each figure."""
    if isinstance(value, Mapping):
        count: Any = Annotated[int, Meta(ge=0, le=MAX_FIGURES)]
        return tuple(
            (str(k), from_table.read(v, count, f"{key}.{printable(str(k)[:64])}")) for k, v in value.items()
        )
    return tuple((name, 1) for name in from_table.read(value, tuple[str, ...], key))


Place = Annotated[Point, Meta(extra={"read": _point})]
Counts = Annotated[tuple[tuple[str, int], ...], Meta(extra={"read": _counts})]


class _Band(Value):
    to: Annotated[int, _inches(1, 200 * INCH)]
    needs: armies.Needs


class _Weapon(Value):
    name: Name
    bands: Annotated[tuple[_Band, ...], Meta(min_length=1, max_length=8)]
    dice: armies.DiceCount = 1
    thrown: bool = False


class _Profile(Value):
    name: Name
    weapon: Name | None = None
    melee_die: armies.MeleeDie = 6
    melee_bonus: armies.MeleeBonus = 0
    role: Role = Role.TROOPER
    move: Annotated[int, _inches(0, 36 * INCH)] = 12 * INCH
    bear: bool = False
    needs_officer: bool = False
    close_order: bool = False
    limit: armies.Limit | None = None


class _Roster(Value):
    name: Name
    figures: Counts
    gun: bool = False


class _Unit(Value):
    name: Name
    side: Side
    roster: Name | None = None
    figures: Counts = ()
    at: Place | None = None
    ranks: Annotated[int, Meta(ge=1, le=100)] = 2
    spacing: Annotated[int, _inches(0, 12 * INCH)] = layout.SPACING
    positions: tuple[Place, ...] = ()
    gun: Place | None = None


class _Barrier(Value):
    kind: BarrierKind
    points: Annotated[tuple[Place, ...], Meta(min_length=2)]


class _Building(Value):
    corners: Annotated[tuple[Place, ...], Meta(min_length=2, max_length=2)]
    doors: Annotated[tuple[Place, ...], Few] = ()
    windows: Annotated[tuple[Place, ...], Few] = ()


class _Objective(Value):
    name: Name
    at: Place


class _File(Value):
    title: Title = ""
    width: Annotated[int, _inches(24 * INCH, 144 * INCH)] = WIDTH
    depth: Annotated[int, _inches(24 * INCH, 72 * INCH)] = DEPTH
    turns: Turns = TURNS
    edges: Annotated[tuple[Edge, ...], Meta(min_length=2, max_length=2)] = EDGES
    howitzer_dead_zone: bool = False
    weapons: Annotated[tuple[_Weapon, ...], Few] = ()
    profiles: Annotated[tuple[_Profile, ...], Few] = ()
    rosters: Annotated[tuple[_Roster, ...], Few] = ()
    units: Annotated[tuple[_Unit, ...], Meta(min_length=2, max_length=MAX_FIGURES)] = ()
    barriers: tuple[_Barrier, ...] = ()
    buildings: Annotated[tuple[_Building, ...], Meta(max_length=500)] = ()
    honey: Annotated[tuple[Place, ...], Few] = ()
    objectives: Annotated[tuple[_Objective, ...], Few] = ()


# Within a profile, "weapons" is more likely to be a typo for "weapon" than a misplaced key.
_OUTER_KEYS = frozenset(_File.__struct_fields__) - {"weapons"}


def read_options(table: Mapping[str, object]) -> Options:
    """Reads a file's table. One with no units overrides `skirmish`, key by key."""
    given = {normalised(key) for key in table}
    if not given:
        return Options()
    if "units" not in given:
        table = {key: value for key, value in _skirmish_table().items() if key not in given} | dict(table)
    _check_misplaced_keys(table)
    file = from_table.read(table, _File)
    for key in ("weapons", "profiles", "rosters"):
        check_distinct(key, [each.name for each in getattr(file, key)])
    weapons = [_weapon(each) for each in file.weapons]
    known = by_name(armies.WEAPONS, weapons)
    profiles = [_profile(each, known, f"profiles[{i}].weapon") for i, each in enumerate(file.profiles)]
    return Options(
        title=file.title,
        width=file.width,
        depth=file.depth,
        turns=file.turns,
        edges=file.edges,
        howitzer_dead_zone=file.howitzer_dead_zone,
        weapons=tuple(weapons),
        profiles=tuple(profiles),
        units=_units(file, by_name(armies.PROFILES, profiles)),
        barriers=_barriers(file),
        honey=file.honey,
        objectives=tuple(Objective(each.name, each.at) for each in file.objectives),
    )


def _check_misplaced_keys(table: Mapping[str, object]) -> None:
    """Refuses a top-level key that is under a [[heading]], where TOML puts a line added at a file's end."""
    for key, entries in table.items():
        for i, entry in enumerate(entries if isinstance(entries, list) else ()):
            for inner in entry if isinstance(entry, Mapping) else ():
                if normalised(inner) in _OUTER_KEYS:
                    problem = "this key is for the whole scenario, so it goes above the first [[heading]]."
                    raise bad_option(printable(f"{key[:64]}[{i}].{inner[:64]}"), problem)


@cache
def skirmish() -> Options:
    return read_options(_skirmish_table())


def _skirmish_table() -> dict[str, object]:
    return {key: value for key, value in toml.read_toml(SCENARIOS["skirmish"]).items() if key != "game"}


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
    return Weapon(name, tuple(Band(band.to, band.needs) for band in weapon.bands), weapon.dice, weapon.thrown)


def _profile(profile: _Profile, weapons: Mapping[str, Weapon], key: str) -> Profile:
    weapon = profile.weapon and _find(profile.weapon, weapons, key).name
    return Profile(**structs.asdict(structs.replace(profile, weapon=weapon)))


def _spelled_out(counts: Counts, profiles: Mapping[str, Profile], key: str) -> tuple[str, ...]:
    check_counts(sum(count for _, count in counts), 0)
    return tuple(each for name, count in counts for each in [_find(name, profiles, key).name] * count)


def _units(file: _File, profiles: Mapping[str, Profile]) -> tuple[Deployment, ...]:
    own = [
        Roster(each.name, _spelled_out(each.figures, profiles, f"rosters[{i}].figures"), each.gun)
        for i, each in enumerate(file.rosters)
    ]
    rosters, chosen = by_name(armies.ROSTERS, own), []
    for i, unit in enumerate(file.units):
        roster = _find(unit.roster, rosters, f"units[{i}].roster") if unit.roster else Roster("", ())
        if unit.figures:
            roster = structs.replace(
                roster, figures=_spelled_out(unit.figures, profiles, f"units[{i}].figures")
            )
        if not roster.figures:
            raise bad_option(f"units[{i}]", "give it a roster, or at least one figure.")
        chosen.append(roster)
    check_counts(sum(len(roster.figures) for roster in chosen), 0)
    return tuple(
        _deployed(
            unit,
            [profiles[normalised(name)] for name in roster.figures],
            roster.gun,
            file.edges,
            f"units[{i}]",
        )
        for i, (unit, roster) in enumerate(zip(file.units, chosen, strict=True))
    )


def _deployed(
    unit: _Unit, figures: list[Profile], crew: bool, edges: tuple[Edge, ...], key: str
) -> Deployment:
    gun, edge = unit.gun or (unit.at if crew else None), edges[unit.side]
    places = list(unit.positions)
    if places and len(places) != len(figures):
        raise bad_option(f"{key}.positions", f"{len(places)} are given for {len(figures)} figures.")
    if places and unit.at and (unit.gun or not crew):
        raise bad_option(f"{key}.at", "give the unit's centre or its figures' positions, not both.")
    if crew and not gun:
        raise bad_option(f"{key}.gun", "missing.")
    if not places and gun and unit.at in (None, gun):
        places = layout.crew(gun, len(figures), edge)
    elif not places and unit.at:
        pitch = 2 * figures[0].radius + unit.spacing
        places = layout.block(unit.at, len(figures), unit.ranks, pitch, edge)
    elif not places:
        raise bad_option(f"{key}.at", "missing: give the unit's centre, or its figures' positions.")
    placements = tuple(Placement(each.name, at) for each, at in zip(figures, places, strict=True))
    return Deployment(unit.name, unit.side, placements, gun)


def _barriers(file: _File) -> tuple[Barrier, ...]:
    """Mistakes are caught here, where they can be named by the file's own keys."""
    found = []
    for i, barrier in enumerate(file.barriers):
        for j, at in enumerate(barrier.points):
            check_on_table(at, file.width, file.depth, f"barriers[{i}].points[{j}]")
            if j and at == barrier.points[j - 1]:
                raise bad_option(f"barriers[{i}].points[{j}]", f"{at} repeats the point before it.", "W3")
        found += [Barrier(barrier.kind, start, end) for start, end in pairwise(barrier.points)]
    for i, building in enumerate(file.buildings):
        for j, at in enumerate(building.corners):
            check_on_table(at, file.width, file.depth, f"buildings[{i}].corners[{j}]")
        found += layout.building(building.corners, building.doors, building.windows, f"buildings[{i}]")
    check_counts(0, len(found))
    return tuple(found)
