"""Single rules, cut from a game's Markdown rulebook."""

import re
from textwrap import dedent

from gnome_core.values import Value

# A rule runs on through indented and blank lines, so that it keeps its tables and sub-lists.
_RULE = re.compile(r"^- \*\*([A-Z]\d+) ([A-Z/]+)\*\* (.*)((?:\n+  .*)*)", re.MULTILINE)


class Rule(Value):
    id: str
    mark: str
    """Where it comes from: P printed, C core game, R ruling, H house rule, or several joined by "/"."""
    text: str


def rules_in(rulebook: str) -> tuple[Rule, ...]:
    return tuple(Rule(id, mark, first + dedent(rest)) for id, mark, first, rest in _RULE.findall(rulebook))
