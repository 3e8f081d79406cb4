"""Words as people type them, and as they are safe to show."""

from collections.abc import Collection, Iterable

_MAX_QUOTE_LENGTH = 40
_MAX_LISTED = 12
_EMOJI_JOINER = "\u200d"


def printable(text: str) -> str:
    """Spells out control codes and direction overrides, so that a name cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == _EMOJI_JOINER else ascii(c)[1:-1] for c in text)


def quoted(text: object) -> str:
    """Someone's input, fit to be repeated in a message."""
    whole = str(text)
    return f'"{printable(whole[:_MAX_QUOTE_LENGTH])}{"…" if len(whole) > _MAX_QUOTE_LENGTH else ""}"'


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def listed(items: Iterable[object], last: str = "and") -> str:
    """Such as "a, b and c"."""
    *most, final = [str(item) for item in items] or ["nothing"]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def hint(word: str, known: Collection[str]) -> str:
    """A sentence that offers the nearest known word, or failing that lists them."""
    from difflib import get_close_matches  # Only mistakes pay for this import.

    if near := get_close_matches(word[:_MAX_QUOTE_LENGTH], known, n=1):
        return f"Did you mean {quoted(near[0])}?"
    shown = [printable(name) for name in known]
    if len(shown) > _MAX_LISTED:
        shown[_MAX_LISTED:] = ["others"]
    return f"Expected {listed(shown, 'or')}."
