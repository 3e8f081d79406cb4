"""Reads a roster, which is a spreadsheet with a row for each entrant."""

from gnome_core.refusal import malformed
from gnome_core.text.phrases import listed, quoted
from gnome_core.tournament.spreadsheet import Row, read_table
from gnome_core.values import Value

MAX_ROSTER_BYTES = 4 * 1024 * 1024

_KINDS = ("bot", "command", "remote", "person")
_COLUMNS = ("name", *_KINDS, "folder", "army")
_YES, _NO = ("yes", "y", "true", "x", "1", "1.0", "✓"), ("no", "n", "false", "0", "0.0", "-")


class Roster(Value):
    entrants: tuple[dict[str, object], ...]
    """Each has the keys of an entrant in a tournament file."""
    lines: tuple[int, ...]
    """Each entrant's row begins on this line."""
    ignored: tuple[str, ...]
    """These columns mean nothing here. A class list often has some, such as email addresses."""


def read_roster(data: bytes) -> Roster:
    """Raises Refusal, which names the line."""
    if len(data) > MAX_ROSTER_BYTES:
        raise malformed(f"A roster may have at most {MAX_ROSTER_BYTES:,} bytes.")
    if data.startswith(b"PK\x03\x04"):
        raise malformed("It is a workbook. Save it as CSV, in UTF-8.")
    headings, rows = read_table(data, _COLUMNS)
    if "name" not in headings or set(_KINDS).isdisjoint(headings):
        raise malformed(f"It needs a row of headings, with name and at least one of {listed(_KINDS)}.")
    for column in _COLUMNS:
        if headings.count(column) > 1:
            raise malformed(f"It has two columns called {quoted(column)}.")
    found = {row.line: entrant for row in rows if (entrant := _entrant(headings, row))}
    if not found:
        raise malformed("It has no entrants below its headings.")
    ignored = tuple(each for each in headings if each and each not in _COLUMNS)
    return Roster(tuple(found.values()), tuple(found), ignored)


def _entrant(headings: list[str], row: Row) -> dict[str, object]:
    if any(row.cells[len(headings) :]):
        raise malformed(
            f"Line {row.line} has more cells than headings. Put quotes around a cell with a comma."
        )
    entrant: dict[str, object] = {}
    for column, cell in zip(headings, row.cells, strict=False):
        if column not in _COLUMNS or not cell:
            continue
        if "\n" in cell and column != "name":
            raise malformed(f"Line {row.line}: the {column} runs over several lines. Is a quote left open?")
        if column not in ("remote", "person"):
            entrant[column] = cell
        elif cell.lower() in _YES:
            entrant[column] = True
        elif cell.lower() not in _NO:
            raise malformed(f"Line {row.line}: {column} must be yes, no or empty, not {quoted(cell)}.")
    return entrant
