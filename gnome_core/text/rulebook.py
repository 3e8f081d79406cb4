"""Splits a game's Markdown rulebook into its rules."""

import re
from textwrap import dedent

from gnome_core.values import Value

# A rule continues through indented and blank lines, so that it keeps its tables and sub-lists.
_RULE = re.compile(r"^- \*\*([A-Z]\d+) ([A-Z/]+)\*\* (.*)((?:\n+  .*)*)", re.MULTILINE)
_SOURCES = {"P": "printed", "C": "core game", "R": "ruling", "H": "house rule"}


class Rule(Value):
    id: str
    mark: str
    """One letter says where the rule comes from. Several are joined by "/"."""
    text: str

    @property
    def source(self) -> str:
        """The mark in words, such as "printed, ruling"."""
        return ", ".join(_SOURCES.get(letter, letter) for letter in self.mark.split("/"))


def rules_in(rulebook: str) -> tuple[Rule, ...]:
    return tuple(Rule(id, mark, first + dedent(rest)) for id, mark, first, rest in _RULE.findall(rulebook))
