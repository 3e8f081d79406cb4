"""Reads a table from CSV as spreadsheets save it: with any usual separator, and perhaps under a title."""

import csv
import io
from collections.abc import Collection, Iterator
from itertools import islice

from gnome_core.options.from_table import normalised
from gnome_core.refusal import Refusal, malformed
from gnome_core.text.decoding import decoded
from gnome_core.values import Value

_SEPARATORS = ",;\t|"
_MAX_LINES_ABOVE_HEADINGS = 50


class Row(Value):
    line: int
    cells: tuple[str, ...]


def read_table(data: bytes, expected: Collection[str]) -> tuple[list[str], list[Row]]:
    """Returns the normalised headings, and the rows below them that are not blank. Raises Refusal.

    The headings are on the first line that has the most of the `expected` ones.
    """
    lines = list(io.StringIO(_text(data).replace("\xa0", " "), newline=None))

    def headings_found(place: tuple[int, str]) -> int:
        top, separator = place
        return len(
            {normalised(cell.strip().strip('"')) for cell in lines[top].split(separator)} & {*expected}
        )

    places = [(top, each) for top in range(len(lines[:_MAX_LINES_ABOVE_HEADINGS])) for each in _SEPARATORS]
    top, separator = max(places, key=headings_found, default=(0, ","))
    rows = _rows(lines, top, separator)
    headings = [normalised(cell) for row in islice(rows, 1) for cell in row.cells]
    return headings, [row for row in rows if list(map(normalised, row.cells)) != headings]


def _text(data: bytes) -> str:
    try:
        return decoded(data)
    except Refusal as refusal:
        raise malformed(f'{refusal} In a spreadsheet, save it as "CSV UTF-8".') from None


def _rows(lines: list[str], top: int, separator: str) -> Iterator[Row]:
    # A quote that is never closed would swallow the rows below it, and then also this last line.
    reader, line = csv.reader([*lines[top:], "\n"], delimiter=separator, skipinitialspace=True), top + 1
    try:
        for cells in reader:
            if cells and top + reader.line_num > len(lines):
                raise malformed(f"Line {line} has a quote that is never closed.")
            if "".join(cells).strip():
                yield Row(line, tuple(cell.strip() for cell in cells))
            line = top + reader.line_num + 1
    except csv.Error as error:
        raise malformed(f"Line {line} cannot be read as CSV: {error}.") from None
