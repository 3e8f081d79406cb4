"""What a host may tune."""

from gnome_core.log.json_records import MAX_LOG_BYTES
from gnome_core.values import Value

RATE_BEYOND_LOOPBACK = 100


class Settings(Value):
    sweep_ms: int = 1000
    """How often the server notes that it is up, and looks for matches that are due, idle or stale."""
    outage_ms: int = 3000
    """A longer silence than this counts as an outage, and is given back to the players' clocks."""
    heartbeat_ms: int = 15_000
    """How often a quiet stream is told that the server is still there."""
    idle_ms: int = 60_000
    """How long a match that nobody uses stays in memory."""
    expire_ms: int = 24 * 3600 * 1000
    """How long a caller's match waits for its seats to join, before it is aborted."""
    verifications: int = 4
    """How many logs may be verified or replayed from a file at once."""
    request_bytes: int = 1024 * 1024
    log_bytes: int = MAX_LOG_BYTES
    """What a request may carry as a log, besides `request_bytes`."""
    rate: int | None = None
    """Requests a second from one caller. 0 is no limit. None is 0 on loopback, else RATE_BEYOND_LOOPBACK."""
    streams: int = 20_000
    live_matches: int = 50_000
    """In the whole database, whichever server created them."""
