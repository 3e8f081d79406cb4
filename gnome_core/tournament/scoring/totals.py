"""Each entrant's results, added up exactly."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import product, starmap

from gnome_core.tournament.pairing import knockout
from gnome_core.tournament.plan import Format
from gnome_core.tournament.scoring import points
from gnome_core.tournament.state import Fixture, Round, TournamentState
from gnome_core.values import Value


class Share(Value):
    """One entrant's part in one match. With several seats, it has the mean of their figures."""

    entrant: int
    points: Fraction
    score: Fraction
    places: tuple[int, ...]
    won: Fraction
    forfeited: bool


@dataclass
class Totals:
    points: Fraction = Fraction(0)
    counted: int = 0
    """Walkovers too."""
    wins: Fraction = Fraction(0)
    forfeits: int = 0
    byes: int = 0
    scores: list[Fraction] = field(default_factory=list)
    """One for each match played."""
    met: Counter[int] = field(default_factory=Counter)
    beat: dict[int, Fraction] = field(default_factory=dict)
    """How often it finished above each opponent. A tie is a half."""

    @property
    def score(self) -> Fraction:
        return sum(self.scores, Fraction(0))


def shares(state: TournamentState, fixture: Fixture) -> Iterator[Share]:
    if not (result := fixture.result):
        return
    plan, table, out = state.plan, fixture.entrants, state.penalised(fixture)
    places = state.places(fixture)
    for entrant in dict.fromkeys(table):
        seats = [seat for seat, each in enumerate(table) if each == entrant]
        score = Fraction(sum(result.scores[seat] for seat in seats), len(seats))
        own = tuple(places[seat] for seat in seats)
        if plan.format is Format.LEAGUE:
            earned, won = Fraction(0) if out else score, Fraction(result.any_winner and not out)
        else:
            worth = points.awarded(plan.points_by_rank, places)
            earned = (
                worth[seats[0]] if len(seats) == 1 else sum(worth[n] for n in seats) / Fraction(len(seats))
            )
            won = Fraction(own.count(1) if max(places) > 1 else 0, len(seats))
        yield Share(entrant, earned, score, own, won, any(seat in result.forfeited for seat in seats))


def entrant_totals(state: TournamentState) -> list[Totals]:
    plan = state.plan
    found = [Totals() for _ in plan.entrants]
    for fixture in state.fixtures:
        parts = list(shares(state, fixture))
        for share in parts:
            found[share.entrant].points += share.points
            found[share.entrant].counted += 1
            if fixture.result and fixture.result.played:
                _add_played(found[share.entrant], share, parts)
    bye = Fraction(plan.points_by_rank[0]) * plan.games_per_pairing * (plan.format is not Format.ROUND_ROBIN)
    for round in state.rounds:
        for entrant in round.byes:
            found[entrant].byes += 1
            found[entrant].points += bye * (entrant not in state.disqualified)
    return found


def _add_played(totals: Totals, share: Share, parts: Iterable[Share]) -> None:
    totals.wins += share.won
    totals.forfeits += share.forfeited
    totals.scores.append(share.score)
    for other in parts:
        if other is not share:
            totals.met[other.entrant] += 1
            totals.beat[other.entrant] = _beaten(share.places, other.places) + totals.beat.get(
                other.entrant, 0
            )


@cache
def _beaten(places: tuple[int, ...], others: tuple[int, ...]) -> Fraction:
    pairs = list(product(places, others))
    return sum(starmap(points.beats, pairs), Fraction(0)) / len(pairs)


def finishing_orders(state: TournamentState, round: Round) -> list[list[int]]:
    """For each table of a knockout: by points, then fewer forfeits, then score, then the better seed."""
    parts: dict[int, list[Share]] = {entrant: [] for table in round.tables for entrant in table}
    for number in round.matches:
        for share in shares(state, state.fixture(number)):
            parts[share.entrant].append(share)

    def merit(entrant: int) -> tuple[object, ...]:
        own = parts[entrant]
        return (
            entrant in state.disqualified,
            -sum(share.points for share in own),
            sum(share.forfeited for share in own),
            -sum(share.score for share in own),
            entrant,
        )

    return [sorted(table, key=merit) for table in round.tables]


def survivors(state: TournamentState) -> list[int]:
    """Who is still in a knockout after its latest round. One who has left makes room for the next."""
    if not state.rounds:
        return [each for each in range(len(state.plan.entrants)) if each not in state.withdrawn]
    round = state.rounds[len(state.rounds) - 1]
    through = knockout.going_through(list(map(len, round.tables)), len(round.byes), state.plan.sizes)
    groups = [
        *zip(finishing_orders(state, round), through, strict=True),
        (list(round.byes), len(round.byes)),
    ]
    return [
        entrant
        for order, count in groups
        for entrant in [each for each in order if each not in state.withdrawn][:count]
    ]
