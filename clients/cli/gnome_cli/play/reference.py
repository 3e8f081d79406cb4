"""Builds the pages that `help` and `rule` show."""

import re
from collections.abc import Sequence

from gnome_cli.play import tabletop
from gnome_core.engine.briefing import Term
from gnome_core.game import AnyGame
from gnome_core.guide import guide_of
from gnome_core.text.phrases import quoted
from gnome_core.text.rulebook import rules_in

FRONTEND_COMMANDS = {
    "choices": "list every choice. The first words of some list only those",
    "view": "draw the game again",
    "hint": "ask what the greedy bot would do",
    "rule ID": "show a rule, or all the rules that have a word",
    "save FILE": "keep the match in this file from now on",
    "resign": "give up your seat",
    "quit": "leave. The match is saved after every move",
    "help": "show this. `help cards` says what cards do, and `help terms` gives this match's terms",
}
"""The terminal handles these commands itself, and passes every other line to the game."""
_INTERACTIVE_COMMANDS = {"auto": "`auto on` answers for you when only one move is legal, and `auto off` asks"}


def frontend_commands(game: AnyGame, interactive: bool) -> dict[str, str]:
    on_a_map = tabletop.COMMANDS if isinstance(game, tabletop.Tabletop) else {}
    return on_a_map | (_INTERACTIVE_COMMANDS if interactive else {}) | FRONTEND_COMMANDS


def card_lines(game: AnyGame) -> list[str]:
    """Returns plain text, as `term_lines` does."""
    lines = [f"{name}: {effect}" for name, effect in guide_of(game).cards.items()]
    return lines or ["This game has no cards to explain."]


def term_lines(terms: Sequence[Term]) -> list[str]:
    """Returns plain text, since the terms hold players' names, which must not be read as Markdown."""
    return [f"{term.name}: {term.value}. {term.help}".strip() for term in terms]


def help_page(game: AnyGame, interactive: bool) -> str:
    """Returns the rulebook's section on notation, if it has one, and then the frontend's commands."""
    notation = re.search(r"^## Notation\n(.*?)(?=^## |\Z)", game.rulebook, re.MULTILINE | re.DOTALL)
    commands = "\n".join(
        f"- `{form}`: {purpose}" for form, purpose in frontend_commands(game, interactive).items()
    )
    return (
        f"{notation[1] if notation else ''}\nType a move or its number. Tab completes a word.\n\n{commands}"
    )


def rule_page(game: AnyGame, typed: str) -> str:
    """Returns the rule with that id, or else every rule that contains the typed text.

    A rulebook that has no numbered rules is returned whole.
    """
    rules, wanted = rules_in(game.rulebook), typed.strip("() ").lower()
    if not rules:
        return game.rulebook.strip() or "This game has no rulebook."
    found = [rule for rule in rules if wanted in (rule.id.lower(), rule.id[1:])]
    found = found or [rule for rule in rules if wanted and wanted in rule.text.lower()]
    if not found:
        none = f"No rule has `{quoted(typed).replace('`', '')}`. " if wanted else ""
        return f"{none}Type `rule` and a word, or an id from {rules[0].id} to {rules[-1].id}."
    return "\n\n".join(f"**{rule.id}** ({rule.source}) {rule.text}" for rule in found)
