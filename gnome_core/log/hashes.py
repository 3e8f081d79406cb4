"""The hashes that tie a log to its seed."""

import hmac
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256

from gnome_core.log.canonical import canon


def seed_from_text(text: str) -> bytes:
    return sha256(text.encode(errors="surrogatepass")).digest()


def commitment(seed: bytes) -> str:
    return sha256(b"gnome/1/commit" + seed).hexdigest()


def header_hash(header: bytes) -> bytes:
    return sha256(header).digest()


def mac(key: bytes, message: bytes) -> bytes:
    """Returns the HMAC-SHA256 of a message, for a key that is used many times.

    `hmac.digest` prepares the key at every call, and gives up the interpreter's lock to do so.
    """
    keyed = _keyed(key).copy()
    keyed.update(message)
    return keyed.digest()


@lru_cache(maxsize=1024)
def _keyed(key: bytes) -> hmac.HMAC:
    return hmac.new(key, digestmod="sha256")


def salt(seed: bytes, seq: int) -> bytes:
    """Returns an entry's salt, which stops a seat from trying cards against a live match's hashes."""
    return mac(seed, b"gnome/1/salt/%d" % seq)


def entry_hash(previous: bytes, seed: bytes, seq: int, entry: bytes) -> bytes:
    """Returns the next hash of the chain. `entry` must be canonical, and without its own hash."""
    return sha256(previous + salt(seed, seq) + entry).digest()


def chance_key(seed: bytes, entropy_by_seat: Sequence[str]) -> bytes:
    """Returns the key from which every roll and shuffle of a match is drawn."""
    return mac(seed, b"gnome/1/chance/" + canon(entropy_by_seat))
