"""Fills in a scenario's defaults, so that its log depends on nothing else."""

from collections.abc import Iterable

from msgspec import structs

from gnome_core.games.wars.options import Options
from gnome_core.games.wars.scenarios.reader import DEPTH, EDGES, TURNS, WIDTH, Named, skirmish
from gnome_core.games.wars.table import armies


def complete(options: Options, seats: int) -> Options:
    if not options.units:
        given = {key: value for key, value in structs.asdict(options).items() if value not in (None, (), "")}
        options = structs.replace(skirmish(), **given)
    fielded = [each.profile for unit in options.units for each in unit.figures]
    profiles = _with_built_ins(options.profiles, armies.PROFILES, fielded)
    return structs.replace(
        options,
        width=WIDTH if options.width is None else options.width,
        depth=DEPTH if options.depth is None else options.depth,
        turns=TURNS if options.turns is None else options.turns,
        edges=options.edges or EDGES,
        profiles=profiles,
        weapons=_with_built_ins(options.weapons, armies.WEAPONS, [each.weapon for each in profiles]),
    )


def _with_built_ins(
    own: tuple[Named, ...], built_in: Iterable[Named], used: Iterable[str | None]
) -> tuple[Named, ...]:
    wanted = set(used) - {each.name for each in own}
    return (*own, *(each for each in built_in if each.name in wanted))
