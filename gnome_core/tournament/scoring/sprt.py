"""The sequential test: is the challenger `elo1` stronger than its opponents, or only `elo0`?

It is the generalised SPRT that chess engines are tested with. A sample is the share of its opponents that the
challenger beat in one whole round, so that matches on one seed are never counted as independent.
"""

from collections.abc import Mapping
from fractions import Fraction
from math import log

from gnome_core.tournament.plan import Sprt
from gnome_core.values import Value


class SprtStatus(Value):
    challenger: str
    verdict: str
    """One of "accepted" (it is stronger), "rejected" and "undecided"."""
    rounds: int
    llr: float
    lower: float
    upper: float
    elo0: float
    elo1: float

    @property
    def decided(self) -> bool:
        return self.verdict != "undecided"


def judge(sprt: Sprt, challenger: str, samples: Mapping[Fraction, int]) -> SprtStatus:
    """`samples` counts the rounds with each result."""
    elo0, elo1, alpha, beta = (float(Fraction(x)) for x in (sprt.elo0, sprt.elo1, sprt.alpha, sprt.beta))
    seen = [(float(value), count) for value, count in sorted(samples.items())]
    llr = round(_surprise(seen, _expected(elo0)) - _surprise(seen, _expected(elo1)), 6)
    lower, upper = round(log(beta / (1 - alpha)), 6), round(log((1 - beta) / alpha), 6)
    verdict = "accepted" if llr >= upper else "rejected" if llr <= lower else "undecided"
    return SprtStatus(challenger, verdict, sum(samples.values()), llr, lower, upper, elo0, elo1)


def _expected(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def _surprise(seen: list[tuple[float, int]], mean: float) -> float:
    """The log likelihood lost by the best distribution on 0 to 1 with that mean, found through its dual."""
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(40):
        tilt = (low + high) / 2
        if sum([count * (value - mean) / (1 + tilt * (value - mean)) for value, count in seen]) > 0:
            low = tilt
        else:
            high = tilt
    return sum(count * log(1 + tilt * (value - mean)) for value, count in seen)
