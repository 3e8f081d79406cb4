"""A log file, entry by entry up to its first fault, for the commands that tell what is in it."""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from textwrap import fill

from gnome_cli.arguments import read_file
from gnome_cli.errors import UsageError
from gnome_core import Fault, FaultKind, Refusal
from gnome_core.audit.verifier import Verification
from gnome_core.engine.position import Position, first_position
from gnome_core.engine.referee import Step
from gnome_core.log.match_file import read_log
from gnome_core.text.phrases import printable

_WIDTH = 100
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Walk:
    """Iterate over it once. After that, `fault` is the one that `gnomes verify` would report."""

    def __init__(self, name: str) -> None:
        try:
            self.log = read_file(name)
            self.file = read_log(self.log)
        except Refusal as refusal:
            raise UsageError(f"{name}: {refusal}") from None
        self.fault: Fault | None = None
        self.last: Position | None = None
        """After the last sound entry. None if not even the header could be run."""
        self._name = name

    def __iter__(self) -> Iterator[tuple[Position, Step]]:
        """Each sound entry, with the position before it."""
        verification = Verification(self.file)
        for step in verification:
            before, self.last = self.last or first_position(step.position.terms), step.position
            yield before, step
        self.fault, self.last = verification.fault, self.last or verification.position

    def check_has(self, seq: int | None) -> None:
        """An entry that a fault may have taken away is no mistake of the user's."""
        if seq is not None and seq > len(self.file.entries) and not self.fault:
            raise UsageError(f"There is no entry {seq}: the last is {len(self.file.entries)}.")

    def finish(self) -> int:
        """Tells of the fault, if there is one, and returns the exit code."""
        if self.fault is None:
            return 0
        sys.stdout.flush()
        verdict = printable(f"{self._name}: {self.fault.kind.verdict}")
        print(verdict, *fault_lines(self.fault), sep="\n  ", file=sys.stderr)
        return 1


def fault_lines(fault: Fault) -> Iterator[str]:
    at_the_end = fault.kind in (FaultKind.NO_SEED, FaultKind.SIGNATURE)
    place = "The ending" if at_the_end else f"Entry {fault.seq}" if fault.seq else "The file"
    yield from wrapped(f"{place} ({fault.kind}): {fault.message}", "").splitlines()
    if fault.expected or fault.found:
        yield from wrapped(fault.expected, "  expected: ").splitlines()
        yield from wrapped(fault.found, "  found:    ").splitlines()


def moment(at: int) -> str:
    """In UTC, so that everyone in a dispute reads the same."""
    try:
        return f"{_EPOCH + timedelta(milliseconds=at):%Y-%m-%d %H:%M:%S}.{at % 1000:03} UTC"
    except OverflowError:
        return f"{at} ms after 1970"


def wrapped(text: str, lead: str = "  ") -> str:
    """Lines after the first hang under it. Cards, keys and hashes are never split."""
    return fill(
        text,
        _WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )
