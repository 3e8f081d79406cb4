"""Holds a log against the receipts that its seats were given."""

from collections import defaultdict
from typing import Any

from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.log.signatures import Receipt


class ReceiptCheck:
    """The receipts for one log. Only those that its host signed count, or anyone could frame a host."""

    def __init__(self, receipts: tuple[Receipt, ...], header: dict[str, Any], known_key: str | None) -> None:
        self._match_id, self._key = header.get("match_id"), known_key or header.get("host_key")
        self._hashes: defaultdict[int, list[str]] = defaultdict(list)
        self._agreed = 0
        self._stranger: Receipt | None = None
        """One for another match, or for a hosted match where the log names no host."""
        self._rival: Receipt | None = None
        """One that another key signed for this very match."""
        self.checked = self.ignored = 0
        for receipt in dict.fromkeys(map(self._as_signed, receipts)):
            if receipt.match_id != self._match_id:
                self._stranger = self._stranger or receipt
            elif receipt.seq > 0 and receipt.is_signed_by(str(self._key)):
                self._hashes[receipt.seq].append(receipt.hash)
                self.checked += 1
            else:
                self.ignored += 1
                if self._key is None:
                    self._stranger = receipt
                if not known_key and receipt.host_key != self._key and receipt.is_signed_by(receipt.host_key):
                    self._rival = receipt

    def _as_signed(self, receipt: Receipt) -> Receipt:
        """One that was copied by hand may have gained spaces or capitals."""
        match_id, hash, signature, host_key = (
            each.strip().lower()
            for each in (receipt.match_id, receipt.hash, receipt.signature, receipt.host_key)
        )
        if match_id != str(self._match_id).lower():
            return receipt
        tidy = Receipt(str(self._match_id), receipt.seq, hash, signature, host_key)
        return tidy if tidy == receipt or tidy.is_signed_by(str(self._key)) else receipt

    def check(self, seq: int, hash: str) -> None:
        for promised in self._hashes.get(seq, ()):
            if promised != hash:
                since = f"after entry {self._agreed}" if self._agreed else "from the header on"
                message = (
                    "The host signed a receipt for another history. "
                    f"Something was changed {since}, up to this entry."
                )
                raise FaultFound(seq, FaultKind.RECEIPT, message, f"hash {promised}", f"hash {hash}")
        if seq in self._hashes:
            self._agreed = seq

    def check_none_after(self, last: int) -> None:
        if later := [seq for seq in self._hashes if seq > last]:
            message = "The log is cut off: the host signed a receipt for an entry that it lacks."
            raise FaultFound(
                min(later), FaultKind.RECEIPT, message, f"at least {max(later)} entries", f"only {last}"
            )

    def check_they_apply(self) -> None:
        """Otherwise a host could shake off every receipt by renaming the match or changing its key."""
        if self._rival:
            other = self._rival
            message = (
                "A receipt for this match is signed by another key than the log's. "
                "Give the key that the host was known to have, to tell which of the two is false."
            )
        elif self._stranger and not self.checked:
            other = self._stranger
            message = (
                "None of the receipts is for this log: they are the wrong ones, or the match was renamed."
            )
        else:
            return
        expected, found = _origin(self._match_id, self._key), _origin(other.match_id, other.host_key)
        raise FaultFound(0, FaultKind.OTHER_RECEIPTS, message, expected, found)


def _origin(match_id: object, key: object) -> str:
    return f"match {match_id}, " + (f"host key {key}" if key else "no host key")
