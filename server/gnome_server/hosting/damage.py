"""Finds damage in a stored log by checking its hash chain, which needs no rules and decodes nothing."""

from collections.abc import Callable
from hashlib import sha256

from gnome_core.refusal import Code, Refusal
from gnome_server.errors import HostCode

Salt = Callable[[int], bytes]
"""A function that returns what is hashed into the entry with a given `seq`, besides its line."""

_HASH_KEY = b',"hash":"'
_HEX_DIGITS = 64


class UnreadableLog(Refusal):
    """A stored log needs a format, game or rules revision that this server lacks. Nothing may be appended."""


class DamagedLog(UnreadableLog):
    """A part of a stored log is changed or lost, so no server can read it.

    The host may have signed that part, and would convict itself by signing another in its place.
    """


class HeldLog(DamagedLog):
    """A log was unfinished in the backup that it was restored from, so its end may be lost."""


def damaged(log_id: str, what: str) -> DamagedLog:
    return DamagedLog(Code.BAD_LOG, "", f"The stored log of {log_id} is damaged: {what}.")


def held(log_id: str, aborted: bool = False) -> HeldLog:
    fate = "has been aborted" if aborted else "is held until the operator has looked for its later entries"
    return HeldLog(HostCode.HELD, "", f"The log of {log_id} was restored from a backup, and {fate}.")


def no_salt(seq: int) -> bytes:
    return b""


class Chain:
    """Follows a log's lines from the entry with this `seq` and hash."""

    def __init__(self, log_id: str, salt: Salt, seq: int, hash: bytes) -> None:
        self.seq = seq
        self._id, self._salt, self._hash = log_id, salt, hash

    def add(self, line: bytes) -> None:
        """Raises DamagedLog unless the line is the next entry, exactly as it was hashed."""
        # The keys are sorted, so no object that could have a "hash" of its own follows the entry's.
        before, _, rest = line.rpartition(_HASH_KEY)
        hash = sha256(self._hash + self._salt(self.seq + 1) + before + rest[_HEX_DIGITS + 1 :]).digest()
        if not rest.startswith(hash.hex().encode() + b'"'):
            raise self._broken()
        self.seq, self._hash = self.seq + 1, hash

    def check_reached(self, seq: int) -> None:
        if self.seq < seq:
            raise self._broken()

    def _broken(self) -> DamagedLog:
        what = f"entry {self.seq + 1}" if self.seq else "its header or its first entry"
        return damaged(self._id, f"{what} is changed or missing")
