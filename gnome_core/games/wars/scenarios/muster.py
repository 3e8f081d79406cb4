"""Turns two armies into the units of one battle, and adds up what they cost (W51, W52)."""

from collections.abc import Mapping, Sequence
from itertools import count

from msgspec import UNSET
from msgspec.structs import replace

from gnome_core.games.wars.options import Army, ArmyUnit, Deployment, Options, Placement
from gnome_core.games.wars.scenarios.defaults import complete_army
from gnome_core.games.wars.scenarios.reader import NOWHERE
from gnome_core.games.wars.scenarios.troops import is_army, read_army
from gnome_core.games.wars.table.armies import Profile, Weapon
from gnome_core.games.wars.validation import check_army
from gnome_core.options.from_table import normalised, validated
from gnome_core.refusal import bad_option
from gnome_core.text.phrases import quoted

_Named = Weapon | Profile | Deployment | ArmyUnit
_MAX_STEM = 26
"""This leaves room for a number within the 32 characters of a name."""


def mustered(options: Options) -> Options:
    """Returns the options with both armies' units, profiles and weapons, if they have armies."""
    if options.armies:
        options = replace(options, units=(), profiles=(), weapons=())
    for side, army in enumerate(options.armies or ()):
        options = _enlisted(options, army, side)
    return options


def _enlisted(options: Options, army: Army, side: int) -> Options:
    """Adds an army. A name that the army before it uses for something else gains a number."""
    weapon = _renaming(options.weapons, army.weapons)
    weapons = [replace(each, name=weapon[each.name]) for each in army.weapons]
    armed = [replace(each, weapon=each.weapon and weapon[each.weapon]) for each in army.profiles]
    # Two profiles that read alike still differ if the profiles that they need in play do, so keep them apart.
    shared = all(
        each in options.profiles for each in armed if any(each.name == it.needs_in_play for it in armed)
    )
    profile = _renaming(options.profiles, armed, share=shared)
    profiles = [
        replace(
            each, name=profile[each.name], needs_in_play=each.needs_in_play and profile[each.needs_in_play]
        )
        for each in armed
    ]
    unit = _renaming(options.units, army.units)
    units = [
        Deployment(
            unit[each.name],
            side,
            tuple(Placement(profile[name], NOWHERE) for name in each.figures),
            NOWHERE if each.gun else None,
            each.commander,
            reserve=True,
            gun_cost=each.gun_cost,
        )
        for each in army.units
    ]
    return replace(
        options,
        weapons=tuple(dict.fromkeys((*options.weapons, *weapons))),
        profiles=tuple(dict.fromkeys((*options.profiles, *profiles))),
        units=(*options.units, *units),
    )


def _renaming(earlier: Sequence[_Named], own: Sequence[_Named], share: bool = True) -> dict[str, str]:
    """Returns a name for each of `own`. With `share`, one that equals an earlier one keeps its name."""
    clashing, taken = (
        {normalised(each.name) for each in earlier},
        {normalised(each.name) for each in (*earlier, *own)},
    )
    names = {}
    for each in own:
        names[each.name] = each.name
        if normalised(each.name) in clashing and not (share and each in earlier):
            numbered = (f"{each.name[:_MAX_STEM]} ({number})" for number in count(2))
            names[each.name] = next(name for name in numbered if normalised(name) not in taken)
            taken.add(normalised(names[each.name]))
    return names


def costs(options: Options) -> tuple[int, ...]:
    """Returns what each side's units cost. The options must be mustered. Whatever has no cost counts 0."""
    prices, totals = {each.name: each.cost or 0 for each in options.profiles}, [0, 0]
    for unit in options.units:
        totals[unit.side] += sum([prices[each.profile] for each in unit.figures], unit.gun_cost or 0)
    return tuple(totals)


def check_budget(options: Options) -> None:
    """The options must be mustered."""
    if not options.budget:
        return
    unpriced = {each.name for each in options.profiles if each.cost is UNSET}
    for side, cost in enumerate(costs(options)):
        key, who = (
            (f"armies[{side}]", quoted(options.armies[side].name))
            if options.armies
            else ("units", f"side {side}")
        )
        for name in (each.profile for unit in options.units if unit.side == side for each in unit.figures):
            if name in unpriced:
                raise bad_option(
                    key, f"there is a budget, and the profile {quoted(name)} has no cost.", "W52"
                )
        if cost > options.budget:
            raise bad_option(key, f"{who} costs {cost:,}, and the budget is {options.budget:,}.", "W52")


def price_army(table: Mapping[str, object]) -> tuple[Army, int, list[str]] | None:
    """Returns an army file's complete army, its cost, and the profiles in its units that have no cost.

    Returns None if the table is a scenario's. Raises Refusal if it has a mistake.
    """
    if not is_army(table):
        return None
    army = complete_army(validated(read_army(table)), "name")
    check_army(army, "")
    fielded = {name for unit in army.units for name in unit.figures}
    unpriced = [each.name for each in army.profiles if each.cost is UNSET and each.name in fielded]
    return army, costs(mustered(Options(armies=(army,))))[0], unpriced
