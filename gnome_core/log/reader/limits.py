"""The limits on a file of records, and the error for a file that cannot be read."""

from gnome_core.refusal import Code, Refusal

MAX_LOG_BYTES = 64 * 1024 * 1024
MAX_RECORD_BYTES = 4 * 1024 * 1024
MAX_NUMBER = 2**53 - 1
MAX_RECORDS = 500_000
"""A log of real entries reaches the limit on bytes before it reaches this one."""


def unreadable(problem: str, line: int | None = None) -> Refusal:
    """Returns the refusal for a file. With a `line`, the problem is put after the words "Line N"."""
    if line is None:
        return Refusal(Code.BAD_LOG, "", problem)
    return Refusal(Code.BAD_LOG, "", f"Line {line} {problem}", {"line": str(line)})
