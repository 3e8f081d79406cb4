"""The contents of a results folder: its file names, and how the standings are written and compared."""

import csv
import io
import json
import re
from typing import Any
from unicodedata import normalize

import msgspec
from msgspec.structs import asdict, replace

from gnome_core.refusal import malformed
from gnome_core.text.decoding import decoded
from gnome_core.text.phrases import escaped, quoted
from gnome_core.tournament.plan import name_key
from gnome_core.tournament.scoring.bulletin import Bulletin
from gnome_core.tournament.scoring.standings import Standing
from gnome_core.tournament.scoring.summary import MatchLine, Summary
from gnome_core.tournament.spreadsheet import read_table

LOG, JSON, CSV, PAGE, LOGS = "tournament.jsonl", "standings.json", "standings.csv", "index.html", "logs"
EARLIER = "earlier.jsonl"
"""This is a copy of the log of the tournament that the entrants came from, if there is one."""

_NEEDED_COLUMNS = ("name", "rank", "points", "played")
_LIKE_A_DATE = re.compile(r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\W_]*\d.*", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?[0-9]*[.,]?[0-9]+([eE][+-]?[0-9]+)?")


def log_path(match: MatchLine) -> str:
    """Returns the path of a match's log, relative to the folder."""
    return f"{LOGS}/match-{match.number:05}.jsonl"


def to_json(summary: Summary) -> bytes:
    return json.dumps(msgspec.to_builtins(summary), indent=1).encode() + b"\n"


def to_csv(summary: Summary) -> bytes:
    rows = [_cells(summary, each) for each in summary.standings]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark to read names as UTF-8.


def spreadsheet_text(name: str) -> str:
    """A leading ' keeps a spreadsheet from running "=cmd", or from reading "1-2" or "007" as a number."""
    misread = name.lower() in ("true", "false") or ";" in name or _LIKE_A_DATE.fullmatch(name)
    return name if name[0].isalpha() and not misread else f"'{name}"


def check_json(summary: Summary, bulletin: Bulletin, data: bytes) -> None:
    """Raises Refusal at the first value that differs from the recount, and ValueError if it is not JSON."""
    written = json.loads(decoded(data))
    added = set(Bulletin.__struct_fields__) - set(Summary.__struct_fields__)
    needs_them = bulletin.commitment or bulletin.versions or bulletin.entrants_from
    is_older = isinstance(written, dict) and added.isdisjoint(written) and not needs_them
    if isinstance(written, dict):
        written.setdefault("versions", [])  # Results from before there were versions lack the key.
    _compare(msgspec.to_builtins(summary if is_older else bulletin), written, "")


def check_csv(summary: Summary, data: bytes) -> None:
    """Raises Refusal at the first cell that differs from the summary.

    A spreadsheet may have saved the file again, so it may be sorted, rounded or use another separator.
    """
    headings, table = read_table(data, _NEEDED_COLUMNS)
    rows = [dict(zip(headings, row.cells, strict=False)) for row in table]
    for column in _NEEDED_COLUMNS:
        if column not in headings:
            raise malformed(f"It has no column {quoted(column)}.")
    _compare(len(summary.standings), len(rows), "The number of rows")
    by_name = {name_key(row.get("name", "")): row for row in rows}
    for each in summary.standings:
        row = by_name.get(name_key(spreadsheet_text(each.name))) or by_name.get(name_key(each.name))
        if not row:
            raise malformed(f"It has no row for {quoted(each.name)}.")
        for column, expected in _cells(summary, each).items():
            if column in headings and column != "name" and not _shows(cell := row.get(column, ""), expected):
                _compare(expected, cell, f"The {column} of {quoted(each.name)}")


def _cells(summary: Summary, standing: Standing) -> dict[str, object]:
    row = asdict(replace(standing, name=spreadsheet_text(standing.name)))
    headings = [f"tiebreak_{name.replace('-', '_')}" for name in summary.tiebreaks]
    tiebreaks = row.pop("tiebreaks")
    return row | dict(zip(headings, tiebreaks, strict=True))


def _shows(cell: str, expected: object) -> bool:
    if isinstance(expected, int | float):
        return bool(_NUMBER.fullmatch(cell)) and abs(float(cell.replace(",", ".")) - expected) <= 0.0051
    return cell.lower() == (expected or "")


def _compare(expected: Any, written: Any, place: str) -> None:
    if isinstance(expected, dict) and isinstance(written, dict):
        for key, value in expected.items():
            _compare(value, written.get(key), f"{place}.{key}".lstrip("."))
    elif isinstance(expected, list | tuple) and isinstance(written, list):
        _compare(len(expected), len(written), f"The length of {place}")
        for index, pair in enumerate(zip(expected, written, strict=True)):
            _compare(*pair, f"{place}[{index}]")
    elif not _equivalent(expected, written):
        found, given = (escaped(json.dumps(each, ensure_ascii=False)[:100]) for each in (written, expected))
        raise malformed(f"{place or 'The file'} is {found}, but the logs give {given}.")


def _equivalent(expected: object, written: object) -> bool:
    """The last digit of a rating, and how an accent is stored, may differ from one machine to another."""
    if isinstance(expected, float) and isinstance(written, int | float):
        return abs(expected - written) < 0.00015
    if isinstance(expected, str) and isinstance(written, str):
        return normalize("NFC", expected) == normalize("NFC", written)
    return expected == written
