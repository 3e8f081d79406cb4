"""The sequential probability ratio test (SPRT) of whether a challenger is `elo1` stronger, or only `elo0`.

It is the generalised SPRT that chess engines are tested with. A sample is the share of its opponents that the
challenger beat in one whole round, so that matches on one seed are never counted as independent.

This is the one exception to the rule that no decision uses floats. The verdict decides whether another round
is paired, and it needs logarithms. The ratio and its bounds are rounded to six decimals before they are
compared, so two platforms can disagree only if a value lies within floating-point error of a rounding step.
"""

from collections.abc import Mapping
from fractions import Fraction
from math import log

from gnome_core.tournament.plan import Sprt
from gnome_core.values import Value


class SprtStatus(Value):
    challenger: str
    verdict: str
    """This is one of "accepted" (the challenger is stronger), "rejected" and "undecided"."""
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
    """`samples` maps each share that the challenger has won to the number of rounds with that share."""
    elo0, elo1, alpha, beta = (float(Fraction(x)) for x in (sprt.elo0, sprt.elo1, sprt.alpha, sprt.beta))
    seen = [(float(value), count) for value, count in sorted(samples.items())]
    llr = round(
        _likelihood_loss(seen, _expected_share(elo0)) - _likelihood_loss(seen, _expected_share(elo1)), 6
    )
    lower, upper = round(log(beta / (1 - alpha)), 6), round(log((1 - beta) / alpha), 6)
    verdict = "accepted" if llr >= upper else "rejected" if llr <= lower else "undecided"
    return SprtStatus(challenger, verdict, sum(samples.values()), llr, lower, upper, elo0, elo1)


def _expected_share(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def _likelihood_loss(seen: list[tuple[float, int]], mean: float) -> float:
    """Returns the log likelihood that is lost by forcing the samples' distribution to have that mean.

    The best such distribution on 0 to 1 is found by bisecting on the Lagrange multiplier.
    """
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(40):
        multiplier = (low + high) / 2
        if sum([count * (value - mean) / (1 + multiplier * (value - mean)) for value, count in seen]) > 0:
            low = multiplier
        else:
            high = multiplier
    return sum(count * log(1 + multiplier * (value - mean)) for value, count in seen)
