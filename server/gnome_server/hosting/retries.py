"""Recognises a retried request, which makes every write idempotent.

`Tokens.request_key` hashes a request's id into a key and its contents into a fingerprint. Both are stored in
the same transaction as the request's effect, and the store lets a key be used only once.

- A command's key is stored with its entry. A retry is therefore always refused or in conflict, and
  `CachedLog.write` then finds the original entry and returns that.
- A new match or tournament takes the key as its id, so a retry conflicts with the row that it created.
"""

from gnome_core.refusal import Refusal
from gnome_server.errors import HostCode
from gnome_server.store.interface import RequestKey, Store


async def original_line(store: Store, log_id: str, request: RequestKey) -> bytes | None:
    """Returns the entry that was logged when this request was first sent, or None if it is no retry."""
    row = await store.entry_for(log_id, request.key)
    if row is None or row.request is None:
        return None
    check_is_retry(row.request.fingerprint, request)
    return row.line


def check_is_retry(original_fingerprint: bytes, request: RequestKey) -> None:
    """Refuses a request that reuses an earlier request's id for different contents."""
    if original_fingerprint != request.fingerprint:
        raise Refusal(HostCode.REQUEST_REUSED, "", "This request_id was already used for another request.")
