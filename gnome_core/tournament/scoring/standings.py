"""Ranks the entrants. Ranks come from exact fractions, and only the displayed figures are rounded."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import assert_never

from gnome_core.tournament.formats import format_of
from gnome_core.tournament.plan import Plan, Tiebreak
from gnome_core.tournament.scoring import ratings
from gnome_core.tournament.scoring.totals import Merit, Totals
from gnome_core.tournament.state import TournamentState
from gnome_core.values import Value


class Standing(Value):
    rank: int
    name: str
    points: float
    played: int
    wins: float
    forfeits: int
    byes: int
    tiebreaks: tuple[float, ...]
    """These are in the plan's order."""
    win_rate: float
    win_rate_low: float
    win_rate_high: float
    mean_score: float
    score_margin: float | None
    rating: float
    rating_sigma: float
    status: str
    """This is one of "active", "withdrawn" and "disqualified"."""


def standings(state: TournamentState) -> tuple[Standing, ...]:
    """Returns the best entrant first. Tied entrants share a rank, and appear in the order listed."""
    format = format_of(state.plan)
    everyone = format.totals(state)
    merits: list[Merit] = [
        (0 if entrant in state.disqualified else 1, *merit)
        for entrant, merit in enumerate(format.merits(state, everyone))
    ]
    tied: defaultdict[Merit, set[int]] = defaultdict(set)
    for entrant, merit in enumerate(merits):
        tied[merit].add(entrant)
    tiebreaks = [
        tuple(
            _tiebreak(kind, totals, everyone, tied[merit])
            + (totals.unopposed * totals.points if has_dummies(state.plan, kind) else 0)
            for kind in state.plan.tiebreaks
        )
        for totals, merit in zip(everyone, merits, strict=True)
    ]
    keys = [merit + extra for merit, extra in zip(merits, tiebreaks, strict=True)]
    order = sorted(range(len(everyone)), key=keys.__getitem__, reverse=True)
    ranks: dict[Merit, int] = {}
    rated = ratings.ratings(state)
    return tuple(
        _standing(
            state, each, ranks.setdefault(keys[each], place), everyone[each], tiebreaks[each], rated[each]
        )
        for place, each in enumerate(order, 1)
    )


def _tiebreak(kind: Tiebreak, own: Totals, everyone: Sequence[Totals], tied: set[int]) -> int | Fraction:
    match kind:
        case Tiebreak.BUCHHOLZ:
            return _per_opponent(own, sum(everyone[other].points * n for other, n in own.met.items()))
        case Tiebreak.SONNEBORN_BERGER:
            return _per_opponent(own, sum(everyone[other].points * n for other, n in own.beat.items()))
        case Tiebreak.HEAD_TO_HEAD:
            return sum(2 * n - own.met[other] for other, n in own.beat.items() if other in tied)
        case Tiebreak.WINS:
            return own.wins
        case Tiebreak.SCORE:
            return own.score
        case _:
            assert_never(kind)


def has_dummies(plan: Plan, kind: Tiebreak) -> bool:
    """Returns whether a bye or a walkover is a win over a dummy with the entrant's own points, as for FIDE.

    Pairing revision 1 counted nothing for them. A round robin needs no dummy, as all have the same opponents.
    """
    by_opponents = kind in (Tiebreak.BUCHHOLZ, Tiebreak.SONNEBORN_BERGER)
    return by_opponents and plan.pairing > 1 and format_of(plan).scoring.bye_wins


def _per_opponent(own: Totals, total: int | Fraction) -> Fraction:
    """Scales a total as if each match had one opponent, so that larger tables give no advantage."""
    return total * Fraction(own.played, own.met.total() or 1)


def _standing(
    state: TournamentState,
    entrant: int,
    rank: int,
    totals: Totals,
    tiebreaks: Merit,
    rating: tuple[float, float],
) -> Standing:
    played = totals.played
    low, high = ratings.wilson(float(totals.wins), played)
    margin = ratings.score_margin(totals, state.plan.pairing)
    exit_status = "disqualified" if entrant in state.disqualified else "withdrawn"
    return Standing(
        rank=rank,
        name=state.plan.entrants[entrant].name,
        points=_rounded(totals.points),
        played=played,
        wins=_rounded(totals.wins),
        forfeits=totals.forfeits,
        byes=totals.byes,
        tiebreaks=tuple(map(_rounded, tiebreaks)),
        win_rate=_rounded(totals.wins / (played or 1)),
        win_rate_low=_rounded(low),
        win_rate_high=_rounded(high),
        mean_score=_rounded(totals.score / (played or 1)),
        score_margin=None if margin is None else _rounded(margin),
        rating=_rounded(rating[0]),
        rating_sigma=_rounded(rating[1]),
        status=exit_status if entrant in state.withdrawn else "active",
    )


def _rounded(number: float | Fraction) -> float:
    return round(float(number), 4)
