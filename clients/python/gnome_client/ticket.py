"""A seat's credentials, the requests that it makes with them, and the receipts that it keeps."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Ticket:
    """All that is needed to take a seat again from another process. Keep it secret."""

    match_id: str
    seat: int
    header_hash: str
    host_key: str
    token: str = field(repr=False)
    private_key: str = field(repr=False)
    """Empty for a seat that does not sign."""
