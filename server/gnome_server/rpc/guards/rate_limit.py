"""The limit on each caller's requests a second."""

import ipaddress
from time import monotonic
from urllib.parse import unquote

_BURST_SECONDS = 2


class RateLimiter:
    """Keeps a token bucket for each caller, stored as the time at which the bucket will be full again."""

    def __init__(self, per_second: int) -> None:
        self.per_second = per_second
        self._full_at: dict[str, float] = {}
        self._prune_at = 0.0

    def allows(self, caller: str) -> bool:
        now = monotonic()
        if now >= self._prune_at:
            self._full_at = {each: at for each, at in self._full_at.items() if at > now}
            self._prune_at = now + _BURST_SECONDS
        full_at = max(now, self._full_at.get(caller, now)) + 1 / self.per_second
        if full_at > now + _BURST_SECONDS:
            return False
        self._full_at[caller] = full_at
        return True


def network_of(peer: str) -> str:
    """Returns the network that counts as one caller: an IPv4 address, or an IPv6 subscriber's whole /64.

    `peer` is gRPC's "ipv4:HOST:PORT" or a plain "HOST:PORT".
    """
    host = unquote(peer).removeprefix("ipv4:").removeprefix("ipv6:").rpartition(":")[0].strip("[]")
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or address.packed[:8].hex())
