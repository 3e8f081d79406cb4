"""Formats faults, times and long lines for the commands that show what is in a log."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from textwrap import fill

from gnome_core import Fault, FaultKind

_WIDTH = 100
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def fault_lines(fault: Fault) -> Iterator[str]:
    at_the_end = fault.kind in (FaultKind.NO_SEED, FaultKind.SIGNATURE)
    place = "The ending" if at_the_end else f"Entry {fault.seq}" if fault.seq else "The file"
    yield from wrapped(f"{place} ({fault.kind}): {fault.message}", "").splitlines()
    if fault.expected or fault.found:
        yield from wrapped(fault.expected, "  expected: ").splitlines()
        yield from wrapped(fault.found, "  found:    ").splitlines()
    if fault.path:
        yield f"  path:     {fault.path}"


def format_time(at: int) -> str:
    """Formats Unix milliseconds in UTC, so that everyone in a dispute reads the same time."""
    try:
        return f"{_EPOCH + timedelta(milliseconds=at):%Y-%m-%d %H:%M:%S}.{at % 1000:03} UTC"
    except OverflowError:
        return f"{at} ms after 1970"


def wrapped(text: str, prefix: str = "  ") -> str:
    """Wraps text with a hanging indent under `prefix`. Cards, keys and hashes are never split."""
    return fill(
        text,
        _WIDTH,
        initial_indent=prefix,
        subsequent_indent=" " * len(prefix),
        break_long_words=False,
        break_on_hyphens=False,
    )
