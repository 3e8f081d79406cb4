"""Ratings and intervals. They describe results. Only a ladder pairs or ranks by one, which is in `skill`."""

from collections import defaultdict
from collections.abc import Iterator
from math import sqrt

from gnome_core.chance import QuickChance
from gnome_core.dependencies import needed_for
from gnome_core.tournament.formats import format_of
from gnome_core.tournament.scoring.skill import UNIT
from gnome_core.tournament.scoring.totals import Totals, shares
from gnome_core.tournament.state import TournamentState

Z95 = 1.959964
_MAX_CONTEST_SIZE = 8
_T95 = (12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004, 2.262157, 2.228139)
_T95_SERIES = (Z95, 2.372271, 2.822499, 2.555850, 1.589534)


def wilson(wins: float, played: int) -> tuple[float, float]:
    """Returns the 95% Wilson interval of a win rate."""
    if not played:
        return 0.0, 1.0
    centre, spread = wins + Z95**2 / 2, Z95 * sqrt(wins * (played - wins) / played + Z95**2 / 4)
    return max(0.0, (centre - spread) / (played + Z95**2)), min(1.0, (centre + spread) / (played + Z95**2))


def student_t95(freedom: int) -> float:
    """Returns the half-width of Student's 95% interval, from a table or from the Cornish-Fisher series."""
    if freedom <= len(_T95):
        return _T95[freedom - 1]
    return sum(term / float(freedom) ** power for power, term in enumerate(_T95_SERIES))


def score_margin(totals: Totals, revision: int) -> float | None:
    """Returns the 95% margin of the mean score. Pairing revision 1 took it from the normal distribution."""
    if (count := totals.played) < 2:
        return None
    variance = (totals.squares - totals.score**2 / count) / (count - 1)
    return (Z95 if revision == 1 else student_t95(count - 1)) * sqrt(variance / count)


def ratings(state: TournamentState) -> list[tuple[float, float]]:
    """Returns each entrant's OpenSkill mu and sigma, from the matches in the order that they were paired."""
    if format_of(state.plan).rated:
        return [(each.skill.mu / UNIT, each.skill.sigma / UNIT) for *_, each in state.records]
    with needed_for("Rating entrants", "openskill==6.2.0"):
        from openskill.models import PlackettLuce

    model = PlackettLuce(tau=0.0)  # A bot's strength does not drift during a tournament.
    rated = [model.rating() for _ in state.plan.entrants]
    for contest in _contests(state):
        if len(contest) > 1:
            ranks = list(contest.values())
            if state.plan.pairing > 1:  # OpenSkill truncates a rank, so it took 2 and 2⅔ for a tie.
                ranks = [sorted(ranks).index(each) for each in ranks]
            after = model.rate([[rated[entrant]] for entrant in contest], ranks=ranks)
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
