"""Fills in a scenario's defaults, so that its log depends on nothing else."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec import UNSET, structs
from msgspec.structs import replace

from gnome_core.games.wars.options import Army, ArmyUnit, Deployment, Options
from gnome_core.games.wars.scenarios.reader import DEPTH, EDGES, TURNS, WIDTH, skirmish
from gnome_core.games.wars.scenarios.troops import Named, built_in_army
from gnome_core.games.wars.table import armies, layout
from gnome_core.games.wars.table.geometry import INCH

COMMAND_RANGE = 12 * INCH
ZONE_DEPTH = 8 * INCH

_Owner = TypeVar("_Owner", Options, Army)
_Unit = TypeVar("_Unit", Deployment, ArmyUnit)


def complete(options: Options, revision: int) -> Options:
    if not (options.units or options.zones):
        given = {key: value for key, value in structs.asdict(options).items() if value not in (None, (), "")}
        options = replace(skirmish(), **given)
    if options.armies:
        options = replace(options, units=(), profiles=(), weapons=())
    width, depth = (
        WIDTH if options.width is None else options.width,
        DEPTH if options.depth is None else options.depth,
    )
    options = replace(
        _equipped(options, [each.profile for unit in options.units for each in unit.figures], revision),
        width=width,
        depth=depth,
        turns=TURNS if options.turns is None else options.turns,
        edges=options.edges or EDGES,
    )
    if revision == 1:
        return options
    whole = tuple(complete_army(each, f"armies[{i}]") for i, each in enumerate(options.armies or ()))
    deploys = whole or any(each.reserve for each in options.units)
    strips = tuple(layout.strip(edge, width, depth, ZONE_DEPTH) for edge in options.edges if deploys)
    # An empty list is left out, because the wire cannot tell it from one that is absent.
    return replace(
        options,
        units=tuple(map(_with_gun_cost, options.units)),
        command_range=COMMAND_RANGE if options.command_range is UNSET else options.command_range,
        armies=(whole * 2 if len(whole) == 1 else whole) or UNSET,
        zones=options.zones or strips or UNSET,
        areas=options.areas or UNSET,
    )


def complete_army(army: Army, key: str) -> Army:
    if army == Army(army.name):
        army = built_in_army(army.name, key)
    army = _equipped(army, [name for unit in army.units for name in unit.figures], revision=2)
    return replace(army, units=tuple(map(_with_gun_cost, army.units)))


def _equipped(owner: _Owner, fielded: list[str], revision: int) -> _Owner:
    """Adds the built-in profiles and weapons that are used."""
    needed = [each.needs_in_play for each in owner.profiles if each.needs_in_play]
    built_in = armies.PROFILES if revision == 1 else armies.PRICED_PROFILES
    profiles = _with_built_ins(owner.profiles, built_in, fielded + needed)
    weapons = _with_built_ins(owner.weapons, armies.WEAPONS, [each.weapon for each in profiles])
    return replace(owner, profiles=profiles, weapons=weapons)


def _with_gun_cost(unit: _Unit) -> _Unit:
    return replace(unit, gun_cost=armies.GUN_COST) if unit.gun and unit.gun_cost is UNSET else unit


def _with_built_ins(
    own: tuple[Named, ...], built_in: Iterable[Named], used: Iterable[str | None]
) -> tuple[Named, ...]:
    wanted = set(used) - {each.name for each in own}
    return (*own, *(each for each in built_in if each.name in wanted))
