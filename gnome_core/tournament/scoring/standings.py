"""The order of the entrants. Ranks come from exact fractions; only what is shown is rounded."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import assert_never

from gnome_core.tournament.plan import Format, Tiebreak
from gnome_core.tournament.scoring import ratings
from gnome_core.tournament.scoring.totals import Totals, entrant_totals, finishing_orders
from gnome_core.tournament.state import TournamentState
from gnome_core.values import Value

Merit = tuple[int | Fraction, ...]
"""Greater is better."""


class Standing(Value):
    rank: int
    name: str
    points: float
    played: int
    wins: float
    forfeits: int
    byes: int
    tiebreaks: tuple[float, ...]
    """In the plan's order."""
    win_rate: float
    win_rate_low: float
    win_rate_high: float
    mean_score: float
    score_margin: float | None
    rating: float
    rating_sigma: float
    status: str
    """One of "active", "withdrawn" and "disqualified"."""


def standings(state: TournamentState) -> tuple[Standing, ...]:
    """Best first. Entrants whom nothing separates share a rank, and stand in the order listed."""
    found = entrant_totals(state)
    merits = _merits(state, found)
    level: defaultdict[Merit, set[int]] = defaultdict(set)
    for entrant, merit in enumerate(merits):
        level[merit].add(entrant)
    breaks = [
        tuple(_tiebreak(kind, totals, found, level[merit]) for kind in state.plan.tiebreaks)
        for totals, merit in zip(found, merits, strict=True)
    ]
    keys = [merit + extra for merit, extra in zip(merits, breaks, strict=True)]
    order = sorted(range(len(found)), key=keys.__getitem__, reverse=True)
    ranks: dict[Merit, int] = {}
    rated = ratings.ratings(state)
    return tuple(
        _standing(state, each, ranks.setdefault(keys[each], place), found[each], breaks[each], rated[each])
        for place, each in enumerate(order, 1)
    )


def _merits(state: TournamentState, found: Sequence[Totals]) -> list[Merit]:
    merits: list[Merit] = [(totals.points,) for totals in found]
    if state.plan.format is Format.GAUNTLET:  # The challenger plays the most matches.
        merits = [(totals.points / (totals.counted or 1),) for totals in found]
    if state.plan.format is Format.KNOCKOUT:
        merits = [(0, 0)] * len(found)
        for number, round in enumerate(state.rounds, 1):
            for order in finishing_orders(state, round):
                for place, entrant in enumerate(order):
                    merits[entrant] = (number, -place)
            for entrant in round.byes:
                merits[entrant] = (number, 0)
    return [(entrant not in state.disqualified, *merit) for entrant, merit in enumerate(merits)]


def _tiebreak(kind: Tiebreak, own: Totals, found: Sequence[Totals], level: set[int]) -> int | Fraction:
    match kind:
        case Tiebreak.BUCHHOLZ:
            return _per_opponent(own, sum(found[other].points * n for other, n in own.met.items()))
        case Tiebreak.SONNEBORN_BERGER:
            return _per_opponent(own, sum(found[other].points * n for other, n in own.beat.items()))
        case Tiebreak.HEAD_TO_HEAD:
            return sum(2 * n - own.met[other] for other, n in own.beat.items() if other in level)
        case Tiebreak.WINS:
            return own.wins
        case Tiebreak.SCORE:
            return own.score
        case _:
            assert_never(kind)


def _per_opponent(own: Totals, total: int | Fraction) -> Fraction:
    """As if each match had one opponent, so that larger tables give no edge."""
    return total * Fraction(len(own.scores), own.met.total() or 1)


def _standing(
    state: TournamentState,
    entrant: int,
    rank: int,
    totals: Totals,
    breaks: Merit,
    rating: tuple[float, float],
) -> Standing:
    played = len(totals.scores)
    low, high = ratings.wilson(float(totals.wins), played)
    mean, margin = ratings.mean_and_margin(totals.scores)
    gone = "disqualified" if entrant in state.disqualified else "withdrawn"
    return Standing(
        rank=rank,
        name=state.plan.entrants[entrant].name,
        points=_shown(totals.points),
        played=played,
        wins=_shown(totals.wins),
        forfeits=totals.forfeits,
        byes=totals.byes,
        tiebreaks=tuple(map(_shown, breaks)),
        win_rate=_shown(totals.wins / (played or 1)),
        win_rate_low=_shown(low),
        win_rate_high=_shown(high),
        mean_score=_shown(mean),
        score_margin=None if margin is None else _shown(margin),
        rating=_shown(rating[0]),
        rating_sigma=_shown(rating[1]),
        status=gone if entrant in state.withdrawn else "active",
    )


def _shown(number: float | Fraction) -> float:
    return round(float(number), 4)
