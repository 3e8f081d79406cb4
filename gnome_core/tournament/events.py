"""A tournament's events. Matches are numbered from 1, and entrants from 0 in the plan's order."""

from gnome_core.log.lifecycle import Reason
from gnome_core.tournament.plan import Entrant, Kind, Lineup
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


class MatchStarted(Event, tag="match_started", omit_defaults=True):
    match: int
    entrants: Lineup
    """This leaves out anyone who has withdrawn since the round was paired."""
    versions: tuple[int, ...] = ()
    """Each seat has this version of its entrant, counted from 1. It is empty if all are the first."""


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


class Replayed(Event, tag="replayed"):
    """The operator set a match's result aside. It is played again under a new number."""

    match: int
    reason: Reason


class Entered(Event, tag="entered"):
    """A late entrant takes the next index, and plays from the next round to be paired."""

    entrant: Entrant
    reason: Reason


class Updated(Event, tag="updated", omit_defaults=True):
    """An entrant has a new version, which plays the matches that start from now on."""

    entrant: int
    kind: Kind
    reason: Reason
    bot: str = ""
    hash: str = ""


class Closed(Event, tag="closed"):
    """A ladder pairs no more rounds, and finishes when those already paired have been played."""

    reason: Reason


AutomaticEvent = RoundPaired | MatchStarted | Walkover | Finished
"""These follow from the plan, the seed and the earlier events, so nobody has a choice in them."""

Ruling = Paused | Resumed | Withdrawn | Disqualified | Amended | Replayed | Entered | Updated | Closed
TournamentEvent = AutomaticEvent | BeaconMixed | MatchEnded | Ruling
