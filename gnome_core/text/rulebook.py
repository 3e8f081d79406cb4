"""Splits a game's Markdown rulebook into its rules."""

import re
from textwrap import dedent

from gnome_core.values import Value

# A rule continues through indented and blank lines, so that it keeps its tables and sub-lists.
_RULE = re.compile(r"^- \*\*([A-Z]\d+) ([A-Z/]+)\*\* (.*)((?:\n+  .*)*)", re.MULTILINE)
_EARLIER_RULE = re.compile(r"^\| ([A-Z]\d+)(?: ([A-Z/]+))? \| (.*) \|$", re.MULTILINE)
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


def headings_in(rulebook: str) -> dict[str, str]:
    """Returns the heading under which each rule stands, by its id. It is empty above the first "##"."""
    sections = re.split(r"(?m)^##+ (.*)$", rulebook)
    titled = zip(["", *sections[1::2]], sections[::2], strict=True)
    return {rule.id: heading.strip() for heading, section in titled for rule in rules_in(section)}


def earlier_rulebook(rulebook: str, revision: int) -> str:
    """Returns the rulebook of the revision before, from the table under its last heading, "Revision N".

    A row such as `| S22 P/R | Its whole text. |` replaces that rule. A row with no mark removes the rule.
    """
    body, table = rulebook.split(f"\n## Revision {revision}\n")
    earlier = {
        id: f"- **{id} {mark}** {text}" if mark else "" for id, mark, text in _EARLIER_RULE.findall(table)
    }
    return _RULE.sub(lambda rule: earlier.get(rule[1], rule[0]), body)
