"""Estimates with 95% intervals.

The seed is the unit of sampling, because the matches and deals of one seed are not independent of each other.
Every quantity is a ratio of two totals over the seeds, and its error comes from the delta method.
"""

from collections.abc import Sequence
from math import fsum, hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

MIN_SEEDS = 10
"""With fewer seeds, a mean or a difference has no interval, since its spread is too poorly known."""

_ERROR_RATE = 0.05

Interval = tuple[float, float]


class Estimate(NamedTuple):
    value: float
    interval: Interval | None

    @property
    def could_be_zero(self) -> bool:
        return self.interval is None or self.interval[0] <= 0 <= self.interval[1]


class Sample(NamedTuple):
    """A count for each seed, and what it is out of. `out_of` must not be 0 for every seed."""

    counts: Sequence[float]
    out_of: Sequence[float]

    @property
    def ratio(self) -> float:
        return fsum(self.counts) / fsum(self.out_of)

    @property
    def seeds(self) -> int:
        """The number of seeds that say anything about the ratio."""
        return len(self.out_of) - self.out_of.count(0)

    def residuals(self) -> list[float]:
        """Returns each seed's part in the ratio's error. Their Euclidean norm is the standard error."""
        ratio, total = self.ratio, fsum(self.out_of)
        return [(count - ratio * out_of) / total for count, out_of in zip(*self, strict=True)]


def share(sample: Sample) -> Estimate:
    """Uses Wilson's interval, with the number of independent trials that would give the sample's variance."""
    p, z = sample.ratio, NormalDist().inv_cdf(1 - _ERROR_RATE / 2)
    variance = hypot(*sample.residuals()) ** 2
    if variance and sample.seeds >= MIN_SEEDS and 0 < p < 1:
        trials = min(p * (1 - p) / variance, fsum(sample.out_of))
    else:
        trials = sample.seeds
    centre = (p * trials + z**2 / 2) / (trials + z**2)
    margin = z * sqrt(max(0, p * (1 - p)) * trials + z**2 / 4) / (trials + z**2)
    return Estimate(p, (max(0.0, min(p, centre - margin)), min(1.0, max(p, centre + margin))))


def mean(sample: Sample) -> Estimate:
    return _with_margin(sample.ratio, sample.residuals(), sample.seeds, _ERROR_RATE)


def difference(sample: Sample, baseline: Sample, comparisons: int = 1) -> Estimate:
    """Returns `sample` minus `baseline`, paired seed by seed.

    If this pair was picked as the most unequal of several `comparisons`, the interval is widened to allow for
    that (Bonferroni's correction).
    """
    residuals = [one - other for one, other in zip(sample.residuals(), baseline.residuals(), strict=True)]
    seeds = min(sample.seeds, baseline.seeds)
    return _with_margin(sample.ratio - baseline.ratio, residuals, seeds, _ERROR_RATE / comparisons)


def _with_margin(value: float, residuals: Sequence[float], seeds: int, error_rate: float) -> Estimate:
    if seeds < MIN_SEEDS:
        return Estimate(value, None)
    margin = _student_t(1 - error_rate / 2, seeds - 1) * hypot(*residuals) * sqrt(seeds / (seeds - 1))
    return Estimate(value, (value - margin, value + margin))


def _student_t(probability: float, freedom: int) -> float:
    """Returns a quantile of Student's t by the Cornish-Fisher series, which is within 1% from 9 degrees."""
    z = NormalDist().inv_cdf(probability)
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
