"""Keeps a ladder's running record of each version, so that no pairing or standing reads the past matches."""

from msgspec.structs import replace

from gnome_core.tournament.scoring.skill import rate
from gnome_core.tournament.state import Fixture, Record, Sample, TournamentState
from gnome_core.tournament.vector import Vector
from gnome_core.values import put


def rate_match(state: TournamentState, fixture: Fixture) -> TournamentState:
    """Adds a played match to the records of the versions that played it."""
    assert fixture.result
    records, rated, places = state.records, state.rated.extend([fixture.number]), state.places(fixture)
    seats = list(zip(fixture.entrants, fixture.seat_versions, strict=True))
    before = [records[entrant][version - 1] for entrant, version in seats]
    after = rate([each.skill for each in before], places)
    for seat, (entrant, version) in enumerate(seats):
        old, score = before[seat], fixture.result.scores[seat]
        sampled = (Sample(len(rated), after[seat]),) if _is_sampled(old.played + 1) else ()
        new = Record(
            skill=after[seat],
            played=old.played + 1,
            wins=old.wins + (1 if places[seat] == 1 < max(places) else 0),
            forfeits=old.forfeits + (1 if seat in fixture.result.forfeited else 0),
            score=old.score + score,
            squares=old.squares + score**2,
            latest=len(rated),
            history=old.history + sampled,
        )
        records = records.put(entrant, put(records[entrant], version - 1, new))
    return replace(state, records=records, rated=rated)


def rate_again(state: TournamentState) -> TournamentState:
    """Rates every match afresh, in the order that they ended. A ruling that changes a result needs this."""
    fixtures = [state.fixture(number) for number in state.rated]
    blank = Vector[tuple[Record, ...]]().extend((Record(),) * len(each) for each in state.versions)
    state = replace(state, records=blank, rated=Vector())
    for fixture in fixtures:
        if fixture.played:
            state = rate_match(state, fixture)
    return state


def _is_sampled(played: int) -> bool:
    """Takes the first 8 matches and then 4 in each doubling, because a rating moves ever more slowly."""
    return played % (1 << max(0, played.bit_length() - 3)) == 0
