"""The arithmetic of a timed match. Every time is passed in, in milliseconds: nothing here reads a clock."""

from msgspec.structs import replace

from gnome_core.log.records import Clock
from gnome_core.refusal import bad_option
from gnome_core.values import Seat, Value, put


class Timers(Value):
    clock: Clock
    banks: tuple[int, ...]
    """What each seat had left when the current prompt opened."""
    opened_at: int = 0
    """The time when the current prompt opened, moved later by the length of each pause since."""

    def deadline(self, seat: Seat) -> int:
        """Returns the last moment at which an answer is in time."""
        return self.opened_at + self.clock.grace_ms + self.banks[seat]

    def left(self, seat: Seat, at: int) -> int:
        """Returns what is left in the prompted seat's bank. Grace is spent first, and is not saved up."""
        return max(0, min(self.banks[seat], self.deadline(seat) - at))

    def answered(self, seat: Seat, at: int) -> "Timers":
        return Timers(self.clock, put(self.banks, seat, self.left(seat, at) + self.clock.increment_ms), at)

    def started(self, at: int) -> "Timers":
        return replace(self, opened_at=at)

    def resumed(self, after_ms: int) -> "Timers":
        return replace(self, opened_at=self.opened_at + after_ms)


def check_clock(clock: Clock) -> None:
    """Refuses a clock that allows no time for a first move, whether it is for a match or a tournament."""
    if clock.bank_ms == 0 and clock.grace_ms == 0:
        raise bad_option("clock", "with neither bank_ms nor grace_ms, nobody could make a first move.")
