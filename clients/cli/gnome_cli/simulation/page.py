"""Renders a study as one HTML file, which needs no script and no network."""

from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from math import ceil
from typing import NamedTuple

import jinja2

from gnome_cli.simulation import tally, wording
from gnome_cli.simulation.study import Row, Study

_MAX_BINS = 24


class Axis(NamedTuple):
    low: float
    high: float

    def at(self, value: float) -> float:
        """Returns the value's place, from 0 at the left to 100 at the right."""
        return round(100 * (min(max(value, self.low), self.high) - self.low) / (self.high - self.low), 2)


class Histogram(NamedTuple):
    """The variants share their bins and their scale, so that they can be compared by eye."""

    bins: list[range]
    counts: dict[str, list[int]]
    tallest: int


def page(study: Study) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    template = environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    return template.render(
        study=study,
        wording=wording,
        axis_of=_axis,
        variants=list(study.tallies),
        length_topic=tally.LENGTH,
        histogram=_histogram(study),
    )


def _axis(rows: Sequence[Row], is_share: bool) -> Axis:
    if is_share:
        return Axis(0, 1)
    means = [row.estimate for row in rows if not row.measure.is_share]
    ends = [end for each in means for end in each.interval or [each.value]]
    return Axis(min(0, *ends), max(1, *ends))


def _histogram(study: Study) -> Histogram:
    shortest, longest = min(study.whole.lengths), max(study.whole.lengths)
    width = ceil((longest - shortest + 1) / _MAX_BINS)
    bins = [range(start, start + width) for start in range(shortest, longest + 1, width)]
    counts = {}
    for label, counted in study.tallies.items():
        binned = Counter((length - shortest) // width for length in counted.lengths.elements())
        counts[label] = [binned[index] for index in range(len(bins))]
    return Histogram(bins, counts, max(map(max, counts.values())))
