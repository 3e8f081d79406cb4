"""A seat's credentials."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Ticket:
    """Holds all that is needed to take a seat again from another process. Keep it secret."""

    match_id: str
    seat: int
    header_hash: str
    host_key: str
    token: str = field(repr=False)
    private_key: str = field(repr=False)
    """The seat's Ed25519 key in hex. It is empty if the seat does not sign its moves."""
