"""Reads from the keyboard and writes to the screen, or to the pipes that stand in for them."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import fill

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app_session
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.input.typeahead import get_typeahead
from rich.console import Console
from rich.markdown import Markdown

from gnome_cli.errors import UsageError
from gnome_cli.output import use_colour
from gnome_cli.play.menu import next_words
from gnome_core.kit import Seat
from gnome_core.log.records import MAX_TEXT_LENGTH
from gnome_core.options.toml import MAX_FILE_BYTES
from gnome_core.text.decoding import decoded
from gnome_core.text.phrases import printable

_CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"  # The last code empties the scrollback.
_MAX_WIDTH = 110


class Terminal:
    def __init__(self) -> None:
        self.colour = use_colour()
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self._piped = _piped_lines()
        # The moves that a seat tried can name its cards, so no other seat may recall them.
        self._histories: dict[Seat, InMemoryHistory] = defaultdict(InMemoryHistory)

    @property
    def width(self) -> int:
        return min(shutil.get_terminal_size().columns, _MAX_WIDTH)

    def say(self, sentence: str) -> None:
        wrapped = fill(printable(sentence), self.width, subsequent_indent="  ", break_on_hyphens=False)
        print(wrapped, flush=True)

    def markdown(self, text: str) -> None:
        Console(width=self.width, highlight=False).print(Markdown(text, hyperlinks=False))

    def read(self, seat: Seat, name: str, completions: Sequence[str]) -> str:
        """Prompts for one line and returns it. Raises EOFError at the end of the input."""
        if self.interactive:
            self._drop_typeahead()
            session: PromptSession[str] = PromptSession(
                history=self._histories[seat],
                completer=_WordCompleter(completions),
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

    def confirm(self, question: str) -> bool:
        """Asks a person at a terminal. Anything but a yes is a no."""
        self._drop_typeahead()
        try:
            return PromptSession[str]().prompt(f"{question} [y/N] ").strip().lower() in ("y", "yes")
        except EOFError:
            return False

    def hand_over(self, name: str, clear: bool) -> None:
        """Waits until the next player is there. `clear` first takes the last one's cards off the screen."""
        if not self.interactive:
            print(f"\n--- {name} ---")
            return
        self._drop_typeahead()
        if clear:
            self.clear()
        PromptSession[str]().prompt(f"Pass the keyboard to {name}, who presses Enter. ")

    def clear(self) -> None:
        if self.interactive:
            print(_CLEAR_SCREEN, end="", flush=True)

    def _drop_typeahead(self) -> None:
        """Keys that were pressed before a prompt was shown cannot have been meant for it."""
        keyboard = get_app_session().input
        pressed = get_typeahead(keyboard)
        with keyboard.raw_mode():
            while more := keyboard.read_keys():
                pressed += more
        if any(each.data.isalnum() for each in pressed):
            self.say("What you typed ahead was ignored.")


class _WordCompleter(Completer):
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        partial = document.get_word_before_cursor(WORD=True)
        for word in next_words(document.text_before_cursor, self._lines):
            yield Completion(word, -len(partial))


def _piped_lines() -> Iterator[str]:
    """Reads each line only when it is needed, so that a program can answer what it was shown."""
    while data := sys.stdin.buffer.readline(MAX_TEXT_LENGTH + 1):
        if len(data) > MAX_TEXT_LENGTH:
            raise UsageError(f"A line of input is longer than the limit of {MAX_TEXT_LENGTH:,} bytes.")
        if b"\0" in data:  # The input is in UTF-16, whose lines cannot be split at a newline byte.
            data += sys.stdin.buffer.read(MAX_FILE_BYTES)
            if sys.stdin.buffer.read(1):
                raise UsageError("Input in UTF-16 is limited to 1 MiB.")
            yield from decoded(data).splitlines()
        else:
            yield from data.decode("utf-8-sig", "replace").splitlines()
