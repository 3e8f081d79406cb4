"""Arranges a run's counts into sections of estimates, and says which differences are more than noise."""

from collections.abc import Iterable, Sequence
from math import comb
from typing import NamedTuple

from gnome_cli.simulation import estimates, tally
from gnome_cli.simulation.estimates import Estimate, Sample
from gnome_cli.simulation.matches import SeedResults
from gnome_cli.simulation.plan import Plan
from gnome_cli.simulation.tally import Measure, Tally
from gnome_core import find_game
from gnome_core.game import is_cooperative

_CONTESTS = (tally.BY_SEAT, tally.BY_BOT, tally.BY_SIDE, tally.BY_ARMY)
_FIRST_TOPICS = (*_CONTESTS, tally.BY_TEAM, tally.SCORES, tally.ENDINGS, tally.LENGTH)


class Row(NamedTuple):
    measure: Measure
    variant: str
    estimate: Estimate
    change: Estimate | None
    """The difference from the first variant, on the same seeds."""


class Gap(NamedTuple):
    """How far the seat, bot, side or army that won most is ahead of the one that won least."""

    topic: str
    variant: str
    best: str
    worst: str
    lead: Estimate


class Section(NamedTuple):
    topic: str
    rows: list[Row]
    gaps: list[Gap]


class Study:
    """The results of a plan: a tally for each variant, and one of all the matches."""

    def __init__(self, plan: Plan, results: Iterable[SeedResults]) -> None:
        self.plan = plan
        self.game = find_game(plan.game, plan.variants[0].lineups[0].rules)
        self.tallies = {variant.label: Tally(is_cooperative(self.game)) for variant in plan.variants}
        self.varied = len(plan.variants) > 1
        self.whole = Tally(is_cooperative(self.game)) if self.varied else self.tallies[""]
        for of_seed in results:
            everything = []
            for variant, played in zip(plan.variants, of_seed, strict=True):
                pairs = list(zip(variant.lineups, played, strict=True))
                self.tallies[variant.label].add_seed(pairs)
                everything += pairs
            if self.varied:
                self.whole.add_seed(everything)

    def sections(self) -> list[Section]:
        topics = dict.fromkeys([*_FIRST_TOPICS, *(measure.topic for measure in self.whole.measures())])
        sections = [self._section(topic) for topic in topics if self._adds_something(topic)]
        return [section for section in sections if section.rows]

    def _adds_something(self, topic: str) -> bool:
        lineup = self.plan.variants[0].lineups[0]
        if topic == tally.BY_BOT:
            return self.plan.rotate and len(set(lineup.bots)) > 1
        if topic == tally.BY_SIDE:
            return len(lineup.armies) < len(lineup.bots)
        return True

    def _section(self, topic: str) -> Section:
        measures = [measure for measure in self.whole.measures() if measure.topic == topic]
        if topic == tally.ENDINGS:
            measures.sort()
        if topic == tally.SCORES and self.whole.cooperative:
            scores = [self.whole.sample(measure) for measure in measures]
            measures = measures[:1] if scores.count(scores[0]) == len(scores) else measures
        rows = [row for measure in measures for row in self._rows(measure)]
        rivals = [measure for measure in measures if topic in _CONTESTS and measure != tally.NO_WINNER]
        gaps = [_gap(label, counted, rivals) for label, counted in self.tallies.items()]
        return Section(topic, rows, [gap for gap in gaps if gap])

    def _rows(self, measure: Measure) -> list[Row]:
        samples = {label: counted.sample(measure) for label, counted in self.tallies.items()}
        if measure == tally.NO_WINNER and not any(any(each.counts) for each in samples.values() if each):
            return []
        baseline = next(iter(samples.values()))
        rows: list[Row] = []
        for label, sample in samples.items():
            if sample:
                change = estimates.difference(sample, baseline) if baseline and rows else None
                rows.append(Row(measure, label, estimate(measure, sample), change))
        return rows


def estimate(measure: Measure, sample: Sample) -> Estimate:
    return estimates.share(sample) if measure.is_share else estimates.mean(sample)


def _gap(variant: str, counted: Tally, rivals: Sequence[Measure]) -> Gap | None:
    samples = {rival.name: sample for rival in rivals if (sample := counted.sample(rival))}
    if len(samples) < 2:
        return None
    best, *_, worst = sorted(samples, key=lambda name: -samples[name].ratio)
    lead = estimates.difference(samples[best], samples[worst], comparisons=comb(len(samples), 2))
    return Gap(rivals[0].topic, variant, best, worst, lead)
