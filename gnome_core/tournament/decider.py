"""What a tournament does next, and which results and rulings it admits. Nothing here changes the ledger."""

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
from gnome_core.tournament.plan import Format, Kind, Table
from gnome_core.tournament.scoring.totals import survivors, tallies
from gnome_core.tournament.state import Fixture, Ledger

Draw = tuple[list[Table], Table]
"""Tables and byes."""

_FINEST_POINT = 10_000


class TournamentCode(RefusalCode):
    TOURNAMENT_OVER = auto()
    NO_RESULT = auto()
    ALREADY_OUT = auto()


def next_step(ledger: Ledger) -> events.Step | None:
    """None while the tournament can only wait."""
    if ledger.paused or ledger.finished or len(ledger.playing) >= ledger.plan.concurrency:
        return None
    if ledger.waiting:
        return _start(ledger, ledger.fixtures[next(iter(ledger.waiting))])
    if ledger.playing and not fixed.is_fixed(ledger.plan):
        return None
    return _next_round(ledger) or (None if ledger.playing else events.Finished())


def check(ledger: Ledger, event: events.MatchEnded | events.Ruling) -> None:
    """Raises Refusal unless the event may come next."""
    if isinstance(event, events.MatchEnded):
        _check_ending(ledger, event)
        return
    if not event.reason.strip() or len(event.reason) > MAX_REASON_LENGTH:
        raise malformed(f"A ruling needs a reason, of up to {MAX_REASON_LENGTH} characters.")
    if ledger.finished and not isinstance(event, events.Amended | events.Disqualified):
        raise Refusal(TournamentCode.TOURNAMENT_OVER, "", "The tournament is over.")
    match event:
        case events.Paused() if ledger.paused:
            raise Refusal(Code.PAUSED, "", "The tournament is already paused.")
        case events.Resumed() if not ledger.paused:
            raise Refusal(Code.NOT_PAUSED, "", "The tournament is not paused.")
        case events.Withdrawn() | events.Disqualified():
            _check_leaving(ledger, event)
        case events.Amended():
            _check_amendment(ledger, event)


def numbered(ledger: Ledger, number: int) -> Fixture:
    if number not in ledger.fixtures:
        raise malformed(f"There is no match {number:,}: {len(ledger.fixtures):,} have been paired.")
    return ledger.fixtures[number]


def _start(ledger: Ledger, fixture: Fixture) -> events.Step:
    table = _still_in(ledger, fixture.entrants)
    playable = len(table) in ledger.plan.sizes and (len(set(table)) > 1 or table == fixture.entrants)
    return events.MatchStarted(fixture.number, table) if playable else events.Walkover(fixture.number)


def _still_in(ledger: Ledger, table: Table) -> Table:
    return tuple(entrant for entrant in table if entrant not in ledger.withdrawn)


def _next_round(ledger: Ledger) -> events.RoundPaired | None:
    plan, round = ledger.plan, len(ledger.rounds) + 1
    field = _still_in(ledger, tuple(range(len(plan.entrants))))
    if round > plan.rounds or (ledger.trial and ledger.trial.decided):
        return None
    if fixed.is_fixed(plan):
        if len(field) < (1 if plan.format is Format.LEAGUE else 2):
            return None
        tables, byes = _scheduled(ledger, field, round)
        over = plan.format is Format.GAUNTLET and not tables
        return None if over else events.RoundPaired(round, tuple(tables), byes)
    if len(field) < plan.sizes[-1]:
        return None
    tables, byes = _swiss(ledger, field, round) if plan.format is Format.SWISS else _knockout(ledger)
    earlier = (each.entrants for each in ledger.fixtures.values() if each.result and each.result.played)
    return events.RoundPaired(round, seated(tables, earlier), byes) if tables else None


def _scheduled(ledger: Ledger, field: Table, round: int) -> Draw:
    """A round robin keeps a leaver's tables, as walkovers, so that everyone's total stays comparable."""
    tables = fixed.tables(ledger.plan, round)
    if ledger.plan.format is Format.ROUND_ROBIN:
        seats = {entrant for table in tables for entrant in table}
        return [table for table in tables if _still_in(ledger, table)], tuple(sorted(set(field) - seats))
    if ledger.plan.format is Format.GAUNTLET:
        tables = fixed.gauntlet(field, ledger.plan.sizes[0], round) if 0 in field else []
        # In a field that has shrunk, a remote bot must still never hold two hands.
        remote = [each for each in field if ledger.plan.entrants[each].kind is Kind.REMOTE]
        return [table for table in tables if all(table.count(each) < 2 for each in remote)], ()
    return [table for table in tables if _still_in(ledger, table)], ()


def _swiss(ledger: Ledger, field: Table, round: int) -> Draw:
    found, leans = tallies(ledger), Counter[int]()
    for fixture in ledger.fixtures.values():
        if fixture.result and fixture.result.played:
            leans[fixture.entrants[0]] += 1
            leans[fixture.entrants[1]] -= 1
    unit = min(lcm(*(tally.points.denominator for tally in found)), _FINEST_POINT)
    records = {
        each: swiss.Record(int(found[each].points * unit), found[each].byes, leans[each], found[each].met)
        for each in field
    }
    return swiss.pair(records, ledger.plan.sizes, SeededDice(ledger.secret("lots"), str(round)))


def _knockout(ledger: Ledger) -> Draw:
    had = Counter(entrant for round in ledger.rounds for entrant in round.byes)
    byes = [had[entrant] for entrant in range(len(ledger.plan.entrants))]
    return knockout.draw(survivors(ledger), byes, ledger.plan.sizes)


def _check_ending(ledger: Ledger, ending: events.MatchEnded) -> None:
    seats = len(numbered(ledger, ending.match).entrants)
    if ending.match not in ledger.playing:
        raise Refusal(Code.NOT_ALLOWED, "", f"Match {ending.match:,} is not being played.")
    sizes = {len(ending.outcome.ranks), len(ending.outcome.scores)} if ending.outcome else {seats}
    if sizes != {seats} or not all(0 <= forfeit.seat < seats for forfeit in ending.forfeits):
        raise malformed(f"The result does not fit the {seats} seats of match {ending.match:,}.")


def _check_leaving(ledger: Ledger, ruling: events.Withdrawn | events.Disqualified) -> None:
    if not 0 <= ruling.entrant < len(ledger.plan.entrants):
        raise malformed(f"There is no entrant {ruling.entrant:,}.")
    if ruling.entrant in (ledger.withdrawn if isinstance(ruling, events.Withdrawn) else ledger.disqualified):
        name = ledger.plan.entrants[ruling.entrant].name
        raise Refusal(TournamentCode.ALREADY_OUT, "", f"{quoted(name)} is already out of the tournament.")


def _check_amendment(ledger: Ledger, amended: events.Amended) -> None:
    fixture = numbered(ledger, amended.match)
    seats = len(fixture.entrants)
    if not (fixture.result and fixture.result.played):
        raise Refusal(TournamentCode.NO_RESULT, "", f"Match {amended.match:,} has no result to amend.")
    if {len(amended.ranks), len(amended.scores)} != {seats} or not all(0 < n <= seats for n in amended.ranks):
        raise malformed(f"Match {amended.match:,} needs {seats} ranks from 1 to {seats}, and as many scores.")
    if ledger.plan.format is Format.KNOCKOUT and fixture.round < len(ledger.rounds):
        message = f"The next round was drawn from match {amended.match:,}. Disqualify an entrant instead."
        raise Refusal(Code.NOT_ALLOWED, "", message)
