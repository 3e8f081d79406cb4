"""Reads a database's keys, from either store and from any version of the schema."""

from collections.abc import Sequence
from typing import Any

from gnome_server.store.interface import CannotOpen, Secrets

_CURRENT = "SELECT 'host', '', host_key FROM host UNION ALL SELECT 'token', '', token_key FROM host"
_ROTATION_VERSION = 3

# This is one statement, so that it cannot see half of a rotation.
ALL = f"""{_CURRENT}
    UNION ALL SELECT 'request', '', request_key FROM host
    UNION ALL SELECT 'retired', '', host_key FROM retired_keys
    UNION ALL SELECT 'kept', match_id, token_key FROM kept_token_keys"""


def query(version: int) -> str:
    return ALL if version >= _ROTATION_VERSION else _CURRENT


def as_secrets(rows: Sequence[Any]) -> Secrets:
    """Takes the rows of `query`. Raises CannotOpen if a key is missing or cut."""
    rows = [(kind, match_id, key) for kind, match_id, key in rows if key is not None]
    single = {kind: key for kind, _, key in rows}
    is_whole = all(isinstance(key, bytes) and len(key) == 32 for _, _, key in rows)
    if not (is_whole and single.keys() >= {"host", "token"}):
        raise CannotOpen("The database's keys are damaged. Restore a backup.")
    return Secrets(
        single["host"],
        single["token"],
        single.get("request", b""),
        tuple(sorted(key for kind, _, key in rows if kind == "retired")),
        tuple(sorted((match_id, key) for kind, match_id, key in rows if kind == "kept")),
    )
