"""ANSI colours for the games' text views."""

from enum import IntEnum


class Ink(IntEnum):
    BOLD = 1
    DIM = 2
    RED = 31
    GREEN = 32
    YELLOW = 33
    BLUE = 34
    MAGENTA = 35
    CYAN = 36


def paint(text: str, ink: Ink, colour: bool) -> str:
    """Wraps the text in ANSI codes, or returns it unchanged if `colour` is false."""
    return f"\x1b[{ink:d}m{text}\x1b[0m" if colour else text
