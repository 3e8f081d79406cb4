"""Checks typed options, which may come from anyone, and the deployment that they describe (W39)."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

from msgspec import UNSET

from gnome_core.games.wars.options import (
    MAX_IN_A_UNIT,
    MAX_IN_AN_ARMY,
    Army,
    ArmyUnit,
    Deployment,
    Options,
    check_counts,
)
from gnome_core.games.wars.table.areas import is_convex
from gnome_core.games.wars.table.armies import Profile, Role, Weapon, revival
from gnome_core.games.wars.table.board import CONTACT, Board
from gnome_core.games.wars.table.figures import Figure
from gnome_core.games.wars.table.geometry import INCH, Point, inches
from gnome_core.options.from_table import normalised, validated
from gnome_core.refusal import bad_option
from gnome_core.text.phrases import escaped, hint, quoted

MAX_CREW = 3
_SIZES = {"width": (24 * INCH, 144 * INCH), "depth": (24 * INCH, 72 * INCH)}


def checked(options: Options, revision: int) -> Options:
    """Returns the options, or refuses them if they break a bound or use a name that is not defined."""
    enlisted = sum(len(unit.figures) for army in options.armies or () for unit in army.units)
    check_counts(enlisted + sum(len(unit.figures) for unit in options.units), len(options.barriers))
    options = validated(options)
    _check_table(options)
    if revision > 1 and options.command_range is UNSET:
        raise bad_option("command_range", "it must be spelled out.", "W11")
    _check_printable("title", options.title)
    check_distinct("objectives", [each.name for each in options.objectives])
    _check_troops(options, "")
    if options.armies and len(options.armies) != 2:
        raise bad_option("armies", "each side's must be spelled out.", "W51")
    for side, army in enumerate(options.armies or ()):
        check_army(army, f"armies[{side}].")
    if options.zones and not (options.units or options.armies):
        raise bad_option("armies", "missing: a scenario with zones needs armies, or units of its own.", "W51")
    if not options.armies and (missing := {0, 1} - {unit.side for unit in options.units}):
        raise bad_option("units", f"side {min(missing)} has none.", "W39")
    _check_zones(options)
    return options


def check_army(army: Army, prefix: str) -> None:
    """The army must be complete. `prefix` opens the key of a mistake."""
    _check_printable(f"{prefix}name", army.name)
    if not army.units:
        raise bad_option(f"{prefix}units", "an army needs at least one.", "W51")
    _check_troops(army, prefix)


def _check_table(options: Options) -> None:
    width, depth = options.width, options.depth
    if width is None or depth is None or options.turns is None:
        raise bad_option("options", "the width, the depth and the turns must be spelled out.", "W39")
    for (key, (minimum, maximum)), size in zip(_SIZES.items(), (width, depth), strict=True):
        if not minimum <= size <= maximum:
            raise bad_option(
                key, f"must be from {inches(minimum)} to {inches(maximum)}, not {inches(size)}.", "W1"
            )
    if len(options.edges) != 2 or options.edges[0] is options.edges[1]:
        raise bad_option("edges", "expected two different edges, one for each side.", "W39")
    points: list[tuple[str, Point]] = [(f"honey[{i}]", at) for i, at in enumerate(options.honey)]
    points += [(f"objectives[{i}].at", each.at) for i, each in enumerate(options.objectives)]
    for i, barrier in enumerate(options.barriers):
        if barrier.start == barrier.end:
            raise bad_option(f"barriers[{i}]", f"it starts and ends at {barrier.end}.", "W3")
        points += [(f"barriers[{i}]", barrier.start), (f"barriers[{i}]", barrier.end)]
    for i, area in enumerate(options.areas or ()):
        if not is_convex(area.points):
            problem = "they must go once round a convex polygon. Draw any other shape as several areas."
            raise bad_option(f"areas[{i}].points", problem, "W55")
        points += [(f"areas[{i}].points[{j}]", at) for j, at in enumerate(area.points)]
    for i, zone in enumerate(options.zones or ()):
        points += [(f"zones[{i}]", zone.south_west), (f"zones[{i}]", zone.north_east)]
    for key, at in points:
        check_on_table(at, width, depth, key)


def check_on_table(at: Point, width: int, depth: int, key: str) -> None:
    if not (0 <= at.x <= width and 0 <= at.y <= depth):
        raise bad_option(key, f"{at} is off the table, which is {inches(width)} by {inches(depth)}.", "W39")


def _check_zones(options: Options) -> None:
    waiting = Counter(each.side for each in options.units if each.reserve)
    if max(waiting.values(), default=0) > MAX_IN_AN_ARMY:
        raise bad_option("units", f"a side may have at most {MAX_IN_AN_ARMY} in reserve.", "W53")
    if not (options.zones or options.armies or waiting):
        return
    if not options.zones or len(options.zones) != 2:
        raise bad_option("zones", "expected two, one for each side.", "W53")
    (a, b), (c, d) = corners = [(each.south_west, each.north_east) for each in options.zones]
    for side, (low, high) in enumerate(corners):
        if low.x >= high.x or low.y >= high.y:
            raise bad_option(f"zones[{side}]", f"{low} is not south-west of {high}.", "W53")
    if max(c.x - b.x, a.x - d.x, c.y - b.y, a.y - d.y) <= CONTACT:
        raise bad_option("zones", f"they must be more than {inches(CONTACT)} apart.", "W53")


def _check_printable(key: str, text: str) -> None:
    if escaped(text) != text:
        raise bad_option(key, f"{quoted(text)} holds a character that cannot be printed.")


def _check_troops(owner: Options | Army, prefix: str) -> None:
    for key in ("weapons", "profiles", "units"):
        check_distinct(prefix + key, [each.name for each in getattr(owner, key)])
    for i, weapon in enumerate(owner.weapons):
        _check_weapon(weapon, f"{prefix}weapons[{i}]")
    weapons, profiles = [each.name for each in owner.weapons], {each.name: each for each in owner.profiles}
    for i, profile in enumerate(owner.profiles):
        _check_profile(profile, weapons, profiles, f"{prefix}profiles[{i}]")
    for i in range(len(owner.units)):
        _check_unit(owner.units[i], profiles, f"{prefix}units[{i}]")


def _check_weapon(weapon: Weapon, key: str) -> None:
    if any(near.to >= far.to for near, far in pairwise(weapon.bands)):
        raise bad_option(f"{key}.bands", "each must reach farther than the one before.", "W12")
    if weapon.blast and not weapon.thrown:
        raise bad_option(f"{key}.blast", "only a thrown weapon has one.", "W63")
    if weapon.spread and (weapon.blast or weapon.dice == 1):
        raise bad_option(f"{key}.spread", "it needs a weapon with several dice and no blast.", "W62")


def _check_profile(profile: Profile, weapons: Collection[str], profiles: Collection[str], key: str) -> None:
    if profile.weapon is not None:
        _check_known(f"{key}.weapon", profile.weapon, weapons)
    if profile.needs_in_play:
        _check_known(f"{key}.needs_in_play", profile.needs_in_play, profiles)
    if profile.rides and profile.role is Role.MEDIC:
        raise bad_option(f"{key}.role", "a medic goes on foot.", "W24")
    if profile.charge_die and not profile.rides:
        raise bad_option(f"{key}.charge_die", "only a figure that is mounted charges.", "W61")
    if (profile.heal_die or profile.heal_needs) and profile.role is not Role.MEDIC:
        raise bad_option(f"{key}.role", "heal_die and heal_needs are for a medic.", "W64")
    sides, needed = revival(profile)
    if needed > sides:
        raise bad_option(f"{key}.heal_needs", f"a d{sides} cannot roll {needed}.", "W64")


def check_distinct(key: str, names: Sequence[str]) -> None:
    seen = set()
    for i, name in enumerate(names):
        if escaped(name) != name or not name.strip():
            raise bad_option(f"{key}[{i}].name", f"{quoted(name)} is blank or cannot be printed.")
        if normalised(name) in seen:
            raise bad_option(f"{key}[{i}].name", f"{quoted(name)} is used twice.")
        seen.add(normalised(name))


def _check_known(key: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise bad_option(key, f"{quoted(name)} is not defined. {hint(name, known)}", "W38")


def _check_unit(unit: Deployment | ArmyUnit, profiles: Mapping[str, Profile], key: str) -> None:
    maximum, rule = (MAX_CREW, "W26") if unit.gun else (MAX_IN_A_UNIT, "W39")
    if not 1 <= len(unit.figures) <= maximum:
        raise bad_option(f"{key}.figures", f"must number 1 to {maximum}, not {len(unit.figures)}.", rule)
    if unit.gun_cost is not UNSET and not unit.gun:
        raise bad_option(f"{key}.gun_cost", "the unit has no gun.", "W52")
    counts = Counter(each if isinstance(each, str) else each.profile for each in unit.figures)
    for name, count in counts.items():
        _check_known(f"{key}.figures", name, profiles)
        if count > (limit := profiles[name].limit or count):
            raise bad_option(f"{key}.figures", f"{count} of {name}, and a unit may have {limit}.", "W38")
    bears, riders = [profiles[name].bear for name in counts], [profiles[name].rides for name in counts]
    if any(bears) and (unit.gun or not all(bears)):
        raise bad_option(f"{key}.figures", "bears share a unit with neither other figures nor a gun.", "W38")
    if any(riders) and (unit.gun or not all(riders)):
        raise bad_option(
            f"{key}.figures", "cavalry shares a unit with neither gnomes on foot nor a gun.", "W61"
        )


def check_places(board: Board, deployed: Iterable[Figure]) -> None:
    """Refuses a deployment in which a base is off the table, on a barrier or a base, or in contact."""
    bases = sorted(deployed, key=lambda each: each.at.x)
    for index, base in enumerate(bases):
        key, who = f"units[{base.unit}]", f"{base.name} at {base.at}"
        if not board.holds(base.at, base.radius):
            raise bad_option(key, f"{who} is not wholly on the table.", "W5")
        if under := board.terrain.crossed(base.at, base.at):
            raise bad_option(key, f"{who} stands on a {under[0].kind.noun}.", "W5")
        if board.terrain.flooded(base.at, base.at):
            raise bad_option(key, f"{who} stands in a pond.", "W56")
        for other in bases[index + 1 :]:
            if other.at.x - base.at.x > CONTACT + 2 * INCH:
                break
            if base.overlaps(other):
                raise bad_option(key, f"{who} overlaps {other.name} of units[{other.unit}].", "W5")
            if base.side != other.side and min(base.id, other.id) >= 0 and board.in_contact(base, other):
                raise bad_option(key, f"{who} is in contact with {other.name} of units[{other.unit}].", "W39")
