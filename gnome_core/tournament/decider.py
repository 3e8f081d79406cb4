"""Decides what a tournament does next, and checks the results and rulings that come from outside it."""

from enum import auto

from gnome_core.log.lifecycle import MAX_REASON_LENGTH
from gnome_core.refusal import Code, Refusal, RefusalCode, malformed
from gnome_core.text.phrases import quoted
from gnome_core.tournament import entries, events
from gnome_core.tournament.draw import read_beacon
from gnome_core.tournament.formats import format_of
from gnome_core.tournament.plan import Lineup
from gnome_core.tournament.state import Fixture, TournamentState


class TournamentCode(RefusalCode):
    TOURNAMENT_OVER = auto()
    NO_RESULT = auto()
    ALREADY_OUT = auto()
    NOT_SEALED = auto()
    ALREADY_DRAWN = auto()


def next_event(state: TournamentState) -> events.AutomaticEvent | None:
    """Returns the event that is due, or None if the tournament is over or has to wait."""
    if state.awaits_beacon or state.paused or state.finished or len(state.playing) >= state.plan.concurrency:
        return None
    if state.waiting:
        return _start(state, state.fixture(state.next_match))
    if state.playing and format_of(state.plan).waits_for_results:
        return None
    if paired := _next_round(state):
        return paired
    return None if state.playing or format_of(state.plan).awaits_entries(state) else events.Finished()


def _start(state: TournamentState, fixture: Fixture) -> events.AutomaticEvent | None:
    """A person plays one match at a time."""
    table = state.still_in(fixture.entrants)
    playable = len(table) in state.plan.sizes and (len(set(table)) > 1 or table == fixture.entrants)
    if not playable:
        return events.Walkover(fixture.number)
    if (people := state.people(table)) and people & state.busy():
        return None
    return events.MatchStarted(fixture.number, table, _versions(state, table))


def _versions(state: TournamentState, table: Lineup) -> tuple[int, ...]:
    versions = tuple([len(state.versions[entrant]) for entrant in table])
    return versions if max(versions) > 1 else ()


def _next_round(state: TournamentState) -> events.RoundPaired | None:
    plan, round = state.plan, len(state.rounds) + 1
    if state.fully_paired:
        return None
    pairing = format_of(plan).pair(state, state.still_in(range(len(plan.entrants))), round)
    if pairing is None:
        return None
    tables, byes = pairing
    return events.RoundPaired(round, tuple(tables), byes)


def check(state: TournamentState, event: events.BeaconMixed | events.MatchEnded | events.Ruling) -> None:
    """Raises Refusal unless the event may come next."""
    if isinstance(event, events.MatchEnded):
        _check_ending(state, event)
        return
    if isinstance(event, events.BeaconMixed):
        _check_beacon(state, event.beacon)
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
        case events.Withdrawn():
            _check_is_in(state, event.entrant, state.withdrawn)
        case events.Disqualified():
            _check_is_in(state, event.entrant, state.disqualified)
        case events.Amended():
            _check_amendment(state, event)
        case events.Replayed():
            _check_replay(state, find_fixture(state, event.match))
        case events.Entered():
            entries.check_late_entry(state, event.entrant)
        case events.Updated():
            _check_is_in(state, event.entrant, state.withdrawn)
            entries.check_new_version(state, event)
        case events.Closed():
            _check_closing(state)


def find_fixture(state: TournamentState, number: int) -> Fixture:
    """Looks up a number that came from outside, and raises Refusal if no match has it."""
    if not 0 < number <= len(state.fixtures):
        raise malformed(f"There is no match {number:,}: {len(state.fixtures):,} have been paired.")
    return state.fixture(number)


def _check_beacon(state: TournamentState, beacon: str) -> None:
    if read_beacon(beacon) != beacon:
        raise malformed(
            f"The beacon {quoted(beacon)} is not in its normal form, {quoted(read_beacon(beacon))}."
        )
    if state.beacon is not None:
        message = f"The tournament was drawn with the beacon {quoted(state.beacon)}, and takes no other."
        raise Refusal(TournamentCode.ALREADY_DRAWN, "", message)
    if not state.awaits_beacon:
        message = "The tournament began without a seal, so it takes no beacon."
        raise Refusal(TournamentCode.NOT_SEALED, "", message)


def _check_ending(state: TournamentState, ending: events.MatchEnded) -> None:
    seats = len(find_fixture(state, ending.match).entrants)
    if ending.match not in state.playing:
        raise Refusal(Code.NOT_ALLOWED, "", f"Match {ending.match:,} is not being played.")
    sizes = {len(ending.outcome.ranks), len(ending.outcome.scores)} if ending.outcome else {seats}
    if sizes != {seats} or not all(0 <= forfeit.seat < seats for forfeit in ending.forfeits):
        raise malformed(f"The result does not fit the {seats} seats of match {ending.match:,}.")


def _check_is_in(state: TournamentState, entrant: int, out: frozenset[int]) -> None:
    if not 0 <= entrant < len(state.plan.entrants):
        raise malformed(f"There is no entrant {entrant:,}.")
    if entrant in out:
        name = state.plan.entrants[entrant].name
        raise Refusal(TournamentCode.ALREADY_OUT, "", f"{quoted(name)} is already out of the tournament.")


def _check_amendment(state: TournamentState, amended: events.Amended) -> None:
    fixture = find_fixture(state, amended.match)
    seats = len(fixture.entrants)
    if not fixture.played:
        raise Refusal(TournamentCode.NO_RESULT, "", f"Match {amended.match:,} has no result to amend.")
    if {len(amended.ranks), len(amended.scores)} != {seats} or not all(0 < n <= seats for n in amended.ranks):
        raise malformed(f"Match {amended.match:,} needs {seats} ranks from 1 to {seats}, and as many scores.")
    format_of(state.plan).check_amendment(state, fixture)


def _check_replay(state: TournamentState, fixture: Fixture) -> None:
    if not fixture.played:
        is_set_aside = fixture.ending and fixture.ending.outcome and not fixture.result
        problem = "has already been set aside" if is_set_aside else "has no result to set aside"
        raise Refusal(TournamentCode.NO_RESULT, "", f"Match {fixture.number:,} {problem}.")
    for entrant in fixture.entrants:
        _check_is_in(state, entrant, state.withdrawn)
    format_of(state.plan).check_amendment(state, fixture)


def _check_closing(state: TournamentState) -> None:
    if not format_of(state.plan).rated:
        message = f"A {state.plan.format} ends by itself. Only a ladder is told to finish."
        raise Refusal(Code.NOT_ALLOWED, "", message)
    if state.closed:
        message = "The ladder is already closed, and finishes when its last matches have been played."
        raise Refusal(TournamentCode.TOURNAMENT_OVER, "", message)
