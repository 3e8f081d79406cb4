"""What `help` and `rule` show, as Markdown."""

import re

from gnome_core.game import AnyGame
from gnome_core.text.phrases import quoted
from gnome_core.text.rulebook import rules_in

OWN_WORDS = {
    "choices": "list every choice. The first words of some list only those",
    "view": "draw the game again",
    "hint": "ask what the greedy bot would do",
    "rule ID": "show a rule, or all the rules that have a word",
    "save FILE": "keep the match in this file from now on",
    "resign": "give up your seat",
    "quit": "leave. The match is saved after every move",
    "help": "show this",
}
"""The frontend's commands, as opposed to the game's."""


def help_page(game: AnyGame) -> str:
    """The rulebook's own section on notation, and then the frontend's commands."""
    notation = re.search(r"^## Notation\n(.*?)(?=^## |\Z)", game.rulebook, re.MULTILINE | re.DOTALL)
    commands = "\n".join(f"- `{form}`: {does}" for form, does in OWN_WORDS.items())
    return (
        f"{notation[1] if notation else ''}\nType a move or its number. Tab completes a word.\n\n{commands}"
    )


def rule_page(game: AnyGame, typed: str) -> str:
    rules, wanted = rules_in(game.rulebook), typed.strip("() ").lower()
    found = [rule for rule in rules if wanted in (rule.id.lower(), rule.id[1:])]
    found = found or [rule for rule in rules if wanted and wanted in rule.text.lower()]
    if not found:
        none = f"No rule has `{quoted(typed).replace('`', '')}`. " if wanted else ""
        return f"{none}Type `rule` and a word, or an id from {rules[0].id} to {rules[-1].id}."
    return "\n\n".join(f"**{rule.id}** ({_source(rule.mark)}) {rule.text}" for rule in found)


def _source(mark: str) -> str:
    meanings = {"P": "printed", "C": "core game", "R": "our ruling", "H": "house rule"}
    return ", ".join(meanings.get(letter, letter) for letter in mark.split("/"))
