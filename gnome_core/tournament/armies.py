"""Entrants' own armies, in a game whose option `armies` has an item for each of two sides."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from gnome_core.game import AnyGame
from gnome_core.games import find_game
from gnome_core.options.from_table import validated
from gnome_core.options.revisions import check_revision
from gnome_core.refusal import Refusal, bad_option
from gnome_core.tournament.plan import Entrant, Lineup, Plan


def match_options(plan: Plan, table: Lineup) -> Any:
    """Returns the complete options of a match between these entrants."""
    options, armies = plan.options(len(table)), [plan.entrants[each].army for each in table]
    return _fielding(find_game(plan.game, plan.rules), options, armies) if any(armies) else options


def _fielding(game: AnyGame, options: Any, armies: Sequence[Any]) -> Any:
    """A side that brings no army takes the scenario's, or failing that a copy of its opponent's."""
    chosen = (own or usual for own, usual in zip(armies, options.armies or (None, None), strict=True))
    return game.complete(replace(options, armies=tuple(filter(None, chosen))), len(armies))


def read_army(plan: Plan, written: object, key: str) -> Any:
    """Returns the complete army for a built-in's name or a table. It must be able to play on either side."""
    game = find_game(plan.game, plan.rules)
    if "armies" not in game.schema.options.__struct_fields__:
        raise bad_option(key, f"{game.title} has no armies.")
    if plan.sizes != (2,):
        raise bad_option(key, "entrants bring their own armies only to tables of 2.")
    try:
        given: Any = validated(game.read_options({"armies": [written]}))
        check_revision(game, given)
        (army,) = given.armies
        for armies in ((army, None), (None, army), (army, army)):
            options = _fielding(game, plan.options(2), armies)
            game.initial(options, 2)
    except Refusal as refusal:
        place, _, problem = refusal.message.partition(": ")
        inner = place.partition("]")[2] if place.startswith("armies") else ""
        raise bad_option(key + inner, problem, refusal.rule) from None
    return options.armies[0]


def with_typed_army(game: AnyGame, entrant: Entrant) -> Entrant:
    """Converts the army of an entrant that was decoded from a log. Raises msgspec.ValidationError."""
    if entrant.army is None:
        return entrant
    options: Any = msgspec.convert({"armies": [entrant.army]}, game.schema.options)
    check_revision(game, options)
    return replace(entrant, army=options.armies[0])
