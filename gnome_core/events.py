"""The events that `Match.events` gives in every game, beside the game's own."""

from gnome_core.log.lifecycle import (
    Aborted,
    Ended,
    Forfeited,
    Paused,
    Resigned,
    Resumed,
    SeatJoined,
    TimedOut,
)

__all__ = ["Aborted", "Ended", "Forfeited", "Paused", "Resigned", "Resumed", "SeatJoined", "TimedOut"]
