"""Finds the key to sign with. A log is signed to its end by the key that its header names."""

from functools import lru_cache

from gnome_core.log.signatures import Signer
from gnome_server.hosting.damage import damaged
from gnome_server.store.interface import Store


def current_signer(store: Store) -> Signer:
    """Returns the signer for new matches and tournaments."""
    return _signers(store.secrets.host_key, store.secrets.retired_keys)[None]


def signer_for(store: Store, public_key: str | None) -> Signer:
    """Returns the signer that a header names. The header must have passed `check_key`."""
    return _signers(store.secrets.host_key, store.secrets.retired_keys)[public_key]


def has_key(store: Store, public_key: str | None) -> bool:
    return bool(public_key) and public_key in _signers(store.secrets.host_key, store.secrets.retired_keys)


async def check_key(store: Store, log_id: str, public_key: str | None) -> None:
    """Raises DamagedLog unless the key is the database's. Another server may have seen a new one first."""
    if not has_key(store, public_key):
        await store.reload_secrets()
        if not has_key(store, public_key):
            raise damaged(log_id, "its header names a host key that the database lacks")


@lru_cache(maxsize=8)
def _signers(current: bytes, retired: tuple[bytes, ...]) -> dict[str | None, Signer]:
    """Maps each public key to its signer, and None to the current one."""
    signers = [Signer(key) for key in (current, *retired)]
    return {None: signers[0]} | {signer.public_key: signer for signer in signers}
