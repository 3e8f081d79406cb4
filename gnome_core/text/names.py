"""Makes the names that players give safe to show, tells equal ones apart, and fits them into columns."""

import re
from collections.abc import Iterable
from itertools import count
from unicodedata import category, east_asian_width, normalize

from gnome_core.text.phrases import printable

_NUMBER = re.compile(r" \(\d\)$")
_BLANKS = re.compile("[\u034f\u115f\u1160\u2800\ufe00-\ufe0f\U000e0100-\U000e01ef]")
"""These draw nothing, though Unicode counts them as letters, marks or symbols."""


def shown_name(given: str, default: str, others: Iterable[str]) -> str:
    """Returns the name under which a seat is shown. The log keeps the name as it was given.

    A name that looks like another seat's gets a number, as in "Ada (2)". A blank one gives way to `default`.
    """
    name = printable(given.strip())
    if not _appearance(name):
        name = default
    taken = set(map(_appearance, others))
    candidates = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(each for each in candidates if _appearance(each) not in taken)


def columns(text: str) -> int:
    """Returns how wide a terminal draws the text."""
    if text.isascii():
        return len(text)
    return sum(map(_columns, text))


def shortened(name: str, width: int) -> str:
    """Cuts a name down to that many columns, and keeps the number that tells it from another."""
    if columns(name) <= width:
        return name
    start = _NUMBER.sub("", name)
    end = f"…{name[len(start) :]}"
    while columns(start + end) > width:
        start = start[:-1]
    return start + end


def fitted(name: str, width: int) -> str:
    """Shortens or pads a name to exactly that many columns."""
    short = shortened(name, width)
    return short + " " * (width - columns(short))


def _appearance(name: str) -> str:
    """Names that differ only in case, spacing, encoding or invisible characters have the same appearance."""
    if not name.isascii():
        name = "".join(c for c in _BLANKS.sub("", normalize("NFKC", name)) if category(c) != "Cf")
    return " ".join(name.casefold().split())


def _columns(character: str) -> int:
    # The range holds the Korean vowels and final consonants, which join the letter before them.
    if category(character) in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if east_asian_width(character) in ("W", "F") else 1
