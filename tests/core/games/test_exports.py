"""A user can name every type that a game hands out, without importing from its private modules."""

from importlib import import_module
from typing import get_args, get_type_hints

import pytest

import gnome_core as gnomes
from gnome_core.games import revisions


def classes_in(kind):
    """Yields the project's own classes in a type, and in the types of their fields."""
    for argument in get_args(kind):
        yield from classes_in(argument)
    if isinstance(kind, type) and kind.__module__.startswith("gnome_core."):
        yield kind
        hints = get_type_hints(kind)
        for name in getattr(kind, "__struct_fields__", ()):
            yield from classes_in(hints[name])


@pytest.mark.parametrize("id", gnomes.GAME_IDS)
def test_a_game_exports_every_type_in_its_schema(id):
    package = import_module(f"gnome_core.games.{id}")
    exported = [getattr(module, name) for module in (gnomes, package) for name in module.__all__]
    missing = set()
    for revision in revisions(id):
        schema = gnomes.find_game(id, revision).schema
        for kind in (
            schema.options,
            schema.commands,
            schema.events,
            schema.shown,
            schema.view,
            schema.preview,
        ):
            for cls in classes_in(kind):
                if cls not in exported and cls is not getattr(package.events, cls.__name__, None):
                    missing.add(f"{cls.__module__}.{cls.__name__}")
    assert not missing, f"Add these to the __all__ of {package.__name__}."


@pytest.mark.parametrize("id", gnomes.GAME_IDS)
def test_a_game_exports_its_unions_and_they_cover_every_revision(id):
    package = import_module(f"gnome_core.games.{id}")
    commands = f"{id.title()}Command"
    assert {commands, "ShownEvent", "Phase"} <= set(package.__all__)
    for revision in revisions(id):
        schema = gnomes.find_game(id, revision).schema
        assert set(get_args(schema.commands)) <= set(get_args(getattr(package, commands)))
        assert set(get_args(schema.shown)) <= set(get_args(package.ShownEvent))
