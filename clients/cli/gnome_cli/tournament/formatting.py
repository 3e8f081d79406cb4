"""Formats standings and estimates as text."""

from gnome_cli.output import print_table
from gnome_core.text.phrases import counted, printable
from gnome_core.tournament.formats import FORMATS
from gnome_core.tournament.scoring.bulletin import Bulletin, FullRuling
from gnome_core.tournament.scoring.sprt import SprtStatus
from gnome_core.tournament.scoring.standings import Standing
from gnome_core.tournament.scoring.summary import Summary

_MAX_LINES = 20


def number(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def win_rate(each: Standing) -> str:
    return f"{each.win_rate:.0%} ({each.win_rate_low:.0%}–{each.win_rate_high:.0%})" if each.played else "–"


def mean_score(each: Standing) -> str:
    if not each.played:
        return "–"
    return f"{each.mean_score:.1f}" + ("" if each.score_margin is None else f" ± {each.score_margin:.1f}")


def rating(each: Standing) -> str:
    return f"{each.rating:.1f} ± {each.rating_sigma:.1f}"


def remarks(each: Standing, version: int = 1) -> str:
    counts = [counted(n, noun) for n, noun in ((each.forfeits, "forfeit"), (each.byes, "bye")) if n]
    if version > 1:
        counts.append(f"version {version}")
    return ", ".join(counts if each.status == "active" else [each.status, *counts])


def status(summary: Summary) -> str:
    if summary.status == "sealed":
        return "sealed, and waiting for its beacon"
    if summary.status == "finished":
        matches = counted(summary.matches_played, "match", "matches")
        return f"finished after {counted(summary.round, 'round')} and {matches}"
    if not summary.rounds:
        played = counted(summary.matches_played, "match", "matches")
        return f"{summary.status}, round {summary.round:,}, {played} played"
    played = f"{summary.matches_played:,} of {summary.matches_planned:,} matches played"
    return f"{summary.status}, round {summary.round:,} of {summary.rounds:,}, {played}"


def verdict(sprt: SprtStatus) -> str:
    challenger, low, high = sprt.challenger, f"{sprt.elo0:+g}", f"{sprt.elo1:+g}"
    finding = {
        "accepted": f"{challenger} is stronger: {high} Elo fits better than {low}",
        "rejected": f"{challenger} is not stronger: {low} Elo fits better than {high}",
        "undecided": f"The test of {challenger} is undecided",
    }[sprt.verdict]
    bounds = f"bounds {sprt.lower:.2f} and {sprt.upper:.2f}"
    return f"{finding} (LLR {sprt.llr:.2f} after {counted(sprt.rounds, 'round')}; {bounds})."


def duration(ms: int) -> str:
    """Rounds up, and uses the two largest units."""
    seconds = -(-ms // 1000)
    for large, name, small, small_name in (
        (86_400, "d", 3600, "h"),
        (3600, "h", 60, "min"),
        (60, "min", 1, "s"),
    ):
        if seconds >= large:
            whole, rest = divmod(-(-seconds // small), large // small)
            return f"{whole:,} {name} {rest} {small_name}" if rest else f"{whole:,} {name}"
    return f"{seconds} s"


def print_summary(summary: Bulletin) -> None:
    print(f"{summary.name}: {summary.game}, {summary.format}, {status(summary)}.\n")
    headings = ["rank", "name", "points", "played", "wins (95%)", "score", "rating", ""]
    latest = {each.name: each.version for each in summary.versions}
    rows = [
        [
            each.rank,
            printable(each.name),
            number(each.points),
            each.played,
            win_rate(each),
            mean_score(each),
            rating(each),
            remarks(each, latest.get(each.name, 1)),
        ]
        for each in summary.standings
    ]
    print_table(headings, rows, left=2)
    print("", *map(printable, _footnotes(summary)), sep="\n")


def _footnotes(summary: Bulletin) -> list[str]:
    forfeits = [
        f"Match {match.number}: {match.names[each.seat]} forfeited: {each.reason}."
        for match in summary.matches
        for each in match.forfeits
    ]
    playing = [
        f"Match {match.number} ({match.match_id}) is being played: {', '.join(match.names)}."
        for match in summary.matches
        if match.status == "playing"
    ]
    lines = [*truncated(forfeits), *truncated(playing)]
    entries = [each for each in summary.all_rulings if each.kind in ("entered", "updated")]
    lines += truncated(list(map(_ruling, entries)))
    lines += [_ruling(each) for each in summary.all_rulings if each.kind not in ("entered", "updated")]
    if (ranked_by := FORMATS[summary.format].ranked_by) != "points":
        lines.append(f"A {summary.format} is ranked by {ranked_by}.")
    if summary.sprt:
        lines.append(verdict(summary.sprt))
    if summary.commitment:
        lines.append(f"Commitment: {summary.commitment}")
    if summary.beacon:
        lines.append(f"Beacon: {summary.beacon}")
    return [*lines, f"These results stand at entry {summary.seq:,} of the tournament's log."]


def _ruling(ruling: FullRuling) -> str:
    change = f" ({ruling.change})" if ruling.change else ""
    return f"Ruling: {f'{ruling.subject} {ruling.kind}'.strip()}: {ruling.reason}{change}"


def truncated(lines: list[str]) -> list[str]:
    return [*lines[:_MAX_LINES], f"… and {len(lines) - _MAX_LINES:,} more."] if lines[_MAX_LINES:] else lines
