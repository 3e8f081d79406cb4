"""Ratings and intervals. They describe results, and never decide a pairing or a rank."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import sqrt
from statistics import fmean, stdev

from gnome_core.chance import QuickChance
from gnome_core.dependencies import needed_for
from gnome_core.tournament.formats import format_of
from gnome_core.tournament.scoring.totals import shares
from gnome_core.tournament.state import TournamentState

Z95 = 1.959964
_MAX_CONTEST_SIZE = 8


def wilson(wins: float, played: int) -> tuple[float, float]:
    """Returns the 95% Wilson interval of a win rate."""
    if not played:
        return 0.0, 1.0
    centre, spread = wins + Z95**2 / 2, Z95 * sqrt(wins * (played - wins) / played + Z95**2 / 4)
    return max(0.0, (centre - spread) / (played + Z95**2)), min(1.0, (centre + spread) / (played + Z95**2))


def mean_and_margin(values: Sequence[Fraction]) -> tuple[float, float | None]:
    """The margin is 1.96 standard errors, and unknown for fewer than two values."""
    numbers = list(map(float, values))
    mean = fmean(numbers) if numbers else 0.0
    if len(numbers) < 2:
        return mean, None
    return mean, Z95 * stdev(numbers) / sqrt(len(numbers))


def ratings(state: TournamentState) -> list[tuple[float, float]]:
    """Returns each entrant's OpenSkill mu and sigma, from the matches in the order that they were paired."""
    with needed_for("Rating entrants", "openskill==6.2.0"):
        from openskill.models import PlackettLuce

    model = PlackettLuce(tau=0.0)  # A bot's strength does not drift during a tournament.
    rated = [model.rating() for _ in state.plan.entrants]
    for contest in _contests(state):
        if len(contest) > 1:
            after = model.rate([[rated[entrant]] for entrant in contest], ranks=list(contest.values()))
            for entrant, (rating,) in zip(contest, after, strict=True):
                rated[entrant] = rating
    return [(rating.mu, rating.sigma) for rating in rated]


def _contests(state: TournamentState) -> Iterator[dict[int, float]]:
    """Yields places by entrant. In a cooperative format, those who played one seed are compared in groups."""
    format = format_of(state.plan)
    seeds: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
    for fixture in state.fixtures:
        if not fixture.played:
            continue
        if format.cooperative:
            parts = shares(state, fixture, format.scoring)
            seeds[fixture.round] += [(each.entrant, -float(each.points)) for each in parts]
            continue
        seats = list(zip(fixture.entrants, state.places(fixture), strict=True))
        yield {
            entrant: sum(place for who, place in seats if who == entrant) / fixture.entrants.count(entrant)
            for entrant in fixture.entrants
        }
    for round, field in seeds.items():
        # The shuffle depends only on the round, so ratings do not need the tournament's secret seed.
        order = QuickChance(round).shuffle(field)
        groups = -(-len(field) // _MAX_CONTEST_SIZE)
        yield from (dict(order[group::groups]) for group in range(groups))
