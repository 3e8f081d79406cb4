"""Checks typed options, which may come from anyone, and the deployment that they describe (W39)."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from gnome_core.games.wars.options import MAX_IN_A_UNIT, Deployment, Options, check_counts
from gnome_core.games.wars.table.armies import Role
from gnome_core.games.wars.table.board import CONTACT, Board, board_for
from gnome_core.games.wars.table.figures import Figure
from gnome_core.games.wars.table.geometry import INCH, Point, inches
from gnome_core.options.from_table import normalised, validated
from gnome_core.refusal import bad_option
from gnome_core.text.phrases import hint, printable, quoted

MAX_CREW = 3
_SIZES = {"width": (24 * INCH, 144 * INCH), "depth": (24 * INCH, 72 * INCH)}


def checked(options: Options) -> Options:
    """Returns the options, or refuses them if they break a bound or use a name that is not defined."""
    check_counts(sum(len(unit.figures) for unit in options.units), len(options.barriers))
    options = validated(options)
    _check_table(options)
    _check_names(options)
    board = board_for(options)
    for id, unit in enumerate(options.units):
        _check_unit(board, unit, f"units[{id}]")
    if missing := {0, 1} - {unit.side for unit in options.units}:
        raise bad_option("units", f"side {min(missing)} has none.", "W39")
    return options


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
    for key, at in points:
        check_on_table(at, width, depth, key)


def check_on_table(at: Point, width: int, depth: int, key: str) -> None:
    if not (0 <= at.x <= width and 0 <= at.y <= depth):
        raise bad_option(key, f"{at} is off the table, which is {inches(width)} by {inches(depth)}.", "W39")


def _check_names(options: Options) -> None:
    if printable(options.title) != options.title:
        raise bad_option("title", f"{quoted(options.title)} holds a character that cannot be printed.")
    for key in ("weapons", "profiles", "units", "objectives"):
        check_distinct(key, [each.name for each in getattr(options, key)])
    for i, weapon in enumerate(options.weapons):
        if any(near.to >= far.to for near, far in pairwise(weapon.bands)):
            raise bad_option(f"weapons[{i}].bands", "each must reach farther than the one before.", "W12")
    weapons = [each.name for each in options.weapons]
    for i, profile in enumerate(options.profiles):
        if profile.weapon is not None:
            _check_known(f"profiles[{i}].weapon", profile.weapon, weapons)
        if profile.bear and profile.role is Role.MEDIC:
            raise bad_option(f"profiles[{i}].role", "a medic goes on foot.", "W24")


def check_distinct(key: str, names: Sequence[str]) -> None:
    seen = set()
    for i, name in enumerate(names):
        if printable(name) != name or not name.strip():
            raise bad_option(f"{key}[{i}].name", f"{quoted(name)} is blank or cannot be printed.")
        if normalised(name) in seen:
            raise bad_option(f"{key}[{i}].name", f"{quoted(name)} is used twice.")
        seen.add(normalised(name))


def _check_known(key: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise bad_option(key, f"{quoted(name)} is not defined. {hint(name, known)}", "W38")


def _check_unit(board: Board, unit: Deployment, key: str) -> None:
    maximum, rule = (MAX_CREW, "W26") if unit.gun else (MAX_IN_A_UNIT, "W39")
    if not 1 <= len(unit.figures) <= maximum:
        raise bad_option(f"{key}.figures", f"must number 1 to {maximum}, not {len(unit.figures)}.", rule)
    counts = Counter(each.profile for each in unit.figures)
    for name, count in counts.items():
        _check_known(f"{key}.figures", name, board.profiles)
        if count > (limit := board.profiles[name].limit or count):
            raise bad_option(f"{key}.figures", f"{count} of {name}, and a unit may have {limit}.", "W38")
    bears = [board.profiles[name].bear for name in counts]
    if any(bears) and (unit.gun or not all(bears)):
        raise bad_option(f"{key}.figures", "bears share a unit with neither gnomes on foot nor a gun.", "W38")


def check_places(board: Board, deployed: Iterable[Figure]) -> None:
    """Refuses a deployment in which a base is off the table, on a barrier or a base, or in contact."""
    bases = sorted(deployed, key=lambda each: each.at.x)
    for index, base in enumerate(bases):
        key, who = f"units[{base.unit}]", f"{base.name} at {base.at}"
        if not board.holds(base.at, base.radius):
            raise bad_option(key, f"{who} is not wholly on the table.", "W5")
        if under := board.terrain.crossed(base.at, base.at):
            raise bad_option(key, f"{who} stands on a {under[0].kind.noun}.", "W5")
        for other in bases[index + 1 :]:
            if other.at.x - base.at.x > CONTACT + 2 * INCH:
                break
            if base.overlaps(other):
                raise bad_option(key, f"{who} overlaps {other.name} of units[{other.unit}].", "W5")
            if base.side != other.side and min(base.id, other.id) >= 0 and board.in_contact(base, other):
                raise bad_option(key, f"{who} is in contact with {other.name} of units[{other.unit}].", "W39")
