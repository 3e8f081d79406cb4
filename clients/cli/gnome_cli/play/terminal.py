"""The keyboard and the screen, or the pipes that stand in for them."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import fill

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory
from rich.console import Console
from rich.markdown import Markdown

from gnome_cli.errors import UsageError
from gnome_cli.output import use_colour
from gnome_cli.play.menu import next_words
from gnome_core.log.records import MAX_TEXT_LENGTH
from gnome_core.options.toml import MAX_FILE_BYTES
from gnome_core.text.decoding import decoded
from gnome_core.text.phrases import printable
from gnome_core.values import Seat

_WIPE = "\x1b[H\x1b[2J\x1b[3J"  # The last code empties the scrollback.
_WIDEST = 110


class Terminal:
    def __init__(self) -> None:
        self.colour = use_colour()
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self._piped = _piped_lines()
        # The moves that a seat tried can name its cards, so no other seat may recall them.
        self._histories: dict[Seat, InMemoryHistory] = defaultdict(InMemoryHistory)

    @property
    def width(self) -> int:
        return min(shutil.get_terminal_size().columns, _WIDEST)

    def say(self, sentence: str) -> None:
        wrapped = fill(printable(sentence), self.width, subsequent_indent="  ", break_on_hyphens=False)
        print(wrapped, flush=True)

    def markdown(self, text: str) -> None:
        Console(width=self.width, highlight=False).print(Markdown(text, hyperlinks=False))

    def read(self, seat: Seat, name: str, completions: Sequence[str]) -> str:
        """Raises EOFError when there is no more."""
        if self.interactive:
            session: PromptSession[str] = PromptSession(
                history=self._histories[seat],
                completer=_NextWord(completions),
                complete_while_typing=False,
                reserve_space_for_menu=4,
            )
            return session.prompt(f"{name}> ").strip()
        print(f"{name}> ", end="", flush=True)
        if (line := next(self._piped, None)) is None:
            print()
            raise EOFError
        if not sys.stdin.isatty():
            print(printable(line))
        return line.strip()

    def hand_over(self, name: str) -> None:
        """Leaves nothing on the screen of the last player's, and shows nothing until the next is there."""
        if not self.interactive:
            print(f"\n--- {name} ---")
            return
        self.wipe()
        PromptSession[str]().prompt(f"Pass the keyboard to {name}, who presses Enter. ")

    def wipe(self) -> None:
        if self.interactive:
            print(_WIPE, end="", flush=True)


class _NextWord(Completer):
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        begun = document.get_word_before_cursor(WORD=True)
        for word in next_words(document.text_before_cursor, self._lines):
            yield Completion(word, -len(begun))


def _piped_lines() -> Iterator[str]:
    """Each is read only when it is wanted, so that a program can answer what it was shown."""
    while data := sys.stdin.buffer.readline(MAX_TEXT_LENGTH + 1):
        if len(data) > MAX_TEXT_LENGTH:
            raise UsageError(f"A line of input is longer than the limit of {MAX_TEXT_LENGTH:,} bytes.")
        if b"\0" in data:  # A file in UTF-16, which cannot be cut at a byte.
            data += sys.stdin.buffer.read(MAX_FILE_BYTES)
            if sys.stdin.buffer.read(1):
                raise UsageError("Input in UTF-16 is limited to 1 MiB.")
            yield from decoded(data).splitlines()
        else:
            yield from data.decode("utf-8-sig", "replace").splitlines()
