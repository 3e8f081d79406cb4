"""Ratings and intervals. They describe results, and never decide a pairing or a rank."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import sqrt

from gnome_core.chance import QuickChance
from gnome_core.tournament.plan import Format
from gnome_core.tournament.scoring.totals import shares
from gnome_core.tournament.state import TournamentState

Z95 = 1.959964
_MAX_CONTEST_SIZE = 8


def wilson(wins: float, played: int) -> tuple[float, float]:
    """The 95% interval of a win rate."""
    if not played:
        return 0.0, 1.0
    centre, spread = wins + Z95**2 / 2, Z95 * sqrt(wins * (played - wins) / played + Z95**2 / 4)
    return max(0.0, (centre - spread) / (played + Z95**2)), min(1.0, (centre + spread) / (played + Z95**2))


def mean_and_margin(values: Sequence[Fraction]) -> tuple[float, float | None]:
    """The margin is 1.96 standard errors, and unknown for fewer than two values."""
    count, numbers = len(values), list(map(float, values))
    mean = sum(numbers) / count if count else 0.0
    if count < 2:
        return mean, None
    return mean, Z95 * sqrt(sum((each - mean) ** 2 for each in numbers) / (count - 1) / count)


def ratings(state: TournamentState) -> list[tuple[float, float]]:
    """Each entrant's OpenSkill mu and sigma, from the matches in the order that they were paired."""
    from openskill.models import PlackettLuce

    model = PlackettLuce(tau=0.0)  # A bot's strength does not drift during an event.
    rated = [model.rating() for _ in state.plan.entrants]
    for contest in _contests(state):
        if len(contest) > 1:
            after = model.rate([[rated[entrant]] for entrant in contest], ranks=list(contest.values()))
            for entrant, (rating,) in zip(contest, after, strict=True):
                rated[entrant] = rating
    return [(rating.mu, rating.sigma) for rating in rated]


def _contests(state: TournamentState) -> Iterator[dict[int, float]]:
    """Places by entrant. In a league, those who played one seed are compared, a few at a time."""
    seeds: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
    for fixture in state.fixtures:
        if not (fixture.result and fixture.result.played):
            continue
        if state.plan.format is Format.LEAGUE:
            seeds[fixture.round] += [(each.entrant, -float(each.points)) for each in shares(state, fixture)]
            continue
        seats = list(zip(fixture.entrants, state.places(fixture), strict=True))
        yield {
            entrant: sum(place for who, place in seats if who == entrant) / fixture.entrants.count(entrant)
            for entrant in fixture.entrants
        }
    for round, field in seeds.items():
        # Shuffled by the round alone, so that ratings can be worked out without the tournament's seed.
        order = QuickChance(round).shuffle(field)
        groups = -(-len(field) // _MAX_CONTEST_SIZE)
        yield from (dict(order[group::groups]) for group in range(groups))
