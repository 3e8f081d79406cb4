"""Renders a results folder's index.html, which is one file that needs no script and no network."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from itertools import groupby, islice

import jinja2

from gnome_cli.tournament import formatting, usage
from gnome_cli.tournament.history_plot import axis_ticks, history_plot
from gnome_core import find_game
from gnome_core.tournament.draw import reason_for_doubt
from gnome_core.tournament.formats import format_of
from gnome_core.tournament.log import Header
from gnome_core.tournament.scoring.bulletin import Bulletin
from gnome_core.tournament.scoring.explanation import explanation
from gnome_core.tournament.scoring.standings import Standing
from gnome_core.tournament.scoring.summary import MatchLine
from gnome_core.tournament.scoring.totals import Scoring, entrant_totals, shares
from gnome_core.tournament.state import TournamentState
from gnome_core.values import Value

MAX_CHARTED = 64
"""A cross-table grows with the square of the field, so it and the plot show only the leaders."""


class Cell(Value):
    text: str = ""
    title: str = ""
    tone: int | None = None
    """The tone runs from 0 for the worst result to 4 for the best."""


def page(
    summary: Bulletin,
    header: Header,
    state: TournamentState,
    link: Callable[[MatchLine], str],
    programs: Sequence[usage.EntrantUsage] = (),
) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    template = environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    leaders = summary.standings[:MAX_CHARTED]
    numbers = {each.name: entrant for entrant, each in enumerate(state.plan.entrants)}
    order = [numbers[each.name] for each in leaders]
    format = format_of(state.plan)
    ticks = axis_ticks(
        min(each.rating - 2 * each.rating_sigma for each in leaders),
        max(each.rating + 2 * each.rating_sigma for each in leaders),
    )
    by_round = sorted(summary.matches, key=lambda match: match.round)
    return template.render(
        summary=summary,
        title=find_game(summary.game, state.plan.rules).title,
        doubt=reason_for_doubt(header),
        formatting=formatting,
        leaders=leaders,
        cooperative=format.cooperative,
        explanation=explanation(state, summary.standings),
        history=history_plot(summary),
        versions={each.name: each.version for each in summary.versions},
        byes=[state.plan.names(each.byes) for each in state.rounds],
        cross=_by_seed(state, format.scoring, order)
        if format.cooperative
        else _by_opponent(state, format.scoring, order, leaders),
        ticks=ticks,
        x_of=lambda rating: f"{100 * (rating - ticks[0]) / (ticks[-1] - ticks[0]):.2f}%",
        rounds=[(round, list(matches)) for round, matches in groupby(by_round, lambda match: match.round)],
        match_link=link,
        program_headings=usage.HEADINGS,
        program_rows=list(map(usage.cells, programs)),
    )


def _by_opponent(
    state: TournamentState, scoring: Scoring, order: list[int], leaders: Sequence[Standing]
) -> list[list[Cell]]:
    found = entrant_totals(state, scoring)

    def cell(row: int, column: int) -> Cell:
        totals, other = found[order[row]], order[column]
        if not (met := totals.met[other]):
            return Cell()
        above = formatting.number(float(totals.beat[other]))
        title = f"{leaders[row].name} finished above {leaders[column].name} in {above} of {met}"
        return Cell(f"{above}/{met}", title, round(4 * totals.beat[other] / met))

    return [[cell(row, column) for column in range(len(order))] for row in range(len(order))]


def _by_seed(state: TournamentState, scoring: Scoring, order: list[int]) -> list[list[Cell]]:
    rows: dict[int, list[Cell]] = {entrant: [] for entrant in order}
    for number, round_ in enumerate(islice(state.rounds, MAX_CHARTED), 1):
        scores = {
            s.entrant: s.points
            for each in round_.matches
            for s in shares(state, state.fixture(each), scoring)
        }
        worst, best = min(scores.values(), default=0), max(scores.values(), default=0)
        for entrant, row in rows.items():
            if (score := scores.get(entrant)) is None:
                row.append(Cell())
            else:
                tone = round(4 * (score - worst) / (best - worst)) if best > worst else 2
                row.append(Cell(formatting.number(float(score)), f"Seed {number}", tone))
    return list(rows.values())
