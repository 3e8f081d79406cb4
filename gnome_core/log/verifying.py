"""The verifier: the seed, the chain, the receipts, every command, and the host's signature."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from gnome_core.log import chain
from gnome_core.log.codec import canon
from gnome_core.log.file import LogFile, read_log
from gnome_core.log.reading import read_receipts
from gnome_core.log.receipts import ReceiptCheck
from gnome_core.log.records import VERSION, Closing, Join
from gnome_core.log.report import Fault, FaultFound, FaultKind, Report, SeatMoves, Verdict
from gnome_core.log.rerun import brief, check_evidence, misread, rerun_entry, rerun_header
from gnome_core.log.signatures import Receipt, end_message, holds
from gnome_core.position import Position
from gnome_core.referee import Step
from gnome_core.refusal import Refusal, malformed
from gnome_core.text import printable


def verify(
    log: bytes | str, receipts: Iterable[Receipt] | bytes | str = (), host_key: str | None = None
) -> Report:
    """Checks a log, trusting nothing in it. Any log gets a report, even one that cannot be read.

    `receipts` are those that the seats were given, or a file of them. `host_key` is the key, in hex, that the
    host was known to have: once the seed is public, anyone can rewrite a log under a key of their own.
    """
    if isinstance(receipts, bytes | str):
        receipts = read_receipts(receipts)
    known_key = None if host_key is None else read_key(host_key)
    try:
        file = read_log(log)
    except Refusal as refusal:
        return Report(Verdict.CANNOT_CHECK, Fault(0, FaultKind.UNREADABLE, refusal.message))
    audit = Audit(file, tuple(receipts), known_key)
    try:
        for _ in audit.steps():
            pass
    except FaultFound as found:
        return audit.report(found.fault)
    return audit.report(None)


def read_key(typed: str) -> str:
    key = typed.strip().lower().removeprefix("0x")
    if len(key) != 64 or key.strip("0123456789abcdef"):
        raise malformed("A host key is 64 hexadecimal digits.")
    return key


class Audit:
    """One pass through a log.

    What stops the check is put off until the chain and the receipts have been checked to the end, because an
    unknown field must not excuse a forgery.
    """

    def __init__(
        self,
        file: LogFile,
        receipts: tuple[Receipt, ...] = (),
        host_key: str | None = None,
        hosted: bool = True,
    ) -> None:
        """Without `hosted`, times and signatures may be missing, as they are from a what-if branch."""
        self.position: Position | None = None
        self.signature: str | None = None
        self._file = file
        self._known_key = host_key
        self._hosted = hosted
        self._obstacle: FaultFound | None = None
        self._moves: Counter[tuple[int | str, bool]] = Counter()
        self._receipts = ReceiptCheck(receipts, file.header, host_key)

    def steps(self) -> Iterator[Step]:
        """Yields each entry that is sound, and raises FaultFound at the first fault."""
        header = self._file.header
        if header.get("version") != VERSION or header["version"] is True:
            message = f"This release reads format version {VERSION}, not {brief(header.get('version'))}."
            raise FaultFound(0, FaultKind.UNKNOWN, message)
        self._check_host_key()
        seed = self._open()
        hash = chain.header_hash(canon(header))
        for seq, line in enumerate(self._file.entries, 1):
            hash = self._check_link(seq, line, hash, seed)
            step = self._rerun(line)
            self._receipts.check(seq, hash.hex())
            if step:
                yield step
        self._receipts.check_none_after(len(self._file.entries))
        if self._obstacle:
            raise self._obstacle
        self._check_signature()
        self._receipts.check_any_applied()

    def report(self, fault: Fault | None) -> Report:
        header, position = self._file.header, self.position
        ended = Verdict.VALID if position and position.over else Verdict.UNFINISHED
        names = position.names if position else ()
        return Report(
            verdict=fault.kind.verdict if fault else ended,
            fault=fault,
            match_id=printable(str(header.get("match_id", ""))[:64]),
            game=printable(str(header.get("game", ""))[:64]),
            entries=len(self._file.entries),
            signed_by=header["host_key"] if self.signature else None,
            seats=tuple(
                SeatMoves(name, self._moves[i, True], self._moves[i, False]) for i, name in enumerate(names)
            ),
            outcome=position.outcome if position and not fault else None,
            receipts_checked=self._receipts.checked,
            receipts_ignored=self._receipts.ignored,
        )

    def _put_off(self, found: FaultFound) -> None:
        if found.fault.kind.verdict is Verdict.INVALID:
            raise found
        self._obstacle = self._obstacle or found

    def _check_host_key(self) -> None:
        named = self._file.header.get("host_key", ...)
        if self._known_key not in (None, named):
            message = "The log does not name the host key that you gave."
            raise FaultFound(0, FaultKind.HOST_KEY, message, brief(self._known_key), brief(named))

    def _open(self) -> bytes | None:
        """Reads the seed and the header. Returns the seed, if there is one."""
        header, closing = self._file.header, self._file.closing
        if closing is None or "seed" not in closing:
            message = "The log has no closing line with the seed. It may have been cut short."
            self._put_off(FaultFound(len(self._file.entries), FaultKind.NO_SEED, message))
            return None
        try:
            seed = bytes.fromhex(msgspec.convert({"seed": closing["seed"]}, Closing).seed)
        except msgspec.ValidationError as error:
            raise misread(0, FaultKind.SEED, "The closing line", error) from None
        if (promised := header.get("seed_commitment", ...)) != chain.commitment(seed):
            message = "The seed is not the one that the header committed to before play."
            raise FaultFound(0, FaultKind.SEED, message, brief(promised), brief(chain.commitment(seed)))
        try:
            self.position = rerun_header(header, seed)
        except FaultFound as found:
            self._put_off(found)
        return seed

    def _check_link(self, seq: int, line: bytes, previous: bytes, seed: bytes | None) -> bytes:
        entry: dict[str, Any] = msgspec.json.decode(line)
        if entry.get("seq") != seq:
            message = "An entry is missing, repeated or out of order."
            raise FaultFound(
                seq, FaultKind.SEQUENCE, message, f"entry {seq}", f"entry {brief(entry.get('seq'))}"
            )
        written = entry.pop("hash", ...)
        hash = chain.entry_hash(previous, seed, seq, canon(entry)) if seed else _unhex(written)
        if written != hash.hex():
            message = (
                f"{'The header or the first entry' if seq == 1 else 'The entry'} was changed after sealing."
            )
            raise FaultFound(
                seq, FaultKind.CHAIN, message, f"hash {hash.hex()}", f"hash {brief(written)}".replace('"', "")
            )
        return hash

    def _rerun(self, line: bytes) -> Step | None:
        if self._obstacle or self.position is None:
            return None
        try:
            step = rerun_entry(self.position, line)
            if self._hosted:
                check_evidence(self.position, step.entry)
        except FaultFound as found:
            self._put_off(found)
            return None
        if not isinstance(step.entry.command, Join):
            self._moves[step.entry.by, step.entry.signed is not None] += 1
        self.position = step.position
        return step

    def _check_signature(self) -> None:
        position = self.position
        assert position
        try:
            signature = msgspec.convert(self._file.closing, Closing).signature
        except msgspec.ValidationError as error:
            raise misread(position.seq, FaultKind.SIGNATURE, "The closing line", error) from None
        header = position.terms.header
        signed = end_message(header.match_id, position.seq, position.hash.hex())
        if header.host_key and signature and holds(header.host_key, signed, signature):
            self.signature = signature
        elif position.over and (signature or (header.host_key and self._hosted)):
            message = (
                "The host's signature does not cover this log." if signature else "The host did not sign."
            )
            found = "another signature" if signature else "none"
            expected = f"a signature by {header.host_key}" if header.host_key else "none, as no host is named"
            raise FaultFound(position.seq, FaultKind.SIGNATURE, message, expected, found)


def _unhex(written: object) -> bytes:
    try:
        return bytes.fromhex(str(written))
    except ValueError:
        return b""
