"""The summary of a tournament, which the service, the command line and the results folder all present."""

from msgspec.structs import replace

from gnome_core.tournament import events
from gnome_core.tournament.log import Header, match_id
from gnome_core.tournament.pairing import estimates
from gnome_core.tournament.scoring.sprt import SprtStatus
from gnome_core.tournament.scoring.standings import Standing, standings
from gnome_core.tournament.state import Fixture, TournamentState
from gnome_core.values import Value


class MatchLine(Value, omit_defaults=True):
    number: int
    round: int
    match_id: str
    """This is empty until the match starts."""
    status: str
    """This is one of "waiting", "playing", "finished", "amended", "aborted", "replayed" and "walkover"."""
    names: tuple[str, ...]
    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    forfeits: tuple[events.Forfeit, ...]
    versions: tuple[int, ...] = ()
    """Each seat was played by this version of its entrant. It is empty if all are the first."""
    hidden: bool = False
    """It cannot be watched or replayed yet, because a match on the same seed has not ended."""


class RulingLine(Value):
    kind: str
    subject: str
    reason: str


class Summary(Value):
    tournament_id: str
    name: str
    game: str
    format: str
    status: str
    """This is one of "sealed", "running", "paused" and "finished"."""
    entrants: int
    round: int
    rounds: int
    """This and `matches_planned` are 0 in a ladder that goes on until it is closed."""
    matches_played: int
    matches_planned: int
    host_key: str
    tiebreaks: tuple[str, ...]
    sprt: SprtStatus | None
    rulings: tuple[RulingLine, ...]
    standings: tuple[Standing, ...] = ()
    matches: tuple[MatchLine, ...] = ()


def summarize(header: Header, state: TournamentState) -> Summary:
    """Returns the whole summary, with the standings and every match."""
    matches = tuple(match_line(header, state, fixture) for fixture in state.fixtures)
    return replace(outline(header, state), standings=standings(state), matches=matches)


def outline(header: Header, state: TournamentState) -> Summary:
    """Returns the summary without the standings and the matches, which take longer to work out."""
    plan = state.plan
    return Summary(
        tournament_id=header.tournament_id,
        name=plan.name,
        game=plan.game,
        format=plan.format,
        status=_status(state),
        entrants=len(plan.entrants),
        round=len(state.rounds),
        rounds=plan.rounds,
        matches_played=state.matches_played,
        matches_planned=estimates.matches(plan),
        host_key=header.host_key,
        tiebreaks=tuple(each.value for each in plan.tiebreaks),
        sprt=state.sprt,
        rulings=tuple(
            ruling_line(state, each.event) for each in state.rulings if isinstance(each.event, events.Ruling)
        ),
    )


def match_line(header: Header, state: TournamentState, fixture: Fixture) -> MatchLine:
    result, ending = fixture.result, fixture.ending
    if ending and result:
        status = "amended" if fixture.amended else "finished"
    elif ending:
        status = "replayed" if ending.outcome else "aborted"
    else:
        status = "playing" if fixture.started else "walkover" if result else "waiting"
    return MatchLine(
        number=fixture.number,
        round=fixture.round,
        match_id=match_id(header.tournament_id, fixture.number) if fixture.started else "",
        status=status,
        names=state.plan.names(fixture.entrants),
        ranks=state.places(fixture) if result else (),
        scores=result.scores if result else (),
        forfeits=ending.forfeits if ending and status in ("finished", "aborted") else (),
        versions=fixture.versions,
        hidden=fixture.seed_group is not None and state.seed_groups[fixture.seed_group].pending > 0,
    )


def _status(state: TournamentState) -> str:
    if state.awaits_beacon:
        return "sealed"
    return "finished" if state.finished else "paused" if state.paused else "running"


def ruling_line(state: TournamentState, ruling: events.Ruling) -> RulingLine:
    match ruling:
        case events.Amended() | events.Replayed():
            subject = f"match {ruling.match}"
        case events.Withdrawn() | events.Disqualified() | events.Updated():
            subject = state.plan.entrants[ruling.entrant].name
        case events.Entered():
            subject = ruling.entrant.name
        case _:
            subject = ""
    return RulingLine(str(ruling.__struct_config__.tag), subject, ruling.reason)
