"""Compares a log with the receipts that its seats were given, and with their notes of what they sent."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.log.canonical import describe_error
from gnome_core.log.records import AnyEntry
from gnome_core.log.signatures import Receipt
from gnome_core.refusal import malformed

_NOTES = ("entropy", "public_key")
"""The fields of a join that a player may note on its receipt."""


def as_receipt(given: Any) -> Receipt:
    """Converts anything that has a receipt's fields, such as a dict or a client's protobuf message."""
    try:
        receipt = msgspec.convert(given, Receipt, from_attributes=True)
    except msgspec.ValidationError as error:
        raise malformed(f"This is not a receipt: {describe_error(error)}.") from None
    if not hasattr(given, "HasField"):
        return receipt
    # Protobuf reads an absent field as "", which here would be a note that the player sent nothing.
    absent = [name for name in _NOTES if getattr(receipt, name) == "" and not given.HasField(name)]
    return replace(receipt, **dict.fromkeys(absent))


def distinct_receipts(receipts: Iterable[Receipt]) -> tuple[Receipt, ...]:
    """Returns each receipt once, in order, without the player's notes."""
    return tuple(dict.fromkeys(replace(each, **dict.fromkeys(_NOTES)) for each in receipts))


class ReceiptCheck:
    """Checks a log against receipts. Only those that its host signed count, or anyone could frame a host."""

    def __init__(self, receipts: tuple[Receipt, ...], header: dict[str, Any], known_key: str | None) -> None:
        self.checked = self.ignored = 0
        self.warnings: list[str] = []
        self._match_id, self._key = header.get("match_id"), known_key or header.get("host_key")
        self._hashes: defaultdict[int, list[str]] = defaultdict(list)
        self._notes: defaultdict[int, list[Receipt]] = defaultdict(list)
        self._last_confirmed_seq = 0
        self._for_other_match: Receipt | None = None
        """A receipt for another match. If the log names no host, any receipt counts as one."""
        self._by_other_key: Receipt | None = None
        """A receipt for this match that another key signed."""
        normalised = [self._normalised(each) for each in receipts]
        for receipt in distinct_receipts(normalised):
            self._classify(receipt, key_is_known=bool(known_key))
        for receipt in normalised:
            if receipt.match_id == self._match_id:
                self._notes[receipt.seq].append(receipt)

    def check_hash(self, seq: int, hash: str) -> None:
        """Raises FaultFound if the host signed another hash for this entry."""
        for signed_hash in self._hashes.get(seq, ()):
            if signed_hash != hash:
                confirmed = self._last_confirmed_seq
                since = f"after entry {confirmed}" if confirmed else "from the header on"
                message = (
                    "The host signed a receipt for another history. "
                    f"Something was changed {since}, up to this entry."
                )
                raise FaultFound(seq, FaultKind.RECEIPT, message, f"hash {signed_hash}", f"hash {hash}")
        if seq in self._hashes:
            self._last_confirmed_seq = seq

    def compare_notes(self, entry: AnyEntry) -> None:
        """Adds a warning if the host logged another entropy or key than a player noted for this entry."""
        if not (receipts := self._notes.get(entry.seq)):
            return
        for name in _NOTES:
            logged = getattr(entry.command, name, None) or ""
            notes = (getattr(receipt, name) for receipt in receipts)
            if any(note is not None and note.strip().lower() != logged for note in notes):
                self.warnings.append(
                    f"Warning: the {name} in entry {entry.seq} is not what its receipt says was sent."
                )

    def check_none_after(self, last: int) -> None:
        """Raises FaultFound if the host signed a receipt for an entry after the log's last."""
        if later := [seq for seq in self._hashes if seq > last]:
            message = "The log is cut off: the host signed a receipt for an entry that it lacks."
            raise FaultFound(
                min(later), FaultKind.RECEIPT, message, f"at least {max(later)} entries", f"only {last}"
            )

    def check_applicable(self) -> None:
        """Raises FaultFound if the receipts are for another match or key.

        Without this check, a host could escape every receipt by renaming the match or changing its key.
        """
        if self._by_other_key:
            other = self._by_other_key
            message = (
                "A receipt for this match is signed by another key than the log's. "
                "Give the key that the host was known to have, to tell which of the two is false."
            )
        elif self._for_other_match and not self.checked:
            other = self._for_other_match
            message = (
                "None of the receipts is for this log: they are the wrong ones, or the match was renamed."
            )
        else:
            return
        expected, found = _origin(self._match_id, self._key), _origin(other.match_id, other.host_key)
        raise FaultFound(0, FaultKind.OTHER_RECEIPTS, message, expected, found)

    def _normalised(self, receipt: Receipt) -> Receipt:
        """Removes the spaces and capitals that a receipt may have gained when it was copied by hand."""
        match_id, hash, signature, host_key = (
            each.strip().lower()
            for each in (receipt.match_id, receipt.hash, receipt.signature, receipt.host_key)
        )
        if match_id != str(self._match_id).lower():
            return receipt
        clean = replace(
            receipt, match_id=str(self._match_id), hash=hash, signature=signature, host_key=host_key
        )
        return clean if clean == receipt or clean.is_signed_by(str(self._key)) else receipt

    def _classify(self, receipt: Receipt, key_is_known: bool) -> None:
        if receipt.match_id != self._match_id:
            self._for_other_match = self._for_other_match or receipt
        elif receipt.seq > 0 and receipt.is_signed_by(str(self._key)):
            self._hashes[receipt.seq].append(receipt.hash)
            self.checked += 1
        else:
            self.ignored += 1
            if self._key is None:
                self._for_other_match = receipt
            if not key_is_known and receipt.host_key != self._key and receipt.is_signed_by(receipt.host_key):
                self._by_other_key = receipt


def _origin(match_id: object, key: object) -> str:
    return f"match {match_id}, " + (f"host key {key}" if key else "no host key")
