"""The results as they are published: the summary, its place in the log, its seal, rulings and versions."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import asdict

from gnome_core.tournament import events, log
from gnome_core.tournament.formats import format_of
from gnome_core.tournament.plan import Stage
from gnome_core.tournament.scoring.skill import UNIT
from gnome_core.tournament.scoring.summary import RulingLine, Summary, ruling_line
from gnome_core.tournament.state import LoggedRuling, Record, Result, Sample, TournamentState
from gnome_core.values import Value


class FullRuling(RulingLine):
    seq: int
    change: str
    """This says what an amendment changed, and is empty for any other ruling."""


class RatingPoint(Value):
    matches: int
    """The whole ladder had played this many matches."""
    rating: float
    rating_sigma: float


class VersionLine(Value):
    name: str
    version: int
    seq: int
    """It came in at this entry of the log, which is 0 for the header."""
    bot: str
    hash: str
    history: tuple[RatingPoint, ...]
    """A ladder samples each version's rating, and the last point is its rating now."""


class Bulletin(Summary, kw_only=True):
    """Results that were published without these fields are still valid, and are checked as a `Summary`."""

    rulings: tuple[FullRuling, ...]
    aborts: tuple[FullRuling, ...]
    """They are apart from `rulings`, because an older verifier would call a longer list invalid."""
    seq: int
    """The results stand at this entry of the log. A later ruling may change them."""
    commitment: str | None
    beacon: str | None
    versions: tuple[VersionLine, ...] = ()
    """Outside a ladder, this leaves out an entrant with one version and no hash."""
    entrants_from: Stage | None = None

    @property
    def all_rulings(self) -> list[FullRuling]:
        """The rulings and the aborts, in the log's order."""
        return sorted([*self.rulings, *self.aborts], key=lambda each: each.seq)


def aborted_matches(state: TournamentState) -> list[int]:
    return [each.event.match for each in state.rulings if isinstance(each.event, events.MatchEnded)]


def bulletin(
    summary: Summary, header: log.Header, state: TournamentState, abort_reasons: Mapping[int, str]
) -> Bulletin:
    """`abort_reasons` is keyed by a match's number. Only the match's own log holds the reason."""
    rulings, aborts = [], []
    for each in state.rulings:
        if isinstance(event := each.event, events.MatchEnded):
            reason = abort_reasons.get(event.match, "")
            aborts.append(FullRuling("aborted", f"match {event.match}", reason, each.seq, ""))
        else:
            line = asdict(ruling_line(state, event))
            rulings.append(FullRuling(**line, seq=each.seq, change=_change(state, each)))
    fields: dict[str, Any] = asdict(summary) | {"rulings": tuple(rulings)}
    return Bulletin(
        **fields,
        aborts=tuple(aborts),
        seq=state.seq,
        commitment=log.commitment(header),
        beacon=state.beacon,
        versions=tuple(_versions(state, {each.name for each in summary.standings})),
        entrants_from=state.plan.entrants_from,
    )


def _versions(state: TournamentState, names: set[str]) -> Iterator[VersionLine]:
    rated = format_of(state.plan).rated
    for versions, records in zip(state.versions, state.records, strict=True):
        first = versions[0].entrant
        if first.name in names and (rated or first.hash or versions[1:]):
            for number, (each, record) in enumerate(zip(versions, records, strict=True), 1):
                entrant = each.entrant
                yield VersionLine(entrant.name, number, each.seq, entrant.bot, entrant.hash, _history(record))


def _history(record: Record) -> tuple[RatingPoint, ...]:
    if not record.played:
        return ()
    latest = Sample(record.latest, record.skill)
    return _points(record.history) + (() if latest in record.history[-1:] else _points((latest,)))


@lru_cache(maxsize=256)
def _points(samples: tuple[Sample, ...]) -> tuple[RatingPoint, ...]:
    """This is cached because a watched ladder is shown after every match, and is sampled far less often."""
    return tuple(
        RatingPoint(each.matches, round(each.skill.mu / UNIT, 4), round(each.skill.sigma / UNIT, 4))
        for each in samples
    )


def _change(state: TournamentState, ruling: LoggedRuling) -> str:
    if not (isinstance(new := ruling.event, events.Amended) and (old := ruling.replaced)):
        return ""
    names = state.plan.names(state.fixture(new.match).entrants)
    changes = [(name, _seat_changes(old, new, seat)) for seat, name in enumerate(names)]
    return "; ".join(f"{name}: {', '.join(each)}" for name, each in changes if each) or "nothing changed"


def _seat_changes(old: Result, new: events.Amended, seat: int) -> list[str]:
    pairs = (("rank", old.ranks[seat], new.ranks[seat]), ("score", old.scores[seat], new.scores[seat]))
    changes = [f"{what} from {before} to {after}" for what, before, after in pairs if before != after]
    return [*changes, "forfeit lifted"] if seat in old.forfeited else changes
