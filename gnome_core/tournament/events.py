"""A tournament's events. Matches are numbered from 1, and entrants from 0 in the plan's order."""

from gnome_core.log.lifecycle import Reason
from gnome_core.tournament.plan import Lineup
from gnome_core.values import Event, Outcome, Seat, Value

MAX_BEACON_LENGTH = 256


class BeaconMixed(Event, tag="beacon_mixed"):
    """A public value was mixed into a sealed tournament's seed. No round is paired before this."""

    beacon: str


class RoundPaired(Event, tag="round_paired"):
    """Each table plays `games_per_pairing` matches, and its entrants move on by one seat after each."""

    round: int
    tables: tuple[Lineup, ...]
    byes: Lineup


class MatchStarted(Event, tag="match_started"):
    match: int
    entrants: Lineup
    """This leaves out anyone who has withdrawn since the round was paired."""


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
    """This is the hash of the last entry in the match's log."""
    outcome: Outcome | None
    """This is None if the operator aborted the match, which is then played again under a new number."""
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
    """The operator replaced a match's result, which also cancels its forfeits."""

    match: int
    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    reason: Reason


AutomaticEvent = RoundPaired | MatchStarted | Walkover | Finished
"""These follow from the plan, the seed and the earlier events, so nobody has a choice in them."""

Ruling = Paused | Resumed | Withdrawn | Disqualified | Amended
TournamentEvent = AutomaticEvent | BeaconMixed | MatchEnded | Ruling
