"""Reports go to stdout, and progress to stderr."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import msgspec

T = TypeVar("T")


def print_json(value: object) -> None:
    """In ASCII, so that no name can reach a terminal as a control code."""
    print(json.dumps(msgspec.to_builtins(value)).replace("\x7f", "\\u007f"), flush=True)


def use_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """The first `left` columns are text, and the rest are figures."""
    cells = [list(headings), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell.ljust(widths[i]) if i < left else cell.rjust(widths[i]) for i, cell in enumerate(row))
        print("  ".join(padded).rstrip())


def with_progress(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    """Draws a bar if stderr is a terminal."""
    if total < 2 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # Redirecting lets lines print above the bar, but must not take them out of a pipe.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        yield from bar.track(items, total, description=description)
