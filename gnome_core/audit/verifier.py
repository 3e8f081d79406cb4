"""The verifier, which checks a log's seed, hash chain, commands and signatures, and any receipts."""

from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

from gnome_core.audit.chain import checked_hashes, closing_signature_verifies, read_seed
from gnome_core.audit.descriptions import describe_actor
from gnome_core.audit.evidence import Evidence, read_evidence
from gnome_core.audit.faults import schema_fault
from gnome_core.audit.interventions import Interventions
from gnome_core.audit.json_diff import brief, unquoted
from gnome_core.audit.receipts import ReceiptCheck
from gnome_core.audit.report import (
    Blame,
    Fault,
    FaultFound,
    FaultKind,
    Report,
    SeatMoves,
    Verdict,
    as_refusal,
    fit_to_print,
)
from gnome_core.audit.rerun import check_evidence, rerun_entry, rerun_header
from gnome_core.engine.position import Position, first_position
from gnome_core.engine.referee import Step
from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.log.lifecycle import Join
from gnome_core.log.match_file import LogFile, is_known_version, read_log
from gnome_core.log.records import VERSION, Closing
from gnome_core.log.signatures import Receipt
from gnome_core.refusal import Refusal, malformed
from gnome_core.text.phrases import listed, quoted

_MAX_ID_LENGTH = 64


def verify(
    log: bytes | str,
    receipts: Iterable[Receipt] | Iterable[Receipt | bytes | str] | bytes | str | None = None,
    host_key: str | None = None,
) -> Report:
    """Checks a log, trusting nothing in it. Any log gets a report, even one that cannot be read.

    `receipts` are those that the seats were given, a file of them, another log of the match, or a list of any
    of these. `host_key` is the key, in hex, that the host was known to have: a finished log shows its seed,
    so a forger can rebuild it under another key.
    """
    return verify_against(log, tuple(read_evidence(receipts)), host_key)


def verify_against(log: bytes | str, evidence: Iterable[Evidence], host_key: str | None) -> Report:
    """Does the rest of `verify`, for a caller that has already read the evidence."""
    known_key = None if host_key is None else read_key(host_key)
    try:
        file = read_log(log)
    except Refusal as refusal:
        return Report(Verdict.CANNOT_CHECK, Fault(0, FaultKind.UNREADABLE, refusal.message))
    return Verification(file, evidence, known_key).report()


def read_key(typed: str) -> str:
    """Returns a host key that someone typed or pasted, as hex in lower case."""
    key = str(typed).strip().lower().removeprefix("0x")
    if len(key) != 64 or key.strip("0123456789abcdef"):
        raise malformed("A host key is 64 hexadecimal digits.")
    return key


class Verification:
    """One pass through a log. Iterating yields each step that passes, and stops at the first fault.

    A fault that only means `cannot_check` is deferred until the hash chain and the receipts have been checked
    to the end, because an unknown field must not excuse a forgery.
    """

    def __init__(
        self,
        file: LogFile,
        receipts: Iterable[Evidence] = (),
        host_key: str | None = None,
        hosted: bool = True,
    ) -> None:
        """If `hosted` is false, times and signatures may be missing, as they are in a what-if branch."""
        self.position: Position | None = None
        """The latest position that was reached. It is None until the header has been checked and run."""
        self.signature: str | None = None
        """The host's closing signature, once it has been verified."""
        self.fault: Fault | None = None
        """The fault that stopped the pass, once it has been reached."""
        self._steps = self._steps_until_fault()
        self.file = file
        self._known_key = host_key
        self._hosted = hosted
        self._deferred: FaultFound | None = None
        self._move_counts: Counter[tuple[int | str, bool]] = Counter()
        """Commands are counted by their actor, and by whether they were signed."""
        self._receipts = ReceiptCheck(receipts, file, host_key)
        self._interventions = Interventions()

    def __iter__(self) -> Iterator[Step]:
        return self._steps

    def transitions(self) -> Iterator[tuple[Position, Step]]:
        """Iterates as usual, and yields each step together with the position before it."""
        before = self.position
        for step in self._steps:
            yield before or first_position(step.position.terms), step
            before = step.position

    def finish(self) -> Fault | None:
        """Checks whatever has not been iterated over, and returns the first fault."""
        for _ in self._steps:
            pass
        return self.fault

    def check(self) -> Position:
        """Finishes the pass and returns the last position. Raises Refusal if the log has a fault."""
        if fault := self.finish():
            raise as_refusal(fault)
        assert self.position
        return self.position

    def _steps_until_fault(self) -> Iterator[Step]:
        try:
            yield from self._checked_steps()
        except FaultFound as found:
            self.fault = found.fault

    def _checked_steps(self) -> Iterator[Step]:
        file = self.file
        if not is_known_version(file.header):
            version = brief(file.header.get("version", ...))
            message = f"This release reads format version {VERSION}, not {version}."
            raise FaultFound(0, FaultKind.UNKNOWN, message)
        self._check_host_key()
        seed = self._check_seed_and_header()
        self._receipts.check_hash(0, hashes.header_hash(canon(file.header)), None)
        entry_hashes = checked_hashes(file, seed, check_seq=True)
        for seq, (line, hash) in enumerate(zip(file.entries, entry_hashes, strict=True), 1):
            before, step = self.position, self._rerun(line)
            self._receipts.check_hash(seq, hash, before if step else None)
            if before and step:
                self._receipts.check_command(before, step.entry)
                self._interventions.add(before, step.entry)
                yield step
        self._receipts.check_none_after(len(file.entries))
        if self._deferred:
            raise self._deferred
        self._check_closing()
        self._receipts.check_applicable()

    def report(self) -> Report:
        """Finishes the pass and returns the report."""
        fault = self.finish()
        header, position = self.file.header, self.position
        ended = Verdict.VALID if position and position.over else Verdict.UNFINISHED
        names = position.names if position else ()
        verdict = fault.kind.verdict if fault else ended
        is_signed = bool(self.signature or (fault and self._receipts.log_is_signed))
        signed_by = header["host_key"] if is_signed else None
        # A signature under another key than the host's known one is a forger's.
        blame = Blame.HOST if is_signed and self._known_key in (None, signed_by) else Blame.UNKNOWN
        warnings = dict.fromkeys((*self._interventions.warnings, *self._receipts.warnings))
        counts = self._move_counts
        return Report(
            verdict=verdict,
            fault=fault,
            match_id=fit_to_print(str(header.get("match_id", "")), _MAX_ID_LENGTH),
            game=fit_to_print(str(header.get("game", "")), _MAX_ID_LENGTH),
            entries=len(self.file.entries),
            signed_by=signed_by,
            seats=tuple(SeatMoves(name, counts[i, True], counts[i, False]) for i, name in enumerate(names)),
            outcome=position.outcome if position and not fault else None,
            receipts_checked=self._receipts.checked,
            receipts_ignored=self._receipts.ignored,
            warnings=() if fault else tuple(warnings),
            interventions=tuple(self._interventions.found),
            decided_by=self._interventions.decided_by if verdict is Verdict.VALID else None,
            blame=blame if verdict is Verdict.INVALID else None,
            key_was_expected=is_signed and signed_by == self._known_key,
            missing=_missing(position) if position and verdict is Verdict.UNFINISHED else "",
        )

    def _defer_unless_invalid(self, found: FaultFound) -> None:
        if found.fault.kind.verdict is Verdict.INVALID:
            raise found
        self._deferred = self._deferred or found

    def _check_host_key(self) -> None:
        named = self.file.header.get("host_key", ...)
        if self._known_key not in (None, named):
            message = "The log does not name the host key that you gave, so someone else may have written it."
            raise FaultFound(0, FaultKind.HOST_KEY, message, unquoted(self._known_key), unquoted(named))

    def _check_seed_and_header(self) -> bytes | None:
        """Sets the first position if the header can be run. Returns the seed, or None if there is none."""
        file = self.file
        if file.closing is None or "seed" not in file.closing:
            message = f"The file stops at line {file.last_line} without the seed, so it may be cut short."
            self._defer_unless_invalid(FaultFound(len(file.entries), FaultKind.NO_SEED, message))
            return None
        seed = read_seed(file.closing)
        if (committed := file.header.get("seed_commitment", ...)) != hashes.commitment(seed):
            message = "The seed is not the one that the header committed to before play."
            expected = f"a seed whose commitment is {unquoted(committed)}"
            found = f"a seed whose commitment is {hashes.commitment(seed)}"
            raise FaultFound(0, FaultKind.SEED, message, expected, found)
        try:
            self.position = rerun_header(file.header, seed)
        except FaultFound as error:
            self._defer_unless_invalid(error)
        return seed

    def _rerun(self, line: bytes) -> Step | None:
        """Returns the entry's step, or None once a deferred fault has ended the checking of rules."""
        if self._deferred or self.position is None:
            return None
        try:
            step = rerun_entry(self.position, line)
            if self._hosted:
                check_evidence(self.position, step.entry)
        except FaultFound as found:
            self._defer_unless_invalid(found)
            return None
        if not isinstance(step.entry.command, Join):
            self._move_counts[step.entry.by, step.entry.signed is not None] += 1
        self.position = step.position
        return step

    def _check_closing(self) -> None:
        position, closing = self.position, self.file.closing
        assert position
        assert closing
        try:
            signature = msgspec.convert(closing, Closing).signature
        except msgspec.ValidationError as error:
            record = closing, Closing
            raise schema_fault(position.seq, FaultKind.SIGNATURE, "The closing line", error, record) from None
        key = position.terms.header.host_key
        if closing_signature_verifies(self.file, position.hash):
            self.signature = signature
        elif position.over and ("signature" in closing or (key and self._hosted)):
            message = "The closing signature is not the host's." if signature else "The host did not sign."
            expected = f"a signature by {key}" if key else "no signature, as no host is named"
            found = "another signature" if signature else unquoted(closing.get("signature", ...))
            raise FaultFound(position.seq, FaultKind.SIGNATURE, message, expected, found)


def _missing(position: Position) -> str:
    if position.paused_at is not None:
        return "The log stops while the match is paused."
    if question := position.question:
        waiting = f"{describe_actor(position, question.seat)} to answer the prompt {quoted(question.kind)}"
    else:
        waiting = (
            listed([f"seat {seat}" for seat, join in enumerate(position.joins) if not join]) + " to join"
        )
    return f"The log stops while the match is waiting for {waiting}."
