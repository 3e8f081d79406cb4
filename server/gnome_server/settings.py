"""The intervals and limits of a server."""

import os

from gnome_core.log.json_records import MAX_LOG_BYTES
from gnome_core.values import Value

RATE_BEYOND_LOOPBACK = 100


class Settings(Value):
    sweep_ms: int = 1000
    """How often the server records that it is up, and checks for matches that are due, idle or stale."""
    outage_ms: int = 3000
    """If no server is up for longer than this, the time is refunded to the players' clocks."""
    stall_ms: int = 100
    """If this server stands still for longer than this, or takes longer to log a move, that is refunded."""
    heartbeat_ms: int = 15_000
    """How often an idle stream is sent a heartbeat."""
    idle_ms: int = 60_000
    """How long a match that nobody uses stays in memory."""
    expire_ms: int = 24 * 3600 * 1000
    """How long a caller's match waits for its seats to join, before it is aborted."""
    abandon_ms: int | None = None
    """How long a caller's match without a clock waits for a move, before it is aborted. None is for ever."""
    verifications: int = 4
    """How many uploaded logs may be checked, or be waiting for a worker, at once."""
    workers: int = max(2, os.cpu_count() or 1) + 1
    """The most processes for costly work. One is kept for short jobs, so there must be at least two."""
    work_ms: int = 60_000
    """How long a worker may spend on one job."""
    large_match_bytes: int = 64 * 2**20
    """The memory for matches that are too large for any work on them to be cheap."""
    request_bytes: int = 1024 * 1024
    log_bytes: int = MAX_LOG_BYTES
    """The size of the log that a request may carry in addition to `request_bytes`."""
    rate: int | None = None
    """The requests a second that one caller may make, where 0 means no limit.

    None means 0 on loopback and RATE_BEYOND_LOOPBACK elsewhere.
    """
    streams: int = 20_000
    unfinished_matches: int = 50_000
    """The limit on unfinished matches in the whole database, whichever server created them."""
