"""The hashes that tie a log to its seed."""

import hmac
from collections.abc import Sequence
from hashlib import sha256

from gnome_core.log.canonical import canon


def seed_from_text(text: str) -> bytes:
    return sha256(text.encode(errors="surrogatepass")).digest()


def commitment(seed: bytes) -> str:
    return sha256(b"gnome/1/commit" + seed).hexdigest()


def header_hash(header: bytes) -> bytes:
    return sha256(header).digest()


def salt(seed: bytes, seq: int) -> bytes:
    """Returns an entry's salt, which stops a seat from trying cards against a live match's hashes."""
    return hmac.digest(seed, b"gnome/1/salt/%d" % seq, "sha256")


def entry_hash(previous: bytes, seed: bytes, seq: int, entry: bytes) -> bytes:
    """Returns the next hash of the chain. `entry` must be canonical, and without its own hash."""
    return sha256(previous + salt(seed, seq) + entry).digest()


def chance_key(seed: bytes, entropy_by_seat: Sequence[str]) -> bytes:
    """Returns the key from which every roll and shuffle of a match is drawn."""
    return hmac.digest(seed, b"gnome/1/chance/" + canon(entropy_by_seat), "sha256")
