"""What a host may tune."""

from gnome_core.values import Value


class Settings(Value):
    sweep_ms: int = 1000
    """How often the server notes that it is up, and looks for matches that are due or idle."""
    outage_ms: int = 3000
    """A longer silence than this counts as an outage, and is given back to the players' clocks."""
    heartbeat_ms: int = 15_000
    """How often a quiet stream is told that the server is still there."""
    idle_ms: int = 60_000
    """How long a match that nobody uses stays in memory."""
    verifications: int = 4
    """How many logs may be verified or replayed from a file at once."""
