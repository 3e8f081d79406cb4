"""`gnomes verify` checks logs, and prints a report on each."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

import msgspec

from gnome_cli.arguments import add_json
from gnome_cli.disputes.evidence_files import LogSet, add_evidence_flags, expand_folders, read_evidence_flags
from gnome_cli.disputes.formatting import fault_lines
from gnome_cli.output import print_json, with_progress
from gnome_core import Fault, FaultKind, Report, Verdict
from gnome_core.audit.evidence import OtherLog, distinct_receipts
from gnome_core.audit.report import DecidedBy
from gnome_core.engine.narration import narrate_outcome
from gnome_core.text.phrases import counted, printable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a log, a folder of logs, or - for standard input"
    )
    add_evidence_flags(parser)
    parser.add_argument(
        "--strict", action="store_true", help="also fail on a warning, or if the host decided the match"
    )
    add_json(parser)
    parser.epilog = (
        "Logs of the same match are compared with each other. "
        "Exits with 0 if every log is valid, 2 if one cannot be read, and otherwise 1."
    )


def run(args: Namespace) -> int:
    evidence, host_key = read_evidence_flags(args)
    given = len(distinct_receipts(evidence)) + sum(1 for each in evidence if isinstance(each, OtherLog))
    paths = expand_folders(args.files, expand_folders(args.receipts))
    logs, codes, valid = LogSet(paths), [], 0
    for path in with_progress(paths, len(paths), "Verifying"):
        report, peers = logs.verify(path, evidence, host_key)
        codes.append(_exit_code(report, args.strict))
        if report.valid:
            valid += 1
        if args.json:
            print_json(_json_fields(path, report))
        elif report.fault and report.fault.kind is FaultKind.UNREADABLE:
            print(printable(f"{path}: cannot be read. {report.fault.message}"), file=sys.stderr)
        else:
            lines = list(describe_report(report))
            if (others := given + peers - report.receipts_checked - report.receipts_ignored) > 0:
                lines.append(f"Set aside {counted(others, 'receipt')} for other matches.")
            lines += report.warnings
            if report.valid and codes[-1]:
                lines.append("It does not pass --strict.")
            print(printable(f"{path}: {report.verdict}"), *lines, sep="\n  ", flush=True)
    if len(paths) > 1 and not args.json:
        strictly = f", and {codes.count(0):,} of those pass --strict" if args.strict else ""
        print(f"{valid:,} of {len(paths):,} logs are valid{strictly}.")
    return max(codes)


def describe_report(report: Report) -> Iterator[str]:
    yield f"{report.game}, match {report.match_id}, {counted(report.entries, 'entry', 'entries')}."
    if report.fault:
        yield from fault_lines(report.fault)
    elif report.outcome:
        yield narrate_outcome(report.outcome, [seat.name for seat in report.seats])
    else:
        yield "It was aborted." if report.valid else "It has no fault so far, but the match has not ended."
    if report.missing:
        yield report.missing
    if not report.fault:
        yield from _intervention_lines(report)
    if report.signed_by:
        remark = ", as you expected" if report.key_was_expected else ""
        yield f"Signed by the host key {report.signed_by}{remark}."
        if report.verdict is Verdict.UNFINISHED:
            yield "That key signed an ending for a match that had not ended."
        elif report.verdict is Verdict.INVALID:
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


def _intervention_lines(report: Report) -> Iterator[str]:
    if not report.interventions:
        return
    times = counted(len(report.interventions), "time")
    if report.decided_by is DecidedBy.HOST:
        yield f"Decided by the host, which intervened {times}:"
    else:
        yield f"The host intervened {times}:"
    for each in report.interventions:
        seat = "" if each.seat is None else f" of {report.seats[each.seat].name} (seat {each.seat})"
        reason = f', "{each.reason}"' if each.reason else ""
        yield f"  Entry {each.seq}: {each.kind}{seat}{reason}"


def _exit_code(report: Report, strict: bool) -> int:
    if report.fault and report.fault.kind is FaultKind.UNREADABLE:
        return 2
    if strict and (report.warnings or report.decided_by is DecidedBy.HOST):
        return 1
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
