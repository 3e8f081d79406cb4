"""A lint, and no evidence that a rule is right: that is the job of the tests whose names it reads."""

import ast
from pathlib import Path

import pytest

import gnome_core as gnomes
from gnome_core.text.rulebook import rules_in


def named_ids(file):
    """Yields the words in the names of the tests that assert something, in capitals."""
    for node in ast.parse(file.read_text()).body:
        is_test = isinstance(node, ast.FunctionDef) and node.name.startswith("test_")
        if is_test and any(isinstance(each, ast.Assert | ast.With) for each in ast.walk(node)):
            yield from node.name.upper().split("_")


@pytest.mark.parametrize("id", gnomes.GAME_IDS)
def test_every_rule_is_named_by_a_test_that_asserts_something(id):
    rules = {rule.id for rule in rules_in(gnomes.find_game(id).rulebook)}
    named = {word for file in (Path(__file__).parent / id).rglob("test_*.py") for word in named_ids(file)}
    assert rules
    assert rules - named == set()
