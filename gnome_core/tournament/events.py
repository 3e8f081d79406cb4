"""What can happen in a tournament. Matches are numbered from 1, and entrants from 0 in the plan's order."""

from gnome_core.log.lifecycle import Reason
from gnome_core.tournament.plan import Lineup
from gnome_core.values import Event, Outcome, Seat, Value


class RoundPaired(Event, tag="round_paired"):
    """Each table plays `games_per_pairing` matches, moving one seat on after each."""

    round: int
    tables: tuple[Lineup, ...]
    byes: Lineup


class MatchStarted(Event, tag="match_started"):
    match: int
    entrants: Lineup
    """Without any who have left since the round was paired."""


class Walkover(Event, tag="walkover"):
    """Too few of the match's entrants are left to play it."""

    match: int


class Finished(Event, tag="finished"):
    pass


class Forfeit(Value):
    seat: Seat
    reason: str


class MatchEnded(Event, tag="match_ended"):
    match: int
    hash: str
    """Of the last entry in the match's log."""
    outcome: Outcome | None
    """None if the operator aborted it, in which case it is played again under a new number."""
    forfeits: tuple[Forfeit, ...]


class Paused(Event, tag="paused"):
    reason: Reason


class Resumed(Event, tag="resumed"):
    reason: Reason


class Withdrawn(Event, tag="withdrawn"):
    entrant: int
    reason: Reason


class Disqualified(Event, tag="disqualified"):
    entrant: int
    reason: Reason


class Amended(Event, tag="amended"):
    """Replaces a match's result, and lifts its forfeits."""

    match: int
    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    reason: Reason


AutomaticEvent = RoundPaired | MatchStarted | Walkover | Finished
"""What follows from the plan, the seed and the events so far. Nobody has a choice in it."""

Ruling = Paused | Resumed | Withdrawn | Disqualified | Amended
TournamentEvent = AutomaticEvent | MatchEnded | Ruling
