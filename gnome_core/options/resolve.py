"""Turns a scenario and its overrides into the complete options that a log's header holds."""

from collections.abc import Mapping

from msgspec import UNSET, structs

from gnome_core.game import AnyGame
from gnome_core.options.from_table import normalised, validated
from gnome_core.options.revisions import check_revision
from gnome_core.options.toml import read_toml
from gnome_core.refusal import bad_option
from gnome_core.text.phrases import hint, listed, quoted
from gnome_core.values import Value

Written = Mapping[str, object]


def check_seats(game: AnyGame, seats: int) -> None:
    if type(seats) is not int or seats not in game.seat_counts:
        raise bad_option("seats", f"{game.title} is for {listed(game.seat_counts, 'or')}, not {seats!r}.")


def resolve(
    game: AnyGame,
    seats: int,
    scenario: str | Written | None = None,
    options: Value | Written | None = None,
    named: Written | None = None,
) -> Value:
    """Returns complete options. `scenario` is a built-in's name or a file's table, and `options` wins.

    Typed options do not record which of their fields were set. A caller that knows gives them as the keys of
    `named`, where the value for a nested table names that table's fields in the same way. Otherwise all of
    them count, except over a scenario, where only those that differ from the default do.
    """
    check_seats(game, seats)
    table = scenario_table(game, scenario)
    if isinstance(options, Value):
        if named is None and scenario is None:
            named = {name: None for name, value in structs.asdict(options).items() if value is not UNSET}
        chosen = _overridden(game.read_options(table), options, named or {})
    elif options is None or isinstance(options, Mapping):
        chosen = game.read_options(merged(table, options or {}))
    else:
        raise bad_option("options", f"expected a table of keys and values, found {quoted(options)}.")
    check_revision(game, chosen)
    complete: Value = game.complete(validated(chosen), seats)
    return complete


def scenario_table(game: AnyGame, scenario: str | Written | None) -> Written:
    if isinstance(scenario, str):
        names = {normalised(name): name for name in game.scenarios}
        if normalised(scenario) not in names:
            advice = hint(scenario, game.scenarios) if names else "It has none built in."
            raise bad_option("scenario", f"{game.title} has no scenario {quoted(scenario)}. {advice}")
        scenario = read_toml(game.scenarios[names[normalised(scenario)]])
    if not isinstance(scenario, Mapping | None):
        raise bad_option(
            "scenario", "expected a built-in's name, or read_toml(path.read_bytes()) for a file."
        )
    table = {}
    for key, value in (scenario or {}).items():
        if normalised(key) != "game":
            table[key] = value
        elif normalised(value) != game.id:
            raise bad_option("game", f"the scenario is for {quoted(value)}, not {quoted(game.id)}.")
    return table


def merged(base: Written, overrides: Written) -> Written:
    """Merges tables key by key, so that overriding `points.joker` keeps the scenario's other points."""
    result = dict(base)
    spellings = {normalised(key): key for key in base}
    for key, value in overrides.items():
        under = result.pop(spellings.pop(normalised(key))) if normalised(key) in spellings else None
        both_tables = isinstance(under, Mapping) and isinstance(value, Mapping)
        result[key] = merged(under, value) if both_tables else value  # type: ignore[arg-type]
    return result


def _overridden(base: Value, options: Value, named: Written) -> Value:
    if type(options) is not type(base):
        raise bad_option("options", "these are another game's options.")
    defaults = structs.asdict(type(options)())
    changed = {
        name: _laid_over(getattr(base, name), value, named.get(name))
        for name, value in structs.asdict(options).items()
        if value != defaults[name] or name in named
    }
    return structs.replace(base, **changed)


def _laid_over(under: object, value: object, named: object) -> object:
    """Does for typed options what `merged` does for tables, if `named` says which fields were set."""
    if not (isinstance(under, Value) and type(value) is type(under) and isinstance(named, Mapping)):
        return value
    changed = {
        name: _laid_over(kept, getattr(value, name), named[name])
        for name, kept in structs.asdict(under).items()
        if name in named
    }
    return structs.replace(under, **changed)
