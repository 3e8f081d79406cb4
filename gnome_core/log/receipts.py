"""Holds a log against the receipts that its seats were given."""

from collections import defaultdict
from typing import Any

from gnome_core.log.report import FaultFound, FaultKind
from gnome_core.log.signatures import Receipt
from gnome_core.text import printable


class ReceiptCheck:
    """The receipts for one log. Only those that its host signed count, or anyone could frame a host."""

    def __init__(self, receipts: tuple[Receipt, ...], header: dict[str, Any], known_key: str | None) -> None:
        key = known_key or str(header.get("host_key"))
        self._hashes: defaultdict[int, list[str]] = defaultdict(list)
        self._foreign: list[Receipt] = []
        self.checked = self.ignored = 0
        for receipt in receipts:
            if receipt.match_id != header.get("match_id"):
                self._foreign.append(receipt)
            elif receipt.is_signed_by(key):
                self._hashes[receipt.seq].append(receipt.hash)
                self.checked += 1
            else:
                self.ignored += 1
                if not known_key and receipt.is_signed_by(receipt.host_key):
                    self._foreign.insert(0, receipt)

    def check(self, seq: int, hash: str) -> None:
        for promised in self._hashes.get(seq, ()):
            if promised != hash:
                message = "The host signed a receipt for another history up to this entry."
                raise FaultFound(
                    seq, FaultKind.RECEIPT, message, f"hash {printable(promised)}", f"hash {hash}"
                )

    def check_none_after(self, last: int) -> None:
        if later := [seq for seq in self._hashes if seq > last]:
            message = "The log is cut off: the host signed a receipt for a later entry."
            raise FaultFound(
                min(later), FaultKind.RECEIPT, message, f"entry {min(later)}", f"an end at {last}"
            )

    def check_any_applied(self) -> None:
        """Otherwise a host could shake off every receipt by renaming the match or changing its key."""
        if self._foreign and not self.checked:
            other = self._foreign[0]
            message = (
                "The receipts are all for another match or from another host key, so they prove nothing."
            )
            found = printable(f"match {other.match_id[:64]} under key {other.host_key[:64] or 'unknown'}")
            raise FaultFound(0, FaultKind.OTHER_RECEIPTS, message, "a receipt for this log", found)
