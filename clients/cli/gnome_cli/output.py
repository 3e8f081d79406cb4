"""Prints results on stdout and progress on stderr."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import msgspec

T = TypeVar("T")


def print_json(value: object) -> None:
    """Prints one line of JSON in ASCII, so that no name can reach a terminal as a control code."""
    print(json.dumps(msgspec.to_builtins(value)).replace("\x7f", "\\u007f"), flush=True)


def use_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """Aligns the first `left` columns to the left and the rest to the right, by their width on screen."""
    from rich.cells import cell_len  # It is slow to import, and most runs print no table.

    cells = [list(headings), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = []
        for index, cell in enumerate(row):
            padding = " " * (widths[index] - cell_len(cell))
            padded.append(cell + padding if index < left else padding + cell)
        print("  ".join(padded).rstrip())


def with_progress(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    """Yields the items, and draws a progress bar meanwhile if stderr is a terminal."""
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # Redirecting stdout lets lines print above the bar, but it would take them out of a pipe.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        yield from bar.track(items, total, description=description)
