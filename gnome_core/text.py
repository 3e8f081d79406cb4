"""Words as people type them, and as they are safe to show."""

import codecs
from collections.abc import Collection, Iterable, Mapping

from gnome_core.refusal import Refusal, malformed

_LONGEST_QUOTE = 40
_MOST_LISTED = 12
_EMOJI_JOINER = "\u200d"


def printable(text: str) -> str:
    """Spells out control codes and direction overrides, so that a name cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == _EMOJI_JOINER else ascii(c)[1:-1] for c in text)


def quoted(text: object) -> str:
    """Someone's input, fit to be repeated in a message."""
    whole = str(text)
    return f'"{printable(whole[:_LONGEST_QUOTE])}{"…" if len(whole) > _LONGEST_QUOTE else ""}"'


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

    if near := get_close_matches(word[:_LONGEST_QUOTE], known, n=1):
        return f"Did you mean {quoted(near[0])}?"
    shown = [printable(name) for name in known]
    if len(shown) > _MOST_LISTED:
        shown[_MOST_LISTED:] = ["others"]
    return f"Expected {listed(shown, 'or')}."


def words(text: str) -> list[str]:
    """Splits a typed command, whatever its letter case, spacing and commas."""
    return text.lstrip("\ufeff").lower().replace(",", " ").split()


def known_word(word: str, known: Collection[str], what: str) -> str:
    """Returns `word`, or refuses it as not being `what`, such as "a card"."""
    if word not in known:
        raise malformed(f"{quoted(word)} is not {what}. {hint(word, known)}")
    return word


def misspoken(verb: str | None, forms: Mapping[str, str]) -> Refusal:
    """For text that is no command. `forms` shows how each verb is written, and None stands for no text."""
    if verb is None:
        return malformed(f"The command is empty. Expected {listed(forms, 'or')}.")
    return malformed(f"Write this command as: {forms[known_word(verb, forms, 'a command')]}.")


def check_contents(data: object) -> None:
    """The library opens no files, which is easy to forget."""
    if not isinstance(data, bytes | bytearray | memoryview | str):
        found = type(data).__name__
        raise TypeError(
            f"Expected a file's contents, as from path.read_bytes() or match.export(), not a {found}."
        )


def decoded(data: bytes) -> str:
    """A file's text, be it UTF-8 or UTF-16, with or without a byte order mark."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8"
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise malformed(f"Line {line} is not text in UTF-8 or UTF-16.") from None
