"""Adds up each entrant's results in exact fractions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import product, starmap

from gnome_core.tournament.scoring import points
from gnome_core.tournament.state import Fixture, Round, TournamentState
from gnome_core.values import Value

Merit = tuple[int | Fraction, ...]
"""Entrants are ranked by comparing these, and the greater is better."""


class Scoring(Value):
    """How a format turns results into points."""

    by_score: bool = False
    """If this is true, an entrant's points are the game's own score. Otherwise they come from its place."""
    bye_wins: bool = True
    """If this is true, a bye earns the points of first place. Otherwise it earns nothing."""


class Share(Value):
    """One entrant's part in one match. An entrant that held several seats gets the mean of their figures."""

    entrant: int
    points: Fraction
    score: Fraction
    places: tuple[int, ...]
    won: Fraction
    forfeited: bool


class TableRecord(Value):
    """One entrant's sums over the matches of one table."""

    entrant: int
    disqualified: bool
    points: int | Fraction
    forfeits: int
    score: int | Fraction

    @property
    def sort_key(self) -> Merit:
        """A table is ordered by points, then fewer forfeits, then score, then the order of entry."""
        return self.disqualified, -self.points, self.forfeits, -self.score, self.entrant


@dataclass
class Totals:
    """One entrant's sums. They are built afresh from a state, and are never part of one."""

    points: Fraction = Fraction(0)
    matches: int = 0
    """This includes walkovers."""
    wins: Fraction = Fraction(0)
    forfeits: int = 0
    byes: int = 0
    played: int = 0
    score: Fraction = Fraction(0)
    squares: Fraction = Fraction(0)
    """This is the sum of each score's square."""
    unopposed: int = 0
    """It had this many matches' points without playing, from byes and from others' absence."""
    met: Counter[int] = field(default_factory=Counter)
    beat: dict[int, Fraction] = field(default_factory=dict)
    """This counts how often the entrant finished above each opponent, with a half for a tie."""


def shares(state: TournamentState, fixture: Fixture, scoring: Scoring) -> Iterator[Share]:
    """Yields nothing for a match that has no result."""
    if not (result := fixture.result):
        return
    table, places = fixture.entrants, state.places(fixture)
    worth = () if scoring.by_score else points.awarded(state.plan.points_by_rank, places)
    for entrant in dict.fromkeys(table):
        seats = [seat for seat, each in enumerate(table) if each == entrant]
        score = Fraction(sum(result.scores[seat] for seat in seats), len(seats))
        own = tuple(places[seat] for seat in seats)
        if not scoring.by_score:
            earned = (
                worth[seats[0]] if len(seats) == 1 else sum(worth[n] for n in seats) / Fraction(len(seats))
            )
            won = Fraction(own.count(1) if max(places) > 1 else 0, len(seats))
        elif state.penalised(fixture):
            earned = won = Fraction(0)
        else:
            earned, won = score, Fraction(1 if result.any_winner else 0)
        yield Share(entrant, earned, score, own, won, any(seat in result.forfeited for seat in seats))


def entrant_totals(state: TournamentState, scoring: Scoring) -> list[Totals]:
    plan = state.plan
    totals = [Totals() for _ in plan.entrants]
    for fixture in state.fixtures:
        parts = list(shares(state, fixture, scoring))
        for share in parts:
            totals[share.entrant].points += share.points
            totals[share.entrant].matches += 1
            if fixture.played:
                _add_played(totals[share.entrant], share, parts)
            elif not share.forfeited:
                totals[share.entrant].unopposed += 1
    for round in state.rounds:
        for entrant in round.byes:
            totals[entrant].byes += 1
            if scoring.bye_wins and entrant not in state.disqualified:
                totals[entrant].points += Fraction(plan.points_by_rank[0]) * plan.games_per_pairing
                totals[entrant].unopposed += plan.games_per_pairing
    return totals


def _add_played(totals: Totals, share: Share, parts: Iterable[Share]) -> None:
    totals.wins += share.won
    if share.forfeited:
        totals.forfeits += 1
    totals.played += 1
    totals.score += share.score
    totals.squares += share.score**2
    for other in parts:
        if other is not share:
            opponent, beaten = other.entrant, _share_beaten(share.places, other.places)
            totals.met[opponent] += 1
            totals.beat[opponent] = totals.beat[opponent] + beaten if opponent in totals.beat else beaten


@cache
def _share_beaten(places: tuple[int, ...], others: tuple[int, ...]) -> Fraction:
    pairs = list(product(places, others))
    return sum(starmap(points.beats, pairs), Fraction(0)) / len(pairs)


def table_records(state: TournamentState, round: Round, scoring: Scoring) -> list[list[TableRecord]]:
    """Returns the entrants of each table of a round, best first."""
    parts: dict[int, list[Share]] = {entrant: [] for table in round.tables for entrant in table}
    for number in round.matches:
        for share in shares(state, state.fixture(number), scoring):
            parts[share.entrant].append(share)

    def record(entrant: int) -> TableRecord:
        own = parts[entrant]
        return TableRecord(
            entrant,
            entrant in state.disqualified,
            points=sum(share.points for share in own),
            forfeits=sum(1 for share in own if share.forfeited),
            score=sum(share.score for share in own),
        )

    return [sorted(map(record, table), key=lambda each: each.sort_key) for table in round.tables]


def finishing_orders(state: TournamentState, round: Round, scoring: Scoring) -> list[list[int]]:
    return [[each.entrant for each in table] for table in table_records(state, round, scoring)]
