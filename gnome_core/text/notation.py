"""Helps a game to parse the commands that people type."""

from collections.abc import Collection, Mapping

from gnome_core.refusal import Refusal, malformed
from gnome_core.text.phrases import hint, listed, quoted


def words(text: str) -> list[str]:
    """Splits a typed command, whatever its letter case, spacing and commas."""
    return text.lstrip("\ufeff").lower().replace(",", " ").split()


def known_word(word: str, known: Collection[str], what: str) -> str:
    """Returns `word`, or refuses it as not being `what`, such as "a card"."""
    if word not in known:
        raise malformed(f"{quoted(word)} is not {what}. {hint(word, known)}")
    return word


def bad_command(verb: str | None, forms: Mapping[str, str]) -> Refusal:
    """Returns the refusal for text that is not a command.

    `verb` is the first word, or None if there is none. `forms` shows how each known verb is written.
    """
    if verb is None:
        return malformed(f"The command is empty. Expected {listed(forms, 'or')}.")
    return malformed(f"Write this command as: {forms[known_word(verb, forms, 'a command')]}.")
