"""The program that `verifier_process.py` runs. It reads one job from stdin, and writes a report to stdout."""

import sys
from contextlib import redirect_stdout

import msgspec

from gnome_core import Receipt, verify


class Job(msgspec.Struct):
    log: bytes
    receipts: list[Receipt]
    host_key: str | None


def main() -> None:
    job = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Job)
    with redirect_stdout(sys.stderr):  # A plug-in game that prints must not corrupt the report.
        report = verify(job.log, job.receipts, job.host_key)
    sys.stdout.buffer.write(msgspec.msgpack.encode(report))


if __name__ == "__main__":
    main()
