"""The arithmetic of a timed match. All times are given, in milliseconds: nothing here reads a clock."""

from msgspec.structs import replace

from gnome_core.log.records import Clock
from gnome_core.values import Seat, Value, put


class Timers(Value):
    clock: Clock
    banks: tuple[int, ...]
    """What each seat had left when the open prompt was put."""
    opened_at: int = 0
    """When the open prompt was put, moved later by the length of each pause since."""

    def deadline(self, seat: Seat) -> int:
        """The last moment at which an answer is in time."""
        return self.opened_at + self.clock.grace_ms + self.banks[seat]

    def left(self, seat: Seat, at: int) -> int:
        """The bank of the prompted seat. Grace is spent first, and is not saved up."""
        return max(0, min(self.banks[seat], self.deadline(seat) - at))

    def answered(self, seat: Seat, at: int) -> "Timers":
        return Timers(self.clock, put(self.banks, seat, self.left(seat, at) + self.clock.increment_ms), at)

    def started(self, at: int) -> "Timers":
        return replace(self, opened_at=at)

    def resumed(self, after_ms: int) -> "Timers":
        return replace(self, opened_at=self.opened_at + after_ms)
