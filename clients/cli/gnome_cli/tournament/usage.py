"""Adds up the time and memory that each program entrant used. No log proves these figures."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from gnome_cli.output import print_table
from gnome_client.programs.process import Usage
from gnome_core.text.phrases import printable
from gnome_core.tournament.results import spreadsheet_text
from gnome_core.values import Value

CSV = "programs.csv"
_JOURNAL = "usage.jsonl"


class EntrantUsage(Value):
    """The fields are keys of the --json output, and the columns of the CSV."""

    name: str
    answers: int
    thinking_ms: int
    slowest_ms: int
    peak_memory_bytes: int
    """This is 0 if it could not be measured."""


def record(folder: Path, entrant: str, usage: Usage) -> None:
    """Appends one process's figures to a journal, so that the totals survive a run that is resumed."""
    times = round(1000 * usage.thinking_seconds), round(1000 * usage.slowest_seconds)
    line = msgspec.json.encode(EntrantUsage(entrant, usage.answers, *times, usage.peak_memory))
    with suppress(OSError), (folder / _JOURNAL).open("ab") as file:  # A full disk must not stop the play.
        file.write(b"\n" + line)  # The newline comes first, to end a line that a crash cut short.


def totals(folder: Path, names: Sequence[str]) -> list[EntrantUsage]:
    """Returns the totals in the order of `names`, for the entrants whose programs have run."""
    found: dict[str, EntrantUsage] = {}
    for each in _journal(folder):
        before = found.get(each.name, EntrantUsage(each.name, 0, 0, 0, 0))
        found[each.name] = EntrantUsage(
            each.name,
            before.answers + each.answers,
            before.thinking_ms + each.thinking_ms,
            max(before.slowest_ms, each.slowest_ms),
            max(before.peak_memory_bytes, each.peak_memory_bytes),
        )
    return [found[name] for name in names if name in found]


def to_csv(entrants: Sequence[EntrantUsage]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(EntrantUsage.__struct_fields__)
    writer.writerows((spreadsheet_text(each.name), *msgspec.structs.astuple(each)[1:]) for each in entrants)
    return text.getvalue().encode("utf-8-sig")


HEADINGS = ("program", "answers", "thinking time", "slowest answer", "peak memory")


def cells(each: EntrantUsage) -> tuple[str, ...]:
    memory = f"{each.peak_memory_bytes / 2**20:,.0f} MB" if each.peak_memory_bytes else "–"
    times = f"{each.thinking_ms / 1000:,.2f} s", f"{each.slowest_ms:,} ms"
    return printable(each.name), f"{each.answers:,}", *times, memory


def print_usage(entrants: Sequence[EntrantUsage]) -> None:
    print_table(HEADINGS, map(cells, entrants))


def _journal(folder: Path) -> Iterator[EntrantUsage]:
    with suppress(FileNotFoundError), (folder / _JOURNAL).open("rb") as file:
        for line in file:
            with suppress(msgspec.DecodeError):
                yield msgspec.json.decode(line, type=EntrantUsage)
