"""`gnomes verify`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import msgspec

from gnome_cli.arguments import add_json, read_file
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, with_progress
from gnome_core import Fault, FaultKind, Receipt, Refusal, Report, Verdict, read_receipts, verify
from gnome_core.showing import result
from gnome_core.text import counted, printable

_SUFFIXES = (".jsonl", ".json", ".gz")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a log, a folder of logs, or - for standard input"
    )
    parser.add_argument(
        "--receipts",
        action="append",
        default=[],
        metavar="FILE",
        help="a file or folder of receipts; may be repeated",
    )
    parser.add_argument("--host-key", metavar="HEX", help="the key that the host was known to have")
    add_json(parser)
    parser.epilog = "Exits with 0 if every log is valid, 2 if one cannot be read, and otherwise 1."


def run(args: Namespace) -> int:
    receipts = [receipt for path in _files(args.receipts) for receipt in _receipts(path)]
    paths, codes = _files(args.files), []
    for path in with_progress(paths, len(paths), "Verifying"):
        try:
            report = verify(read_file(path), receipts, args.host_key)
        except OSError as error:
            report = Report(Verdict.CANNOT_CHECK, Fault(0, FaultKind.UNREADABLE, f"{error.strerror}."))
        unreadable = report.fault is not None and report.fault.kind is FaultKind.UNREADABLE
        codes.append(2 if unreadable else int(not report.valid))
        if args.json:
            print_json(_flat(path, report))
        elif report.fault and unreadable:
            print(printable(f"{path}: cannot be read. {report.fault.message}"), file=sys.stderr)
        else:
            print(printable(f"{path}: {report.verdict}"), *describe(report, bool(args.host_key)), sep="\n  ")
    if len(paths) > 1 and not args.json:
        print(f"{codes.count(0):,} of {len(paths):,} logs are valid.")
    return max(codes)


def describe(report: Report, key_was_known: bool) -> Iterator[str]:
    yield f"{report.game}, match {report.match_id}, {counted(report.entries, 'entry', 'entries')}."
    if fault := report.fault:
        yield f"{f'Entry {fault.seq}' if fault.seq else 'The file'} ({fault.kind}): {fault.message}"
        if fault.expected or fault.found:
            yield from (f"  expected: {fault.expected}", f"  found:    {fault.found}")
        return
    if report.verdict is Verdict.UNFINISHED:
        yield "Sound so far, but it has no ending."
    else:
        yield (
            result(report.outcome, [seat.name for seat in report.seats])
            if report.outcome
            else "It was aborted."
        )
    if report.signed_by:
        yield f"Signed by the host key {report.signed_by}{', as you expected' * key_was_known}."
    else:
        yield "No host has signed it, so anyone could have written it."
    yield (
        "Signed moves: "
        + ", ".join(f"{s.name} {s.signed} of {s.signed + s.unsigned}" for s in report.seats)
        + "."
    )
    if report.receipts_checked:
        yield f"It agrees with {counted(report.receipts_checked, 'receipt')}."
    if report.receipts_ignored:
        yield f"Ignored {counted(report.receipts_ignored, 'receipt')} that its host did not sign."


def _flat(path: Path, report: Report) -> dict[str, object]:
    fields = msgspec.structs.asdict(report)
    fault = fields.pop("fault")
    nothing = dict.fromkeys(Fault.__struct_fields__)
    return {
        "file": str(path),
        "valid": report.valid,
        **fields,
        **(msgspec.structs.asdict(fault) if fault else nothing),
    }


def _files(names: list[str]) -> list[Path]:
    """A folder stands for the JSON files directly in it."""
    paths = []
    for path in map(Path, names):
        if not path.is_dir():
            paths.append(path)
        elif inside := sorted(
            each for each in path.iterdir() if each.suffix.lower() in _SUFFIXES and each.is_file()
        ):
            paths += inside
        else:
            raise UsageError(f"{path} holds no {', '.join(_SUFFIXES)} file.")
    return paths


def _receipts(path: Path) -> tuple[Receipt, ...]:
    try:
        receipts = read_receipts(read_file(path))
    except Refusal as refusal:
        raise UsageError(f"{path}: {refusal}") from None
    if not receipts:
        raise UsageError(f"{path} holds no receipts.")
    return receipts
