"""Reads the files that a log is checked against: receipts, and the other logs on the command line."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from gnome_cli.arguments import read_file
from gnome_cli.errors import UsageError
from gnome_core import Fault, FaultKind, Refusal, Report, Verdict
from gnome_core.audit.evidence import Damage, Evidence, OtherLog, read_evidence
from gnome_core.audit.verifier import read_key, verify_against
from gnome_core.log.match_file import first_record
from gnome_core.text.phrases import listed, printable

_SUFFIXES = (".jsonl", ".json", ".gz")
_TWO_KEYS = (
    "Warning: another log of this match is signed by another key. "
    "Give the key that the host was known to have, to tell which of the two is false."
)


class LogSet:
    """Logs that are checked together. Each that its host signed is evidence for others of its match."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._piped: dict[Path, bytes] = {}
        self._by_match: defaultdict[str, list[Path]] = defaultdict(list)
        self._signed_logs = lru_cache(maxsize=1)(self._read_signed_logs)
        for path in paths if len(paths) > 1 else ():
            with suppress(OSError):
                self._by_match[str(first_record(self._read(path)).get("match_id"))].append(path)

    def verify(self, path: Path, evidence: Sequence[Evidence], host_key: str | None) -> tuple[Report, int]:
        """Returns the report, and the number of other logs that were added to the evidence."""
        try:
            log = self._read(path)
        except OSError as error:
            return Report(Verdict.CANNOT_CHECK, Fault(0, FaultKind.UNREADABLE, f"{error.strerror}.")), 0
        header = first_record(log)
        signed = self._signed_logs(str(header.get("match_id")))
        # A file that no host signed, such as a what-if branch, claims nothing and is judged alone.
        others = [each for name, each in signed.items() if name != path and path in signed]
        peers = [each for each in others if each.host_key == header.get("host_key")]
        report = verify_against(log, [*evidence, *peers], host_key)
        if len(peers) < len(others) and not (host_key or report.fault):
            report = replace(report, warnings=(*report.warnings, _TWO_KEYS))
        return report, len(peers)

    def _read_signed_logs(self, match_id: str) -> dict[Path, OtherLog]:
        signed, paths = {}, self._by_match[match_id]
        for path in paths if len(paths) > 1 else ():
            with suppress(OSError, Refusal):
                other = next(read_evidence(self._read(path)), None)
                if isinstance(other, OtherLog) and other.hashes:
                    signed[path] = other
        return signed

    def _read(self, path: Path) -> bytes:
        """A pipe can be read only once, so its contents are kept."""
        if path in self._piped:
            return self._piped[path]
        data = read_file(path)
        if str(path) == "-" or not path.is_file():
            self._piped[path] = data
        return data


def add_evidence_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--receipts",
        action="append",
        default=[],
        metavar="FILE",
        help="receipts or another log of the match, or a folder of them; may be repeated",
    )
    parser.add_argument("--host-key", metavar="HEX", help="the key that the host was known to have")


def read_evidence_flags(args: Namespace) -> tuple[list[Evidence], str | None]:
    """Returns what --receipts and --host-key give."""
    host_key = None if args.host_key is None else read_key(args.host_key)
    return read_receipt_files(args.receipts), host_key


def read_receipt_files(names: list[str]) -> list[Evidence]:
    """Reads the files and folders given with --receipts. Raises UsageError for an empty or faulty one."""
    evidence: list[Evidence] = []
    for path in expand_folders(names):
        try:
            found = list(read_evidence(read_file(path)))
        except Refusal as refusal:
            raise UsageError(f"{path}: {refusal}") from None
        if not found:
            raise UsageError(f"{path} holds no receipts.")
        if isinstance(damage := found[-1], Damage):
            found[-1] = Damage(damage.warning.replace("a receipt file", printable(str(path))))
        evidence += found
    return evidence


def expand_folders(names: list[str], excluded: Sequence[Path] = ()) -> list[Path]:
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
