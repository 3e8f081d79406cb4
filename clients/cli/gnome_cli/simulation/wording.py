"""The numbers and sentences that the terminal and the HTML report share."""

from gnome_cli.simulation.estimates import MIN_SEEDS, Estimate
from gnome_cli.simulation.study import Gap, Row, Study
from gnome_core.text.phrases import counted, listed, printable


def headline(study: Study) -> str:
    matches, entries = study.whole.matches, study.whole.entries
    played = f"{counted(matches, 'match', 'matches')}, {counted(entries, 'entry', 'entries')}"
    return f"{played}, seed {printable(study.plan.seed)}"


def notes(study: Study) -> list[str]:
    """Says who played, and warns of what the run cannot tell apart."""
    plan, lineup = study.plan, study.plan.variants[0].lineups[0]
    revisions = list(dict.fromkeys(variant.lineups[0].rules for variant in plan.variants))
    lines = [f"Bots: {', '.join(lineup.bots)}. Rules revision {listed(revisions)}. Intervals are 95%."]
    if study.whole.matches > plan.seeds:
        ways = study.whole.matches // plan.seeds
        lines.append(f"{counted(plan.seeds, 'seed')}, each played in {ways} ways.")
    if not (plan.rotate or study.whole.cooperative):
        for what, names in (("bot", lineup.bots), ("army", lineup.armies)):
            if len(set(names)) > 1:
                lines.append(f"Each {what} kept its seat, so a lead may be due to either. Add --rotate.")
    if study.varied:
        lines.append(f"A change is the difference from {plan.variants[0].label}, on the same seeds.")
    return lines


def number(value: float, is_share: bool) -> str:
    return f"{value:.1%}" if is_share else f"{value:,.2f}"


def interval(row: Row) -> str:
    return " to ".join(number(end, row.measure.is_share) for end in row.estimate.interval or ())


def change(row: Row) -> str:
    """A change of a share is in percentage points."""
    if row.change is None:
        return ""
    scale, digits = (100, 1) if row.measure.is_share else (1, 2)
    value = f"{scale * row.change.value:+z,.{digits}f}"
    if row.change.interval is None:
        return f"{value}, too few seeds"
    margin = f"{scale * _margin(row.change):,.{digits}f}"
    return f"{value} ± {margin}, {'noise' if row.change.could_be_zero else 'real'}"


def verdict(gap: Gap) -> str:
    lead = f"{gap.best} leads {gap.worst} by {100 * gap.lead.value:.1f}"
    if gap.lead.interval is None:
        sentence = f"This may be noise: it takes {MIN_SEEDS} seeds or more to tell."
    elif gap.lead.could_be_zero:
        sentence = f"This could be noise: {lead} ± {100 * _margin(gap.lead):.1f} points."
    else:
        sentence = f"This is more than noise: {lead} ± {100 * _margin(gap.lead):.1f} points."
    return f"{gap.variant}: {sentence}" if gap.variant else sentence


def _margin(estimate: Estimate) -> float:
    assert estimate.interval
    return estimate.interval[1] - estimate.value
