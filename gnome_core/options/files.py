"""A game's built-in scenario and army files, and the armies that a request names or brings."""

import re
from collections.abc import Mapping, Sequence

from gnome_core.game import AnyGame
from gnome_core.options.resolve import Written, merged, scenario_table
from gnome_core.options.toml import read_toml
from gnome_core.refusal import Refusal, bad_option

_MAX_ARMIES = 2


def built_in_armies(game: AnyGame) -> Mapping[str, str]:
    return getattr(game, "armies", {})


def built_in_files(game: AnyGame) -> dict[str, str]:
    return {**game.scenarios, **built_in_armies(game)}


def descriptions(game: AnyGame) -> dict[str, str]:
    """Returns the first sentence of each built-in file's opening comment, by the file's name."""
    found = {}
    for name, text in built_in_files(game).items():
        opening = re.match(r"(?:#.*\n)*", text)
        comment = " ".join(opening[0].replace("#", " ").split()) if opening else ""
        found[name] = re.split(r"(?<=\.) ", comment)[0]
    return found


def with_armies(game: AnyGame, scenario: str | Written | None, armies: Sequence[str]) -> str | Written | None:
    """Puts armies into a scenario. Each is a built-in army's name, or the text of an army file."""
    if not armies:
        return scenario
    if not built_in_armies(game):
        raise bad_option("armies", f"{game.title} has none.")
    if len(armies) > _MAX_ARMIES:
        raise bad_option("armies", f"there may be one for each side, not {len(armies):,}.")
    written = [_name_or_table(army, f"armies[{side}]") for side, army in enumerate(armies)]
    return merged(scenario_table(game, scenario), {"armies": written})


def _name_or_table(army: str, key: str) -> str | Written:
    try:
        return read_toml(army) if "=" in army else army
    except Refusal as refusal:
        raise bad_option(key, refusal.message) from None
