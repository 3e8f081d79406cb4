"""The verifier: the seed, the chain, the receipts, every command, and the host's signature."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import msgspec

from gnome_core.audit.faults import schema_fault
from gnome_core.audit.json_diff import NOTHING, brief
from gnome_core.audit.receipts import ReceiptCheck
from gnome_core.audit.report import (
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
from gnome_core.engine.position import Position
from gnome_core.engine.referee import Step
from gnome_core.log import hashes
from gnome_core.log.canonical import canon, describe_error
from gnome_core.log.json_records import read_receipts
from gnome_core.log.lifecycle import Join
from gnome_core.log.match_file import LogFile, is_known_version, read_log
from gnome_core.log.records import VERSION, Closing, Hex32, Hex64
from gnome_core.log.signatures import Receipt, end_message, verifies
from gnome_core.refusal import Refusal, malformed

_MAX_ID_LENGTH = 64


def verify(
    log: bytes | str, receipts: Iterable[Receipt] | bytes | str | None = None, host_key: str | None = None
) -> Report:
    """Checks a log, trusting nothing in it. Any log gets a report, even one that cannot be read.

    `receipts` are those that the seats were given, or a file of them. `host_key` is the key, in hex, that the
    host was known to have: a finished log shows its seed, so a forger can rebuild it under another key.
    """
    if isinstance(receipts, bytes | bytearray | str):
        receipts = read_receipts(receipts)
    given = tuple(map(_as_receipt, receipts or ()))
    known_key = None if host_key is None else read_key(host_key)
    try:
        file = read_log(log)
    except Refusal as refusal:
        return Report(Verdict.CANNOT_CHECK, Fault(0, FaultKind.UNREADABLE, refusal.message))
    return Verification(file, given, known_key).report()


def _as_receipt(given: object) -> Receipt:
    """A client's protobuf message or a dict has the same fields, and does as well."""
    try:
        return msgspec.convert(given, Receipt, from_attributes=True)
    except msgspec.ValidationError as error:
        raise malformed(f"This is not a receipt: {describe_error(error)}.") from None


def read_key(typed: str) -> str:
    key = str(typed).strip().lower().removeprefix("0x")
    if len(key) != 64 or key.strip("0123456789abcdef"):
        raise malformed("A host key is 64 hexadecimal digits.")
    return key


class Verification:
    """One pass through a log. Iterating yields each sound entry, and stops at the first fault.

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
        """The last that the rules reached."""
        self.signature: str | None = None
        self.fault: Fault | None = None
        """The fault that stopped the pass, once it has been reached."""
        self._steps = self._until_a_fault()
        self._file = file
        self._known_key = host_key
        self._hosted = hosted
        self._obstacle: FaultFound | None = None
        self._moves: Counter[tuple[int | str, bool]] = Counter()
        self._receipts = ReceiptCheck(receipts, file.header, host_key)

    def __iter__(self) -> Iterator[Step]:
        return self._steps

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

    def _until_a_fault(self) -> Iterator[Step]:
        try:
            yield from self._sound_steps()
        except FaultFound as found:
            self.fault = found.fault

    def _sound_steps(self) -> Iterator[Step]:
        file = self._file
        if not is_known_version(file.header):
            message = (
                f"This release reads format version {VERSION}, not {brief(file.header.get('version', ...))}."
            )
            raise FaultFound(0, FaultKind.UNKNOWN, message)
        self._check_host_key()
        seed = self._open()
        for seq, (line, hash) in enumerate(
            zip(file.entries, _links(file, seed, numbered=True), strict=True), 1
        ):
            step = self._rerun(line)
            self._receipts.check(seq, hash.hex())
            if step:
                yield step
        self._receipts.check_none_after(len(file.entries))
        if self._obstacle:
            raise self._obstacle
        self._check_closing()
        self._receipts.check_they_apply()

    def report(self) -> Report:
        fault = self.finish()
        header, position = self._file.header, self.position
        ended = Verdict.VALID if position and position.over else Verdict.UNFINISHED
        names = position.names if position else ()
        return Report(
            verdict=fault.kind.verdict if fault else ended,
            fault=fault,
            match_id=fit_to_print(str(header.get("match_id", "")), _MAX_ID_LENGTH),
            game=fit_to_print(str(header.get("game", "")), _MAX_ID_LENGTH),
            entries=len(self._file.entries),
            signed_by=header["host_key"] if self.signature or (fault and _is_sealed(self._file)) else None,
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
            message = "The log does not name the host key that you gave, so someone else may have written it."
            raise FaultFound(0, FaultKind.HOST_KEY, message, _bare(self._known_key), _bare(named))

    def _open(self) -> bytes | None:
        """Reads the seed and the header. Returns the seed, if there is one."""
        file = self._file
        if file.closing is None or "seed" not in file.closing:
            message = f"The file stops at line {file.last_line} without the seed, so it may be cut short."
            self._put_off(FaultFound(len(file.entries), FaultKind.NO_SEED, message))
            return None
        seed = _seed(file.closing)
        if (promised := file.header.get("seed_commitment", ...)) != hashes.commitment(seed):
            message = "The seed is not the one that the header committed to before play."
            commitments = (
                f"a seed whose commitment is {_bare(each)}" for each in (promised, hashes.commitment(seed))
            )
            raise FaultFound(0, FaultKind.SEED, message, *commitments)
        try:
            self.position = rerun_header(file.header, seed)
        except FaultFound as found:
            self._put_off(found)
        return seed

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

    def _check_closing(self) -> None:
        position, closing = self.position, self._file.closing
        assert position
        assert closing
        try:
            signature = msgspec.convert(closing, Closing).signature
        except msgspec.ValidationError as error:
            raise schema_fault(position.seq, FaultKind.SIGNATURE, "The closing line", error) from None
        key = position.terms.header.host_key
        if _signature_holds(self._file, position.hash):
            self.signature = signature
        elif position.over and ("signature" in closing or (key and self._hosted)):
            message = "The closing signature is not the host's." if signature else "The host did not sign."
            expected = f"a signature by {key}" if key else "no signature, as no host is named"
            found = "another signature" if signature else _bare(closing.get("signature", ...))
            raise FaultFound(position.seq, FaultKind.SIGNATURE, message, expected, found)


def _seed(closing: dict[str, Any]) -> bytes:
    try:
        return bytes.fromhex(msgspec.convert(closing.get("seed"), Hex32))
    except msgspec.ValidationError:
        message, expected = "The closing line's seed is not a seed.", "64 hexadecimal digits in lower case"
        raise FaultFound(0, FaultKind.SEED, message, expected, brief(closing.get("seed", ...))) from None


def _links(file: LogFile, seed: bytes | None, numbered: bool) -> Iterator[bytes]:
    """Each entry's hash, once it is checked. With no seed, hashes can only be taken as they are written."""
    hash = hashes.header_hash(canon(file.header))
    for seq, line in enumerate(file.entries, 1):
        entry: dict[str, Any] = msgspec.json.decode(line)
        if numbered and (type(number := entry.get("seq", ...)) is not int or number != seq):
            how = "repeated" if type(number) is int and 0 < number < seq else "missing"
            message = f"An entry is {how} or out of order."
            found = NOTHING if number is ... else f"entry {brief(number)}"
            raise FaultFound(seq, FaultKind.SEQUENCE, message, f"entry {seq}", found)
        written = entry.pop("hash", ...)
        hash = hashes.entry_hash(hash, seed, seq, canon(entry)) if seed else _unhex(written)
        if written != hash.hex():
            what = "The header or the first entry" if seq == 1 else "The entry"
            expected = f"hash {hash.hex()}" if seed else "a hash"
            message = f"{what} was changed after it was sealed."
            raise FaultFound(seq, FaultKind.CHAIN, message, expected, f"hash {_bare(written)}")
        yield hash


def _is_sealed(file: LogFile) -> bool:
    """Whether the named host signed the file as it stands. A fault in such a log is that host's doing."""
    if file.closing is None or "signature" not in file.closing:
        return False
    last = hashes.header_hash(canon(file.header))
    with suppress(FaultFound):
        for hash in _links(file, _seed(file.closing), numbered=False):
            last = hash
        return _signature_holds(file, last)
    return False


def _signature_holds(file: LogFile, last_hash: bytes) -> bool:
    written = (file.header.get("host_key"), (file.closing or {}).get("signature"))
    try:
        key, signature = msgspec.convert(written, tuple[Hex32, Hex64])
    except msgspec.ValidationError:
        return False
    return verifies(
        key, end_message(str(file.header.get("match_id")), len(file.entries), last_hash.hex()), signature
    )


def _bare(value: object) -> str:
    """A key or a hash, without the quotes of JSON."""
    return brief(value).strip('"')


def _unhex(written: object) -> bytes:
    try:
        return bytes.fromhex(str(written))
    except ValueError:
        return b""
