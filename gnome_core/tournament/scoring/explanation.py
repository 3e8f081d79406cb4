"""Explains a ranking to a reader, for the results page and the live one. No verifier checks these words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from gnome_core.text.phrases import listed
from gnome_core.tournament.formats import Knockout, format_of
from gnome_core.tournament.plan import Plan, Tiebreak
from gnome_core.tournament.scoring import points
from gnome_core.tournament.scoring.standings import Standing, has_dummies
from gnome_core.tournament.scoring.totals import TableRecord, table_records
from gnome_core.tournament.state import TournamentState
from gnome_core.values import Value

_TIEBREAKS = {
    Tiebreak.BUCHHOLZ: "Buchholz adds up the opponents' points, taking their mean in each match.",
    Tiebreak.SONNEBORN_BERGER: (
        "Sonneborn-Berger adds up the points of the opponents beaten, and half of those tied with."
    ),
    Tiebreak.HEAD_TO_HEAD: (
        "Head-To-Head is how often an entrant finished above those with equal points, less how often below."
    ),
    Tiebreak.WINS: "Wins counts the matches won.",
    Tiebreak.SCORE: "Score is the total of the game's own score.",
}


class BracketPlace(Value):
    name: str
    seed: int
    points: float
    score: float
    result: str
    """This is "through" or "winner", with what broke a tie, or "out". It is empty until the round ends."""


class BracketTable(Value):
    places: tuple[BracketPlace, ...]


class BracketRound(Value):
    round: int
    tables: tuple[BracketTable, ...]
    byes: tuple[str, ...]


class Explanation(Value):
    notes: tuple[str, ...]
    points_per_match: tuple[float, ...]
    """There is one for each standing if the format ranks by it, and otherwise none."""
    bracket: tuple[BracketRound, ...]


def explanation(state: TournamentState, standings: Sequence[Standing]) -> Explanation:
    format, means = format_of(state.plan), {}
    if format.ranks_per_match:
        merits = format.merits(state, format.totals(state))
        means = {each.name: float(mean) for each, (mean,) in zip(state.plan.entrants, merits, strict=True)}
    return Explanation(
        notes=tuple(_notes(state)),
        points_per_match=tuple(round(means[each.name], 4) for each in standings if means),
        bracket=tuple(_bracket(state, format)) if isinstance(format, Knockout) else (),
    )


def _notes(state: TournamentState) -> Iterator[str]:
    plan, format = state.plan, format_of(state.plan)
    yield f"Entrants are ranked by {format.ranked_by}."
    if format.scoring.by_score:
        yield "A match earns the game's own score as points, or none after a forfeit."
    elif format.rated:
        yield "A rating rises after a good place and falls after a bad one. A surprise moves it most."
        yield "The uncertainty shrinks with play. A newcomer, or a new version, starts at 0 points."
    else:
        yield from _points_by_place(plan)
    if not format.rated and any(each.byes for each in state.rounds):  # A ladder has many rounds, and no byes.
        yield f"A bye earns {'the points of first place' if format.scoring.bye_wins else 'nothing'}."
    if plan.tiebreaks:
        ties = "Ties between tables" if isinstance(format, Knockout) else "Ties"
        yield f"{ties} are broken by {listed((each.title() for each in plan.tiebreaks), 'and then')}."
    yield from (_TIEBREAKS[each] for each in plan.tiebreaks)
    if dummied := [each for each in plan.tiebreaks if has_dummies(plan, each)]:
        dummy = "a bye or a walkover is a win over a dummy with the entrant's own points"
        yield f"For {listed(each.title() for each in dummied)}, {dummy}."
    if state.disqualified:
        yield "A disqualified entrant comes last in the standings, and in every match that it played."


def _points_by_place(plan: Plan) -> Iterator[str]:
    for size in plan.sizes:
        worth = listed(map(_number, points.scale(plan.points_by_rank, size)))
        yield f"At a table of {size}, the places earn {worth}."
    yield "Tied seats share the points of their places, and a forfeit comes last."


def _number(value: Fraction) -> str:
    return f"{round(float(value), 2):g}"


def _bracket(state: TournamentState, format: Knockout) -> Iterator[BracketRound]:
    for number, round_ in enumerate(state.rounds, 1):
        advanced = _advanced(state, format, number)
        word = "winner" if len(round_.tables) == 1 and not round_.byes else "through"
        tables = tuple(
            BracketTable(tuple(_place(state, each, table, advanced, word) for each in table))
            for table in table_records(state, round_, format.scoring)
        )
        yield BracketRound(number, tables, state.plan.names(round_.byes))


def _advanced(state: TournamentState, format: Knockout, number: int) -> set[int] | None:
    """A later ruling does not change who was drawn into the next round, so that round is what counts."""
    if number < len(state.rounds):
        following = state.rounds[number]
        return set(following.byes).union(*following.tables)
    return None if state.playing or state.waiting else set(format.survivors(state))


def _place(
    state: TournamentState, own: TableRecord, table: list[TableRecord], advanced: set[int] | None, word: str
) -> BracketPlace:
    if advanced is None:
        result = ""
    elif own.entrant in advanced:
        best_out = next((each for each in table if each.entrant not in advanced), None)
        result = word + (_margin(own, best_out) if best_out else "")
    else:
        result = "out"
    name = state.plan.entrants[own.entrant].name
    return BracketPlace(
        name, own.entrant + 1, round(float(own.points), 4), round(float(own.score), 4), result
    )


def _margin(own: TableRecord, rival: TableRecord) -> str:
    if rival.sort_key < own.sort_key:  # The rival has withdrawn, or this entrant has been disqualified.
        return " before a ruling" if own.disqualified else " on a withdrawal"
    if rival.disqualified or own.points > rival.points:
        return ""
    if own.forfeits != rival.forfeits:
        return " on fewer forfeits"
    return " on score" if own.score != rival.score else " on seeding"
