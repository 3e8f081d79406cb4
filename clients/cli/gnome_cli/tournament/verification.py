"""`gnomes tournament verify`: trusts nothing in a results folder but the host's key."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unicodedata import normalize

import msgspec

from gnome_cli.arguments import read_file
from gnome_cli.errors import UsageError
from gnome_cli.output import with_progress
from gnome_cli.tournament import results
from gnome_core import Refusal
from gnome_core.audit.report import FaultFound, as_refusal
from gnome_core.refusal import malformed
from gnome_core.text.decoding import decoded
from gnome_core.text.phrases import printable, quoted
from gnome_core.tournament.audit import check_match, replay
from gnome_core.tournament.plan import name_key
from gnome_core.tournament.scoring.summary import Summary
from gnome_core.values import Value

_MAX_SUMMARY_BYTES = 256 * 1024 * 1024
_FIGURE = re.compile(r"[+-]?[0-9]*[.,]?[0-9]+([eE][+-]?[0-9]+)?")


class Problem(Value):
    file: str
    message: str


class Findings(Value):
    summary: Summary | None
    """As recounted. None if the tournament's own log is at fault."""
    logs: int
    problems: tuple[Problem, ...]


def audit(folder: Path, host_key: str | None) -> Findings:
    if not (folder / results.LOG).is_file():
        advice = (
            "It is written when the tournament ends: resume it with the same `run` command."
            if (folder / results.LOGS).is_dir()
            else "Name the folder that `run --out` wrote."
        )
        raise UsageError(f"{folder} has no {results.LOG}. {advice}")
    problems: list[Problem] = []
    with _noting(problems, results.LOG):
        header, state = replay(read_file(folder / results.LOG), host_key)
        if not state.finished:
            raise malformed(
                "The tournament has not finished, so its seed is secret and nothing can be checked."
            )
    if problems:
        return Findings(None, 0, tuple(problems))
    summary = results.in_full(header, state)
    started = [match for match in summary.matches if match.match_id]
    for match in with_progress(started, len(started), "Verifying"):
        with _noting(problems, path := results.log_path(match)):
            check_match(header, state, state.fixture(match.number), read_file(folder / path))
    problems += _strays(folder, {results.LOG, *map(results.log_path, started)})
    with _noting(problems, results.JSON):
        _compare(
            msgspec.to_builtins(summary),
            json.loads(decoded(read_file(folder / results.JSON, _MAX_SUMMARY_BYTES))),
            "",
        )
    with _noting(problems, results.CSV):
        _compare_csv(summary, decoded(read_file(folder / results.CSV)))
    return Findings(summary, len(started), tuple(problems))


def _strays(folder: Path, known: set[str]) -> list[Problem]:
    """A reader would take any log in the folder for a verified one. Hidden files are the system's own."""
    logs = (path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.[jJ][sS][oO][nN][lL]"))
    return [Problem(each, "It is not one of this tournament's logs.") for each in sorted(set(logs) - known)]


@contextmanager
def _noting(problems: list[Problem], file: str) -> Iterator[None]:
    try:
        yield
    except FaultFound as found:
        fault = found.fault
        detail = f" Expected {fault.expected}, found {fault.found}." if fault.expected else ""
        problems.append(Problem(file, f"{as_refusal(found.fault)}{detail}"))
    except OSError as error:
        problems.append(Problem(file, f"{error.strerror}."))
    except Refusal as refusal:
        problems.append(Problem(file, str(refusal)))
    except (ValueError, RecursionError, csv.Error) as error:
        problems.append(Problem(file, f"It cannot be read: {printable(str(error)[:200])}."))


def _compare(counted: Any, written: Any, place: str) -> None:
    if isinstance(counted, dict) and isinstance(written, dict):
        for key, value in counted.items():
            _compare(value, written.get(key), f"{place}.{key}".lstrip("."))
    elif isinstance(counted, list | tuple) and isinstance(written, list):
        _compare(len(counted), len(written), f"The length of {place}")
        for index, pair in enumerate(zip(counted, written, strict=True)):
            _compare(*pair, f"{place}[{index}]")
    elif not _alike(counted, written):
        found, given = (printable(json.dumps(each, ensure_ascii=False)[:100]) for each in (written, counted))
        raise malformed(f"{place or 'The file'} is {found}, but the logs give {given}.")


def _alike(counted: object, written: object) -> bool:
    """The last digit of a rating, and how an accent is stored, may differ from one machine to another."""
    if isinstance(counted, float) and isinstance(written, int | float):
        return abs(counted - written) < 0.00015
    if isinstance(counted, str) and isinstance(written, str):
        return normalize("NFC", counted) == normalize("NFC", written)
    return counted == written


def _compare_csv(summary: Summary, text: str) -> None:
    """As a spreadsheet may have saved it again: with other separators, in another order, or rounded."""
    lines = text.replace("\r", "\n").split("\n")
    top = next((n for n, line in enumerate(lines) if "points" in line.lower() and "rank" in line.lower()), 0)
    separator = max(",;\t|", key=lines[top].count)
    table = csv.reader(io.StringIO("\n".join(lines[top:])), delimiter=separator, skipinitialspace=True)
    headings = [cell.strip().lower() for cell in next(table, [])]
    rows = [dict(zip(headings, map(str.strip, row), strict=False)) for row in table if "".join(row).strip()]
    for column in ("name", "rank", "points", "played"):
        if column not in headings:
            raise malformed(f"It has no column {quoted(column)}.")
    by_name = {name_key(row.get("name", "")): row for row in rows}
    _compare(len(summary.standings), len(rows), "The number of rows")
    for each in summary.standings:
        if not (row := by_name.get(name_key(results.as_text(each.name))) or by_name.get(name_key(each.name))):
            raise malformed(f"It has no row for {quoted(each.name)}.")
        for column, counted in results.cells(summary, each).items():
            if column in headings and column != "name" and not _shows(cell := row.get(column, ""), counted):
                _compare(counted, cell, f"The {column} of {quoted(each.name)}")


def _shows(cell: str, counted: object) -> bool:
    if isinstance(counted, int | float):
        return bool(_FIGURE.fullmatch(cell)) and abs(float(cell.replace(",", ".")) - counted) <= 0.0051
    return cell.lower() == (counted or "")
