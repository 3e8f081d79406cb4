"""Reads scenario files, whose lengths are in inches, into typed options."""

from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from gnome_core.games.wars.options import (
    MAX_AREAS,
    MAX_COMMAND_RANGE,
    MAX_FIGURES,
    Army,
    Budget,
    Deployment,
    Edge,
    Few,
    Objective,
    Options,
    Placement,
    Side,
    Title,
    Turns,
    Zone,
    check_counts,
)
from gnome_core.games.wars.scenarios import SCENARIOS
from gnome_core.games.wars.scenarios.spelling import Spot, in_inches
from gnome_core.games.wars.scenarios.troops import (
    TroopsTable,
    UnitTable,
    by_name,
    check_misplaced_keys,
    is_army,
    read_army,
    read_troops,
)
from gnome_core.games.wars.table import armies, layout
from gnome_core.games.wars.table.areas import Area, AreaKind, Corners
from gnome_core.games.wars.table.armies import Name, Profile
from gnome_core.games.wars.table.geometry import INCH, Point
from gnome_core.games.wars.table.terrain import Barrier, BarrierKind
from gnome_core.games.wars.validation import check_on_table
from gnome_core.options import from_table, toml
from gnome_core.options.from_table import normalised
from gnome_core.refusal import bad_option
from gnome_core.values import Value

WIDTH, DEPTH, TURNS, EDGES = 48 * INCH, 36 * INCH, 6, (Edge.SOUTH, Edge.NORTH)
NOWHERE = Point(0, 0)
"""A unit in reserve has this for each of its points."""


def _armies(value: object, key: str) -> tuple[Army, ...]:
    """Reads a list of armies, or one army by itself."""
    written = value if isinstance(value, list | tuple) else [value]
    if len(written) > 2:
        raise bad_option(key, f"must be at most 2 items, one for each side, not {len(written):,}.", "W51")
    return tuple(read_army(each, f"{key}[{i}]") for i, each in enumerate(written))


class _Unit(UnitTable, kw_only=True):
    side: Side
    at: Spot | None = None
    ranks: Annotated[int, Meta(ge=1, le=100)] = 2
    spacing: Annotated[int, in_inches(0, 12 * INCH)] = layout.SPACING
    positions: tuple[Spot, ...] = ()
    gun: Spot | None = None


class _Barrier(Value):
    kind: BarrierKind
    points: Annotated[tuple[Spot, ...], Meta(min_length=2)]


class _Building(Value):
    corners: Annotated[tuple[Spot, ...], Meta(min_length=2, max_length=2)]
    doors: Annotated[tuple[Spot, ...], Few] = ()
    windows: Annotated[tuple[Spot, ...], Few] = ()


class _Objective(Value):
    name: Name
    at: Spot


class _Zone(Value):
    corners: Annotated[tuple[Spot, ...], Meta(min_length=2, max_length=2)]


class _Area(Value):
    kind: AreaKind
    points: Annotated[tuple[Spot, ...], Corners]


class _File(TroopsTable):
    title: Title = ""
    width: Annotated[int, in_inches(24 * INCH, 144 * INCH)] = WIDTH
    depth: Annotated[int, in_inches(24 * INCH, 72 * INCH)] = DEPTH
    turns: Turns = TURNS
    edges: Annotated[tuple[Edge, ...], Meta(min_length=2, max_length=2)] = EDGES
    howitzer_dead_zone: bool = False
    units: Annotated[tuple[_Unit, ...], Meta(min_length=2, max_length=MAX_FIGURES)] = ()
    barriers: tuple[_Barrier, ...] = ()
    buildings: Annotated[tuple[_Building, ...], Meta(max_length=500)] = ()
    honey: Annotated[tuple[Spot, ...], Few] = ()
    objectives: Annotated[tuple[_Objective, ...], Few] = ()
    command_range: Annotated[int, in_inches(0, MAX_COMMAND_RANGE)] | UnsetType = UNSET
    armies: Annotated[tuple[Army, ...], Meta(extra={"read": _armies})] = ()
    budget: Budget | UnsetType = UNSET
    zones: Annotated[tuple[_Zone, ...], Meta(min_length=2, max_length=2)] = ()
    areas: Annotated[tuple[_Area, ...], Meta(max_length=MAX_AREAS)] = ()


# Within a profile, "weapons" is more likely to be a typo for "weapon" than a misplaced key.
_OUTER_KEYS = frozenset(_File.__struct_fields__) - {"weapons"}


def read_options(table: Mapping[str, object]) -> Options:
    """Reads a file's table. One with neither units nor zones overrides `skirmish`, key by key."""
    given = {normalised(key) for key in table}
    if not given:
        return Options()
    if {"name", "units"} <= given and is_army(table):
        raise bad_option(
            "scenario", "this file is an army. Give it as one of the armies of a scenario.", "W51"
        )
    if not given & {"units", "zones"}:
        table = {key: value for key, value in _skirmish_table().items() if key not in given} | dict(table)
    check_misplaced_keys(table, _OUTER_KEYS, "scenario")
    file = from_table.read(table, _File)
    troops = read_troops(file, file.units)
    profiles = by_name(armies.PROFILES, troops.profiles)
    return Options(
        title=file.title,
        width=file.width,
        depth=file.depth,
        turns=file.turns,
        edges=file.edges,
        howitzer_dead_zone=file.howitzer_dead_zone,
        weapons=troops.weapons,
        profiles=troops.profiles,
        units=tuple(
            _deployed(
                file, unit, [profiles[normalised(name)] for name in roster.figures], roster.gun, f"units[{i}]"
            )
            for i, (unit, roster) in enumerate(zip(file.units, troops.units, strict=True))
        ),
        barriers=_barriers(file),
        honey=file.honey,
        objectives=tuple(Objective(each.name, each.at) for each in file.objectives),
        command_range=file.command_range,
        armies=file.armies or UNSET,
        budget=file.budget,
        zones=tuple(_zone(*each.corners) for each in file.zones) or UNSET,
        areas=tuple(Area(each.kind, each.points) for each in file.areas) or UNSET,
    )


@cache
def skirmish() -> Options:
    return read_options(_skirmish_table())


def _skirmish_table() -> dict[str, object]:
    return {key: value for key, value in toml.read_toml(SCENARIOS["skirmish"]).items() if key != "game"}


def _zone(a: Point, b: Point) -> Zone:
    return Zone(Point(min(a.x, b.x), min(a.y, b.y)), Point(max(a.x, b.x), max(a.y, b.y)))


def _deployed(file: _File, unit: _Unit, figures: list[Profile], crew: bool, key: str) -> Deployment:
    if reserve := bool(file.zones) and not (unit.at or unit.positions or unit.gun):
        places, gun = [NOWHERE] * len(figures), NOWHERE if crew else None
    else:
        places, gun = _places(unit, figures, crew, file.edges[unit.side], key)
    placements = tuple(Placement(each.name, at) for each, at in zip(figures, places, strict=True))
    return Deployment(unit.name, unit.side, placements, gun, unit.commander, reserve or UNSET, unit.gun_cost)


def _places(
    unit: _Unit, figures: list[Profile], crew: bool, edge: Edge, key: str
) -> tuple[list[Point], Point | None]:
    """Returns where each figure stands, and where the gun does."""
    gun = unit.gun or (unit.at if crew else None)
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
    return places, gun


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
