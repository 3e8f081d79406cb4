"""Checks a log's hash chain and its closing signature, which takes no knowledge of the game."""

from collections.abc import Iterator
from typing import Any

import msgspec

from gnome_core.audit.json_diff import NOTHING, brief, unquoted
from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.log.match_file import LogFile
from gnome_core.log.records import Hex32, Hex64
from gnome_core.log.signatures import end_message, verifies


def read_seed(closing: dict[str, Any]) -> bytes:
    try:
        return bytes.fromhex(msgspec.convert(closing.get("seed"), Hex32))
    except msgspec.ValidationError:
        message, expected = "The closing line's seed is not a seed.", "64 hexadecimal digits in lower case"
        raise FaultFound(0, FaultKind.SEED, message, expected, brief(closing.get("seed", ...))) from None


def checked_hashes(file: LogFile, seed: bytes | None, check_seq: bool) -> Iterator[bytes]:
    """Checks and yields each entry's hash. Without a seed, the hashes can only be taken as written."""
    hash = hashes.header_hash(canon(file.header))
    for seq, line in enumerate(file.entries, 1):
        entry: dict[str, Any] = msgspec.json.decode(line)
        if check_seq and (type(number := entry.get("seq", ...)) is not int or number != seq):
            how = "repeated" if type(number) is int and 0 < number < seq else "missing"
            message = f"An entry is {how} or out of order."
            found = NOTHING if number is ... else f"entry {brief(number)}"
            raise FaultFound(seq, FaultKind.SEQUENCE, message, f"entry {seq}", found)
        written = entry.pop("hash", ...)
        hash = hashes.entry_hash(hash, seed, seq, canon(entry)) if seed else _unhex(written)
        if written != hash.hex():
            what = "The header or the first entry" if seq == 1 else "The entry"
            expected = f"hash {hash.hex()}" if seed else "a hash"
            message = f"{what} was changed after it was hashed."
            raise FaultFound(seq, FaultKind.CHAIN, message, expected, f"hash {unquoted(written)}")
        yield hash


def signed_hashes(file: LogFile) -> tuple[bytes, ...]:
    """Returns the hashes of the header and of each entry if the named host signed this very file.

    That makes the host answerable for all that the file says. Otherwise the result is empty.
    """
    if file.closing is None or "signature" not in file.closing:
        return ()
    first = hashes.header_hash(canon(file.header))
    try:
        found = (first, *checked_hashes(file, read_seed(file.closing), check_seq=False))
    except FaultFound:
        return ()
    return found if closing_signature_verifies(file, found[-1]) else ()


def closing_signature_verifies(file: LogFile, last_hash: bytes) -> bool:
    written = (file.header.get("host_key"), (file.closing or {}).get("signature"))
    try:
        key, signature = msgspec.convert(written, tuple[Hex32, Hex64])
    except msgspec.ValidationError:
        return False
    return verifies(
        key, end_message(str(file.header.get("match_id")), len(file.entries), last_hash.hex()), signature
    )


def _unhex(written: object) -> bytes:
    try:
        return bytes.fromhex(str(written))
    except ValueError:
        return b""
