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
    """For text that is no command. `forms` shows how each verb is written, and None stands for no text."""
    if verb is None:
        return malformed(f"The command is empty. Expected {listed(forms, 'or')}.")
    return malformed(f"Write this command as: {forms[known_word(verb, forms, 'a command')]}.")
