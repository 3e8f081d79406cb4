"""The folder that `--out` fills, and `gnomes tournament verify` reads."""

import asyncio
import csv
import io
import json
import re
from pathlib import Path

import msgspec
from msgspec.structs import replace

from gnome_cli.arguments import read_file
from gnome_cli.errors import UsageError
from gnome_cli.output import with_progress
from gnome_client import AsyncClient
from gnome_core.tournament.log import Header
from gnome_core.tournament.scoring.standings import Standing, standings
from gnome_core.tournament.scoring.summary import MatchLine, Summary, match_line, outline
from gnome_core.tournament.state import TournamentState

LOG, JSON, CSV, PAGE, LOGS = "tournament.jsonl", "standings.json", "standings.csv", "index.html", "logs"
MAX_VIEWED = 16
"""Preparing a match for the viewer takes longer than playing it, so only the last ones are."""

_LIKE_A_DATE = re.compile(r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\W_]*\d.*", re.IGNORECASE)


def log_path(match: MatchLine) -> str:
    """From the folder."""
    return f"{LOGS}/match-{match.number:05}.jsonl"


def in_full(header: Header, state: TournamentState) -> Summary:
    matches = tuple(match_line(header, state, fixture) for fixture in state.fixtures)
    return replace(outline(header, state), standings=standings(state), matches=matches)


def prepare(folder: Path, id: str) -> None:
    """Before play, so that a folder that cannot be used is no surprise at the end."""
    (folder / LOGS).mkdir(parents=True, exist_ok=True)
    if (folder / LOG).exists() and id.encode() not in read_file(folder / LOG).partition(b"\n")[0]:
        raise UsageError(f"{folder} holds the results of another tournament. Name another folder in --out.")


async def write(
    folder: Path, log: bytes, summary: Summary, state: TournamentState, client: AsyncClient
) -> None:
    from gnome_cli.tournament.page import page
    from gnome_server.wire.offline_viewer import write_viewers

    _save(folder / LOG, log)
    started = [match for match in summary.matches if match.match_id]
    for match in with_progress(started, len(started), "Writing logs"):
        _save(folder / log_path(match), await client.export_log(match.match_id))
    _save(folder / JSON, json.dumps(msgspec.to_builtins(summary), indent=1).encode() + b"\n")
    # The byte order mark is what tells Excel that the names are UTF-8.
    _save(folder / CSV, _csv(summary).encode("utf-8-sig"))
    viewed = [folder / log_path(match) for match in started[-MAX_VIEWED:]]
    links = await asyncio.to_thread(write_viewers, viewed, folder)

    def link(match: MatchLine) -> str:
        return links.get(folder / log_path(match), log_path(match))

    _save(folder / PAGE, page(summary, state, link).encode())


def as_text(name: str) -> str:
    """A leading ' keeps a spreadsheet from running "=cmd", or reading "1-2" or "007" as a number."""
    misread = name.lower() in ("true", "false") or ";" in name or _LIKE_A_DATE.fullmatch(name)
    return name if name[0].isalpha() and not misread else f"'{name}"


def cells(summary: Summary, standing: Standing) -> dict[str, object]:
    """A row of the CSV, by heading."""
    row = msgspec.structs.asdict(replace(standing, name=as_text(standing.name)))
    headings = [f"tiebreak_{name.replace('-', '_')}" for name in summary.tiebreaks]
    tiebreaks = row.pop("tiebreaks")
    return row | dict(zip(headings, tiebreaks, strict=True))


def _csv(summary: Summary) -> str:
    rows = [cells(summary, each) for each in summary.standings]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _save(path: Path, data: bytes) -> None:
    """Whole or not at all, even if the process is killed."""
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(data)
    draft.replace(path)
