"""The program that `verifier_process.py` runs. It reads one job from stdin, and writes a report to stdout."""

import sys
from contextlib import redirect_stdout

import msgspec

from gnome_core import Receipt, Refusal, Report
from gnome_core.audit.evidence import Evidence, read_evidence
from gnome_core.audit.verifier import verify_against
from gnome_core.log.json_records import MAX_LOG_BYTES, read_text, unreadable


class Job(msgspec.Struct):
    log: bytes
    receipts: list[Receipt]
    host_key: str | None
    receipt_files: list[bytes] = []


Answer = Report | str
"""The answer to a job is its report, or the reason why one of its receipt files cannot be read."""


def main() -> None:
    job = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Job)
    with redirect_stdout(sys.stderr):  # A plug-in game that prints must not corrupt the report.
        answer = _answer(job)
    sys.stdout.buffer.write(msgspec.msgpack.encode(answer))


def _answer(job: Job) -> Answer:
    evidence: list[Evidence] = [*job.receipts]
    size = 0
    for number, file in enumerate(job.receipt_files, 1):
        try:
            text = read_text(file)
            if (size := size + len(text)) > MAX_LOG_BYTES:
                raise unreadable(f"Together the files pass the limit of {MAX_LOG_BYTES // 2**20} MiB.")
            if not (found := list(read_evidence(text))):
                raise unreadable("It holds no receipts.")
        except Refusal as refusal:
            return f"Receipt file {number}: {refusal}"
        evidence += found
    return verify_against(job.log, evidence, job.host_key)


if __name__ == "__main__":
    main()
