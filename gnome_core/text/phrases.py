"""Builds the phrases of messages, and makes other people's text safe to show in them."""

import re
from collections.abc import Collection, Iterable

_MAX_QUOTE_LENGTH = 40
_MAX_LISTED = 12
_EMOJI_JOINER = "\u200d"
_CONTROLS = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufeff\ufff9-\ufffb]"
)
_BOUND = re.compile(r"Expected (int|str|array)(?: of length)? ([<>])= (-?\d+)(?: at (\S+))?")
_BOUND_WORDS = {"int": "be {}", "str": "have {} characters", "array": "have {} items"}


def printable(text: str) -> str:
    """Escapes control codes and direction overrides, so that a name cannot take control of a terminal.

    The joiners and spaces that some scripts are written with stay as they are.
    """
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def escaped(text: str) -> str:
    """Escapes all that cannot be seen, for text in which an invisible character may be the mistake."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == _EMOJI_JOINER else ascii(c)[1:-1] for c in text)


def quoted(text: object) -> str:
    """Returns someone's input in quotation marks, shortened and escaped so that a message can repeat it."""
    full = str(text)
    return f'"{escaped(full[:_MAX_QUOTE_LENGTH])}{"…" if len(full) > _MAX_QUOTE_LENGTH else ""}"'


def listed(items: Iterable[object], last: str = "and") -> str:
    """Joins items into a phrase such as "a, b and c"."""
    *leading, final = [str(item) for item in items] or ["nothing"]
    return f"{', '.join(leading)} {last} {final}" if leading else final


def counted(count: int, noun: str, plural: str = "") -> str:
    """Returns a phrase such as "1 card" or "2 cards"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def reworded_bound(message: str) -> str:
    """Turns msgspec's "Expected int >= 1 at deals" into "deals must be at least 1"."""
    if not (found := _BOUND.fullmatch(message)):
        return message
    kind, side, number, place = found.groups("")
    bound = f"at {'least' if side == '>' else 'most'} {int(number):,}"
    return f"{place} must {_BOUND_WORDS[kind].format(bound)}".lstrip()


def hint(word: str, known: Collection[str]) -> str:
    """Returns a sentence that suggests the nearest known word, or lists the known words if none is near."""
    from difflib import get_close_matches  # It is slow to import, and only mistakes need it.

    if near := get_close_matches(word[:_MAX_QUOTE_LENGTH], known, n=1):
        return f"Did you mean {quoted(near[0])}?"
    shown = [printable(name) for name in known]
    if len(shown) > _MAX_LISTED:
        shown[_MAX_LISTED:] = ["others"]
    return f"Expected {listed(shown, 'or')}."
