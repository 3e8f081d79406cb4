"""`gnomes tournament verify` reads a results folder, and prints what the core finds in it."""

import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import asdict, replace

from gnome_cli.arguments import read_file
from gnome_cli.disputes.evidence_files import read_receipt_files
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, with_progress
from gnome_cli.tournament import formatting
from gnome_core.audit.verifier import read_key
from gnome_core.text.phrases import counted, printable
from gnome_core.tournament import results
from gnome_core.tournament.audit import Findings, Known, audit_results
from gnome_core.tournament.draw import read_beacon
from gnome_core.tournament.match_audit import HostDecision, Tally

_MAX_SUMMARY_BYTES = 256 * 1024 * 1024


def run(args: Namespace) -> int:
    known = Known(
        host_key=None if args.host_key is None else read_key(args.host_key),
        commitment=None if args.commitment is None else _read_commitment(args.commitment),
        beacon=None if args.beacon is None else read_beacon(args.beacon),
        receipts=tuple(read_receipt_files(args.receipts)),
    )
    found = verify_folder(args.folder, known, args.earlier)
    if args.json:
        print_json(_json_fields(found))
    elif found.summary and found.draw and not found.problems:
        formatting.print_summary(found.summary)
        print(f"\nvalid: the pairings, {counted(found.logs, 'match log')} and the standings all agree.")
        expected = ", as you expected" if known.host_key else ""
        signed = f"Signed by the host key {found.summary.host_key}{expected}."
        link = [found.link] if found.link else []
        print(*map(printable, [signed, found.draw.message, *link, *_describe(found.tally)]), sep="\n")
    else:
        lines = [printable(f"{each.file}: {each.message}") for each in found.problems]
        print(f"{found.verdict}:", *lines, sep="\n  ")
    return 1 if found.problems else 0


def verify_folder(folder: Path, known: Known | None, earlier: Path | None = None) -> Findings:
    """The earlier stage's own folder, if given, takes the place of the copy of its log."""
    if not (folder / results.LOG).is_file():
        advice = (
            "It is written when the tournament ends: resume it with the same `run` command."
            if (folder / results.LOGS).is_dir()
            else "Name the folder that `run --out` wrote."
        )
        raise UsageError(f"{folder} has no {results.LOG}. {advice}")

    def read(path: str) -> bytes:
        if path == results.JSON:
            return read_file(folder / path, _MAX_SUMMARY_BYTES)
        return read_file(earlier / results.LOG if earlier and path == results.EARLIER else folder / path)

    # Hidden files are skipped, because operating systems leave their own beside the user's.
    logs = [path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.[jJ][sS][oO][nN][lL]")]
    found = audit_results(read, logs, known, lambda each: with_progress(each, len(each), "Verifying"))
    if earlier and found.summary and not found.summary.entrants_from:
        raise UsageError(f"The entrants in {folder} came from no earlier stage, so --earlier checks nothing.")
    if not earlier:
        return found
    problems = tuple(
        replace(each, file=str(earlier / results.LOG)) if each.file == results.EARLIER else each
        for each in found.problems
    )
    return replace(found, problems=problems)


def _read_commitment(typed: str) -> str:
    if not (found := re.fullmatch("(?:0x)?([0-9a-f]{64})", typed.strip().lower())):
        raise UsageError("A commitment is 64 hexadecimal digits, as `gnomes tournament seal` prints it.")
    return found[1]


def _json_fields(found: Findings) -> dict[str, object]:
    summary = found.summary
    return {
        "valid": not found.problems,
        "verdict": found.verdict,
        "logs": found.logs,
        "problems": [{"file": each.file, "message": each.message} for each in found.problems],
        "signed_by": summary and summary.host_key,
        "standings": summary.standings if summary else (),
        "rulings": summary.all_rulings if summary else (),
        **{
            key: summary and getattr(summary, key) for key in ("seq", "commitment", "beacon", "entrants_from")
        },
        "draw": found.draw,
        **asdict(found.tally),
    }


def _describe(tally: Tally) -> Iterator[str]:
    if tally.moves:
        counts = [f"{each.name} {each.signed:,} of {each.signed + each.unsigned:,}" for each in tally.moves]
        yield f"Signed moves of remote entrants: {', '.join(counts)}."
    yield from formatting.truncated([_decision(each) for each in tally.decided_by_host])
    if tally.receipts_checked:
        yield f"It agrees with {counted(tally.receipts_checked, 'receipt')}."
    if tally.receipts_ignored:
        yield f"Ignored {counted(tally.receipts_ignored, 'receipt')} that the host did not sign."
    yield from formatting.truncated([f"Warning: {each}" for each in tally.warnings])


def _decision(decided: HostDecision) -> str:
    acts = Counter(
        (each.kind if each.seat is None else f"{each.kind} of {decided.names[each.seat]}")
        + (f', "{each.reason}"' if each.reason else "")
        for each in decided.interventions
    )
    listed = "; ".join(act if count == 1 else f"{act} ({count:,} times)" for act, count in acts.items())
    return f"Match {decided.match} was decided by the host: {listed}."
