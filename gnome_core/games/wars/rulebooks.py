"""The rulebook of each revision. The file describes the newest, and the older one is derived from it."""

import re
from pkgutil import get_data
from typing import cast

_RULE = re.compile(r"^- \*\*(W\d+) .*(?:\n+  .*)*", re.MULTILINE)
_ADDED = r"W(?:5[1-9]|6\d)"
"""Revision 2 added the rules from W51 on."""


def _text(name: str) -> str:
    return cast(bytes, get_data(__name__, name)).decode()


def _revision_1(newest: str) -> str:
    """Puts back the old wording of each rule, and drops the sections and rows that are about later ones."""
    old = {found[1]: found[0] for found in _RULE.finditer(_text("revision-1.md"))}
    restored = _RULE.sub(lambda found: old.get(found[1], found[0]), newest)
    sections = re.split(r"(?m)^(?=## )", restored)
    kept = [each for each in sections if not re.search(rf"(?m)^- \*\*{_ADDED} |^## How revision 1", each)]
    return re.sub(rf"(?m)^\|.*\b{_ADDED}\b.*\n", "", "".join(kept))


NEWEST = _text("rulebook.md")
REVISION_1 = _revision_1(NEWEST)
