"""`gnomes verify` checks logs, and prints a report on each."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from gnome_cli.arguments import add_json, read_file
from gnome_cli.disputes.formatting import fault_lines
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, with_progress
from gnome_core import Fault, FaultKind, Receipt, Refusal, Report, Verdict, read_receipts, verify
from gnome_core.audit.receipts import distinct_receipts
from gnome_core.audit.verifier import read_key
from gnome_core.engine.narration import narrate_outcome
from gnome_core.text.phrases import counted, listed, printable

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
    host_key = None if args.host_key is None else read_key(args.host_key)
    receipt_files = _expand_folders(args.receipts)
    receipts = [receipt for path in receipt_files for receipt in _read_receipt_file(path)]
    receipt_count = len(distinct_receipts(receipts))
    paths, codes = _expand_folders(args.files, receipt_files), []
    for path in with_progress(paths, len(paths), "Verifying"):
        try:
            report = verify(read_file(path), receipts, host_key)
        except OSError as error:
            report = Report(Verdict.CANNOT_CHECK, Fault(0, FaultKind.UNREADABLE, f"{error.strerror}."))
        codes.append(_exit_code(report))
        if args.json:
            print_json(_json_fields(path, report))
        elif report.fault and report.fault.kind is FaultKind.UNREADABLE:
            print(printable(f"{path}: cannot be read. {report.fault.message}"), file=sys.stderr)
        else:
            lines = list(describe_report(report, key_was_known=host_key == report.signed_by))
            if others := receipt_count - report.receipts_checked - report.receipts_ignored:
                lines.append(f"Set aside {counted(others, 'receipt')} for other matches.")
            print(printable(f"{path}: {report.verdict}"), *lines, *report.warnings, sep="\n  ", flush=True)
    if len(paths) > 1 and not args.json:
        print(f"{codes.count(0):,} of {len(paths):,} logs are valid.")
    return max(codes)


def describe_report(report: Report, key_was_known: bool) -> Iterator[str]:
    yield f"{report.game}, match {report.match_id}, {counted(report.entries, 'entry', 'entries')}."
    if report.fault:
        yield from fault_lines(report.fault)
    elif report.outcome:
        yield narrate_outcome(report.outcome, [seat.name for seat in report.seats])
    else:
        yield "It was aborted." if report.valid else "It has no fault so far, but the match has not ended."
    if report.signed_by:
        remark = ", as you expected" if key_was_known else ""
        yield f"Signed by the host key {report.signed_by}{remark}."
        if report.verdict is Verdict.UNFINISHED:
            yield "That key signed an ending for a match that had not ended."
        elif report.fault:
            yield "The signature covers this very file, so it was written by whoever holds that key."
    elif report.verdict is not Verdict.CANNOT_CHECK:
        yield "No host's signature covers this file, so anyone could have written it."
    if not report.fault:
        counts = (f"{seat.name} {seat.signed} of {seat.signed + seat.unsigned}" for seat in report.seats)
        yield f"Signed moves: {', '.join(counts)}."
        if report.receipts_checked:
            yield f"It agrees with {counted(report.receipts_checked, 'receipt')}."
    if report.receipts_ignored:
        yield f"Ignored {counted(report.receipts_ignored, 'receipt')} that the log's host did not sign."


def _exit_code(report: Report) -> int:
    if report.fault and report.fault.kind is FaultKind.UNREADABLE:
        return 2
    return 0 if report.valid else 1


def _json_fields(path: Path, report: Report) -> dict[str, object]:
    fields = msgspec.structs.asdict(report)
    fault = fields.pop("fault")
    no_fault = dict.fromkeys(Fault.__struct_fields__)
    return {
        "file": str(path),
        "valid": report.valid,
        **fields,
        **(msgspec.structs.asdict(fault) if fault else no_fault),
    }


def _expand_folders(names: list[str], excluded: Sequence[Path] = ()) -> list[Path]:
    """Replaces each folder with the JSON files directly in it, except hidden and `excluded` ones."""
    paths, skipped = [], {path.resolve() for path in excluded}
    for path in map(Path, names):
        if not path.is_dir():
            paths.append(path)
        elif inside := [
            each for each in sorted(path.iterdir()) if _is_json(each) and each.resolve() not in skipped
        ]:
            paths += inside
        else:
            raise UsageError(f"{path} holds no {listed(_SUFFIXES, 'or')} file to check.")
    return paths


def _is_json(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not path.name.startswith(".") and path.is_file()


def _read_receipt_file(path: Path) -> tuple[Receipt, ...]:
    try:
        receipts = read_receipts(read_file(path))
    except Refusal as refusal:
        raise UsageError(f"{path}: {refusal}") from None
    if not receipts:
        raise UsageError(f"{path} holds no receipts.")
    return receipts
