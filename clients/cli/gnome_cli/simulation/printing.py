"""Prints a study as tables or as JSON."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import fill
from typing import Any

from gnome_cli.output import print_json, print_table
from gnome_cli.simulation import tally, wording
from gnome_cli.simulation.estimates import Estimate, Sample
from gnome_cli.simulation.plan import Lineup
from gnome_cli.simulation.study import Study, estimate
from gnome_cli.simulation.tally import Measure, Tally

Json = dict[str, Any]


def print_tables(study: Study) -> None:
    print(f"{study.game.title}: {wording.headline(study)}", *wording.notes(study), sep="\n")
    for section in study.sections():
        kind = "share" if section.rows[0].measure.is_share else "mean"
        lines = []
        for measure, rows in groupby(section.rows, lambda row: row.measure):
            if study.varied:
                lines.append((f"  {measure.name}", "", "", ""))
            for row in rows:
                label = f"    {row.variant}" if study.varied else f"  {measure.name}"
                value = wording.number(row.estimate.value, measure.is_share)
                lines.append((label, value, wording.interval(row), wording.change(row)))
        print()
        print_table((section.topic, kind, "interval", "change" if study.varied else ""), lines)
        for gap in section.gaps:
            print(fill(wording.verdict(gap), 80, initial_indent="  ", subsequent_indent="    "))


def print_as_json(study: Study) -> None:
    """The top level describes all the matches that were played, of every variant."""
    plan, sections = study.plan, study.sections()
    lineups = [lineup for variant in plan.variants for lineup in variant.lineups]
    gaps = [
        {"topic": gap.topic, "variant": gap.variant, "best": gap.best, "worst": gap.worst}
        | _difference(gap.lead)
        for section in sections
        for gap in section.gaps
    ]
    variants = [
        {"variant": variant.label}
        | _totals(study.tallies[variant.label], variant.lineups)
        | {
            "changes": [
                {"topic": row.measure.topic, "name": row.measure.name} | _difference(row.change)
                for section in sections
                for row in section.rows
                if row.change and row.variant == variant.label
            ]
        }
        for variant in plan.variants
        if study.varied
    ]
    run = {"game": plan.game, "seed": plan.seed, "seeds": plan.seeds}
    print_json(run | _totals(study.whole, lineups) | {"gaps": gaps, "variants": variants})


def _totals(counted: Tally, lineups: Sequence[Lineup]) -> Json:
    measures = counted.measures()
    return {
        "matches": counted.matches,
        "entries": counted.entries,
        "seats": [_seat(counted, seat, lineups) for seat in range(len(lineups[0].bots))],
        "draws": 0 if counted.cooperative else round(sum(_sample(counted, tally.NO_WINNER).counts)),
        "endings": dict(sorted(counted.endings.items())),
        "bots": [
            {"bot": each.name} | _win_share(counted, each) for each in measures if each.topic == tally.BY_BOT
        ],
        "armies": [
            {"army": each.name} | _win_share(counted, each)
            for each in measures
            if each.topic == tally.BY_ARMY
        ],
        "statistics": [
            each._asdict() | estimate(each, sample)._asdict()
            for each in measures
            if each in counted.from_game and (sample := counted.sample(each))
        ],
    }


def _seat(counted: Tally, seat: int, lineups: Sequence[Lineup]) -> Json:
    return {
        "bot": ",".join(dict.fromkeys(lineup.bots[seat] for lineup in lineups)),
        "win_rate": counted.wins[seat] / counted.matches,
        "mean_score": _sample(counted, tally.seat_score(seat)).ratio,
    } | _win_share(counted, tally.TEAM if counted.cooperative else tally.seat_share(seat))


def _win_share(counted: Tally, measure: Measure) -> Json:
    share = estimate(measure, _sample(counted, measure))
    return {"win_share": share.value, "win_share_interval": share.interval}


def _sample(counted: Tally, measure: Measure) -> Sample:
    sample = counted.sample(measure)
    assert sample, "every match counts towards it"
    return sample


def _difference(difference: Estimate) -> Json:
    return {
        "difference": difference.value,
        "interval": difference.interval,
        "noise": difference.could_be_zero,
    }
