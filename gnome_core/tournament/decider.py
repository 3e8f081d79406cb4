"""What a tournament does next, and which results and rulings it admits. Nothing here changes the state."""

from collections import Counter
from enum import auto
from math import lcm

from gnome_core.chance import SeededDice
from gnome_core.log.lifecycle import MAX_REASON_LENGTH
from gnome_core.refusal import Code, Refusal, RefusalCode, malformed
from gnome_core.text.phrases import quoted
from gnome_core.tournament import events
from gnome_core.tournament.pairing import fixed, knockout, swiss
from gnome_core.tournament.pairing.seating import seated
from gnome_core.tournament.plan import Format, Kind, Lineup
from gnome_core.tournament.scoring.totals import entrant_totals, survivors
from gnome_core.tournament.state import Fixture, TournamentState

Pairing = tuple[list[Lineup], Lineup]
"""Tables and byes."""

_FINEST_POINT = 10_000


class TournamentCode(RefusalCode):
    TOURNAMENT_OVER = auto()
    NO_RESULT = auto()
    ALREADY_OUT = auto()


def next_event(state: TournamentState) -> events.AutomaticEvent | None:
    """None while the tournament can only wait."""
    if state.paused or state.finished or len(state.playing) >= state.plan.concurrency:
        return None
    if state.waiting:
        return _start(state, state.fixture(state.next_match))
    if state.playing and not fixed.is_fixed(state.plan):
        return None
    return _next_round(state) or (None if state.playing else events.Finished())


def check(state: TournamentState, event: events.MatchEnded | events.Ruling) -> None:
    """Raises Refusal unless the event may come next."""
    if isinstance(event, events.MatchEnded):
        _check_ending(state, event)
        return
    if not event.reason.strip() or len(event.reason) > MAX_REASON_LENGTH:
        raise malformed(f"A ruling needs a reason, of up to {MAX_REASON_LENGTH} characters.")
    if state.finished and not isinstance(event, events.Amended | events.Disqualified):
        raise Refusal(TournamentCode.TOURNAMENT_OVER, "", "The tournament is over.")
    match event:
        case events.Paused() if state.paused:
            raise Refusal(Code.PAUSED, "", "The tournament is already paused.")
        case events.Resumed() if not state.paused:
            raise Refusal(Code.NOT_PAUSED, "", "The tournament is not paused.")
        case events.Withdrawn() | events.Disqualified():
            _check_leaving(state, event)
        case events.Amended():
            _check_amendment(state, event)


def find_fixture(state: TournamentState, number: int) -> Fixture:
    if not 0 < number <= len(state.fixtures):
        raise malformed(f"There is no match {number:,}: {len(state.fixtures):,} have been paired.")
    return state.fixture(number)


def _start(state: TournamentState, fixture: Fixture) -> events.AutomaticEvent:
    table = _still_in(state, fixture.entrants)
    playable = len(table) in state.plan.sizes and (len(set(table)) > 1 or table == fixture.entrants)
    return events.MatchStarted(fixture.number, table) if playable else events.Walkover(fixture.number)


def _still_in(state: TournamentState, table: Lineup) -> Lineup:
    return tuple(entrant for entrant in table if entrant not in state.withdrawn)


def _next_round(state: TournamentState) -> events.RoundPaired | None:
    plan, round = state.plan, len(state.rounds) + 1
    field = _still_in(state, tuple(range(len(plan.entrants))))
    if round > plan.rounds or (state.sprt and state.sprt.decided):
        return None
    if fixed.is_fixed(plan):
        if len(field) < (1 if plan.format is Format.LEAGUE else 2):
            return None
        tables, byes = _scheduled(state, field, round)
        over = plan.format is Format.GAUNTLET and not tables
        return None if over else events.RoundPaired(round, tuple(tables), byes)
    if len(field) < plan.sizes[-1]:
        return None
    tables, byes = _swiss(state, field, round) if plan.format is Format.SWISS else _knockout(state)
    earlier = (each.entrants for each in state.fixtures if each.result and each.result.played)
    return events.RoundPaired(round, seated(tables, earlier), byes) if tables else None


def _scheduled(state: TournamentState, field: Lineup, round: int) -> Pairing:
    """A round robin keeps a leaver's tables, as walkovers, so that everyone's total stays comparable."""
    tables = fixed.tables(state.plan, round)
    if state.plan.format is Format.ROUND_ROBIN:
        seats = {entrant for table in tables for entrant in table}
        return [table for table in tables if _still_in(state, table)], tuple(sorted(set(field) - seats))
    if state.plan.format is Format.GAUNTLET:
        tables = fixed.gauntlet(field, state.plan.sizes[0], round) if 0 in field else []
        # In a field that has shrunk, a remote bot must still never hold two hands.
        remote = [each for each in field if state.plan.entrants[each].kind is Kind.REMOTE]
        return [table for table in tables if all(table.count(each) < 2 for each in remote)], ()
    return [table for table in tables if _still_in(state, table)], ()


def _swiss(state: TournamentState, field: Lineup, round: int) -> Pairing:
    found, leans = entrant_totals(state), Counter[int]()
    for fixture in state.fixtures:
        if fixture.result and fixture.result.played:
            leans[fixture.entrants[0]] += 1
            leans[fixture.entrants[1]] -= 1
    unit = min(lcm(*(totals.points.denominator for totals in found)), _FINEST_POINT)
    records = {
        each: swiss.History(int(found[each].points * unit), found[each].byes, leans[each], found[each].met)
        for each in field
    }
    return swiss.pair(records, state.plan.sizes, SeededDice(state.secret("lots"), str(round)))


def _knockout(state: TournamentState) -> Pairing:
    had = Counter(entrant for round in state.rounds for entrant in round.byes)
    byes = [had[entrant] for entrant in range(len(state.plan.entrants))]
    return knockout.draw(survivors(state), byes, state.plan.sizes)


def _check_ending(state: TournamentState, ending: events.MatchEnded) -> None:
    seats = len(find_fixture(state, ending.match).entrants)
    if ending.match not in state.playing:
        raise Refusal(Code.NOT_ALLOWED, "", f"Match {ending.match:,} is not being played.")
    sizes = {len(ending.outcome.ranks), len(ending.outcome.scores)} if ending.outcome else {seats}
    if sizes != {seats} or not all(0 <= forfeit.seat < seats for forfeit in ending.forfeits):
        raise malformed(f"The result does not fit the {seats} seats of match {ending.match:,}.")


def _check_leaving(state: TournamentState, ruling: events.Withdrawn | events.Disqualified) -> None:
    if not 0 <= ruling.entrant < len(state.plan.entrants):
        raise malformed(f"There is no entrant {ruling.entrant:,}.")
    if ruling.entrant in (state.withdrawn if isinstance(ruling, events.Withdrawn) else state.disqualified):
        name = state.plan.entrants[ruling.entrant].name
        raise Refusal(TournamentCode.ALREADY_OUT, "", f"{quoted(name)} is already out of the tournament.")


def _check_amendment(state: TournamentState, amended: events.Amended) -> None:
    fixture = find_fixture(state, amended.match)
    seats = len(fixture.entrants)
    if not (fixture.result and fixture.result.played):
        raise Refusal(TournamentCode.NO_RESULT, "", f"Match {amended.match:,} has no result to amend.")
    if {len(amended.ranks), len(amended.scores)} != {seats} or not all(0 < n <= seats for n in amended.ranks):
        raise malformed(f"Match {amended.match:,} needs {seats} ranks from 1 to {seats}, and as many scores.")
    if state.plan.format is Format.KNOCKOUT and fixture.round < len(state.rounds):
        message = f"The next round was drawn from match {amended.match:,}. Disqualify an entrant instead."
        raise Refusal(Code.NOT_ALLOWED, "", message)
