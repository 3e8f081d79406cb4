"""Opens the log that `gnomes replay` or `gnomes explain` was given, and reports its fault at the end."""

import sys
from collections.abc import Sequence

from gnome_cli.disputes.formatting import fault_lines
from gnome_cli.errors import UsageError
from gnome_core import Refusal
from gnome_core.audit.evidence import Evidence
from gnome_core.audit.verifier import Verification
from gnome_core.log.match_file import read_log
from gnome_core.text.phrases import printable


def start_verification(
    name: str, log: bytes, evidence: Sequence[Evidence] = (), host_key: str | None = None
) -> Verification:
    """Raises UsageError, with the file's name, if the file is not a log."""
    try:
        return Verification(read_log(log), evidence, host_key)
    except Refusal as refusal:
        raise UsageError(f"{name}: {refusal}") from None


def check_entry_exists(verification: Verification, seq: int | None) -> None:
    """Refuses an entry past the end of the log, unless a fault may be the reason that it is missing."""
    last = len(verification.file.entries)
    if seq is not None and seq > last and not verification.finish():
        raise UsageError(f"There is no entry {seq}: the last is {last}.")


def report_fault(name: str, verification: Verification) -> int:
    """Prints the log's fault on stderr, if it has one, and returns the exit code."""
    if (fault := verification.finish()) is None:
        return 0
    sys.stdout.flush()
    print(printable(f"{name}: {fault.kind.verdict}"), *fault_lines(fault), sep="\n  ", file=sys.stderr)
    return 1
