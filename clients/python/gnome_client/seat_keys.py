"""Keeps a remote entrant's private keys on disk, so that it can still sign after a restart.

The keys are random, so the host cannot derive them. They are kept apart from the receipts, which are meant to
be handed to others.
"""

import os
import re
from pathlib import Path

from nacl.signing import SigningKey
from platformdirs import user_data_path

from gnome_files import write_atomically


def stored_key(match_id: str, seat: int) -> SigningKey | None:
    try:
        return SigningKey(bytes.fromhex(_path(match_id, seat).read_text("utf-8-sig")))
    except (OSError, ValueError):
        return None


def new_key(match_id: str, seat: int) -> SigningKey:
    """Stores the key whole, in a file that only its owner may read. Raises OSError if it cannot."""
    path, key = _path(match_id, seat), SigningKey.generate()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path, bytes(key).hex().encode(), private=True)
    return key


def key_folder() -> Path:
    return Path(os.environ.get("GNOMES_SEAT_KEYS") or user_data_path("gnome-rules", False) / "seat-keys")


def _path(match_id: str, seat: int) -> Path:
    return key_folder() / (re.sub(r"[^\w-]", "_", f"{match_id}-seat{seat}") + ".key")
