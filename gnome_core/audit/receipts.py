"""Compares a log with what else its host signed, and with its players' notes of what they sent."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from gnome_core.audit.chain import signed_hashes
from gnome_core.audit.evidence import NOTES, Damage, Evidence, OtherLog, distinct_receipts
from gnome_core.audit.faults import command_and_actor
from gnome_core.audit.received import check_received, late_move_warning
from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.audit.rerun import read_entry
from gnome_core.engine.position import Position
from gnome_core.log.match_file import LogFile
from gnome_core.log.records import AnyEntry
from gnome_core.log.signatures import Receipt, command_message, end_message, verifies

_HEX_FIELDS = ("hash", "signature", "host_key", "command_signature", "end_signature")


class ReceiptCheck:
    """Checks a log against evidence. Only what its host signed counts, or anyone could frame a host."""

    def __init__(self, evidence: Iterable[Evidence], file: LogFile, known_key: str | None) -> None:
        self.checked = self.ignored = 0
        self.warnings: list[str] = []
        self._file = file
        self._match_id, self._key = file.header.get("match_id"), known_key or file.header.get("host_key")
        self._key_is_known = bool(known_key)
        self._hashes: defaultdict[int, list[str]] = defaultdict(list)
        self._endings: set[tuple[int, str]] = set()
        self._statements: defaultdict[int, list[str]] = defaultdict(list)
        self._logs: list[OtherLog] = []
        self._notes: defaultdict[int, list[Receipt]] = defaultdict(list)
        self._last_confirmed_seq = 0
        self._for_other_match: Receipt | OtherLog | None = None
        """Evidence for another match. If the log names no host, any evidence counts as such."""
        self._by_other_key: Receipt | OtherLog | None = None
        """Evidence for this match that another key signed."""
        receipts = []
        for each in evidence:
            if isinstance(each, Damage):
                self.warnings.append(each.warning)
            elif isinstance(each, OtherLog):
                self._add_log(each)
            else:
                receipts.append(receipt := self._normalised(each))
                if receipt.match_id == self._match_id:
                    self._notes[receipt.seq].append(receipt)
        for receipt in distinct_receipts(receipts):
            self._add_receipt(receipt)

    @cached_property
    def log_is_signed(self) -> bool:
        """Whether the log's host signed this very file. Finding out takes a pass through it."""
        return bool(signed_hashes(self._file))

    def check_hash(self, seq: int, hash: bytes, before: Position | None) -> None:
        """Raises FaultFound if the host signed another hash for this entry, or for the header if `seq` is 0.

        `before` is the position before the entry, if the rules could be run that far.
        """
        for other in self._logs:
            if seq < len(other.hashes) and other.hashes[seq] != hash:
                raise self._parting_fault(seq, hash, other, before)
        for signed_hash in self._hashes.get(seq, ()):
            if signed_hash != hash.hex():
                confirmed = self._last_confirmed_seq
                since = f"after entry {confirmed}" if confirmed else "from the header on"
                is_conflict = (seq, signed_hash) in self._endings and self.log_is_signed
                what = "another ending of this match" if is_conflict else "a receipt for another history"
                message = f"The host signed {what}. Something was changed {since}, up to this entry."
                kind = FaultKind.CONFLICT if is_conflict else FaultKind.RECEIPT
                raise FaultFound(seq, kind, message, f"hash {signed_hash}", f"hash {hash.hex()}")
        if seq in self._hashes:
            self._last_confirmed_seq = seq

    def check_command(self, before: Position, entry: AnyEntry) -> None:
        """Compares an entry with the host's statements about it, and warns if a player's notes differ."""
        for statement in self._statements.get(entry.seq, ()):
            check_received(before, entry, statement)
            if warning := late_move_warning(before, entry, statement):
                self.warnings.append(warning)
        if not (receipts := self._notes.get(entry.seq)):
            return
        for name in NOTES:
            logged = getattr(entry.command, name, None) or ""
            notes = (getattr(receipt, name) for receipt in receipts)
            if any(note is not None and note.strip().lower() != logged for note in notes):
                self.warnings.append(
                    f"Warning: the {name} in entry {entry.seq} is not what its receipt says was sent."
                )

    def check_none_after(self, last: int) -> None:
        """Raises FaultFound if the host signed a receipt for an entry after the log's last.

        Another log that merely goes on is no fault: this one is then its beginning, and is unfinished.
        """
        if not (later := [seq for seq in self._hashes if seq > last]):
            return
        lengths = f"at least {max(later)} entries", f"only {last}"
        if any(seq > last for seq, _ in self._endings) and self.log_is_signed:
            message = "The host signed another ending of this match, after the last entry of this log."
            raise FaultFound(last, FaultKind.CONFLICT, message, *lengths)
        message = "The log is cut off: the host signed a receipt for an entry that it lacks."
        raise FaultFound(min(later), FaultKind.RECEIPT, message, *lengths)

    def check_applicable(self) -> None:
        """Raises FaultFound if the evidence is for another match or key.

        Without this check, a host could escape every receipt by renaming the match or changing its key.
        """
        # A host can supply logs of a renamed match itself, so they do not make up for receipts.
        applies = self._hashes if isinstance(self._for_other_match, Receipt) else self.checked
        if self._by_other_key:
            other = self._by_other_key
            message = (
                "A receipt for this match is signed by another key than the log's. "
                "Give the key that the host was known to have, to tell which of the two is false."
            )
        elif self._for_other_match and not applies:
            other = self._for_other_match
            message = (
                "None of the receipts is for this log: they are the wrong ones, or the match was renamed."
            )
        else:
            return
        expected, found = _origin(self._match_id, self._key), _origin(other.match_id, other.host_key)
        raise FaultFound(0, FaultKind.OTHER_RECEIPTS, message, expected, found)

    def _parting_fault(self, seq: int, hash: bytes, other: OtherLog, before: Position | None) -> FaultFound:
        versions = [f"hash {each.hex()}" for each in (other.hashes[seq], hash)]
        if before:
            with suppress(FaultFound):
                entries = (read_entry(before, file.entries[seq - 1]) for file in (other.file, self._file))
                theirs, ours = (command_and_actor(before, entry) for entry in entries)
                versions = [theirs, ours] if theirs != ours else versions
        expected, found = f"{versions[0]}, as in the other log", versions[1]
        place = "this entry" if seq else "the header"
        if self.log_is_signed:
            message = f"The host signed two histories of this match, which part at {place}."
            return FaultFound(seq, FaultKind.CONFLICT, message, expected, found)
        message = f"This file parts at {place} from the log that the host signed."
        return FaultFound(seq, FaultKind.RECEIPT, message, expected, found)

    def _normalised(self, receipt: Receipt) -> Receipt:
        """Removes the spaces and capitals that a receipt may have gained when it was copied by hand."""
        if receipt.match_id.strip().lower() != str(self._match_id).lower():
            return receipt
        digits = {name: getattr(receipt, name).strip().lower() for name in _HEX_FIELDS}
        clean = replace(receipt, match_id=str(self._match_id), **digits)
        return clean if clean == receipt or clean.is_signed_by(str(self._key)) else receipt

    def _add_log(self, other: OtherLog) -> None:
        if other.match_id != self._match_id:
            self._for_other_match = self._for_other_match or other
        elif other.is_signed_by(str(self._key)):
            self._logs.append(other)
            self.checked += 1
        else:
            self._ignore(other, other.is_signed_by(other.host_key))

    def _add_receipt(self, receipt: Receipt) -> None:
        key, entry = str(self._key), (receipt.match_id, receipt.seq, receipt.hash)
        if receipt.match_id != self._match_id:
            if not isinstance(self._for_other_match, Receipt):
                self._for_other_match = receipt
        elif receipt.seq > 0 and receipt.is_signed_by(key):
            self._hashes[receipt.seq].append(receipt.hash)
            self.checked += 1
            if receipt.command and verifies(
                key, command_message(*entry, receipt.command), receipt.command_signature
            ):
                self._statements[receipt.seq].append(receipt.command)
            if receipt.end_signature and verifies(key, end_message(*entry), receipt.end_signature):
                self._endings.add((receipt.seq, receipt.hash))
        else:
            self._ignore(receipt, receipt.host_key != key and receipt.is_signed_by(receipt.host_key))

    def _ignore(self, evidence: Receipt | OtherLog, is_signed_by_its_key: bool) -> None:
        self.ignored += 1
        if self._key is None:
            self._for_other_match = evidence
        if is_signed_by_its_key and not self._key_is_known:
            self._by_other_key = evidence


def _origin(match_id: object, key: object) -> str:
    return f"match {match_id}, " + (f"host key {key}" if key else "no host key")
