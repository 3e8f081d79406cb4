"""A tournament's log: a header, a chain of entries with one event each, and the host's signature."""

from hashlib import sha256
from typing import Annotated, Final

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from gnome_core.engine.terms import write_header
from gnome_core.games import find_game
from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.log.records import TOURNAMENT_FORMAT, Hex32, Hex64, SeedSource
from gnome_core.options.resolve import check_seats
from gnome_core.tournament.events import TournamentEvent
from gnome_core.tournament.plan import Plan, Setup
from gnome_core.tournament.state import Fixture, TournamentState
from gnome_core.values import Value

VERSION: Final = 1


class Header(Value):
    format: str
    version: int
    tournament_id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    host_key: Hex32
    seed_source: SeedSource
    seed_commitment: Hex32
    plan: Plan


class Entry(Value, omit_defaults=True):
    seq: int
    at: int
    event: TournamentEvent
    hash: str = ""


class Closing(Value, omit_defaults=True):
    signature: Hex64
    seed: Hex32 | None = None
    """Only once the tournament has finished."""


class MatchTerms(Value):
    """What the plan and the seed settle for one match."""

    match_id: str
    seed: bytes
    seed_source: SeedSource
    meta: dict[str, object]

    def __repr__(self) -> str:
        return f"<MatchTerms of {self.match_id}>"


read_entry = msgspec.json.Decoder(Entry).decode


def new_header(tournament_id: str, host_key: str, seed: bytes, source: SeedSource, plan: Plan) -> bytes:
    commitment = hashes.commitment(seed)
    return canon(Header(TOURNAMENT_FORMAT, VERSION, tournament_id, host_key, source, commitment, plan))


def read_header(line: bytes) -> Header:
    """Raises msgspec.ValidationError, or Refusal for a game or revision that this release lacks."""
    header = msgspec.json.decode(line, type=Header)
    game = find_game(header.plan.game, header.plan.rules)
    for setup in header.plan.setups:
        check_seats(game, setup.seats)
    setups = [Setup(s.seats, msgspec.convert(s.options, game.schema.options)) for s in header.plan.setups]
    return replace(header, plan=replace(header.plan, setups=tuple(setups)))


def new_entry(previous: bytes, seq: int, at: int, event: TournamentEvent) -> Entry:
    """Unlike a match's, these hashes need no salt: no entry holds a secret."""
    entry = Entry(seq, at, event)
    return replace(entry, hash=sha256(previous + canon(entry)).hexdigest())


def head_message(tournament_id: str, seq: int, hash: str) -> bytes:
    return f"gnome/1/tournament/{tournament_id}/{seq}/{hash}".encode()


def match_id(tournament_id: str, number: int) -> str:
    return sha256(f"gnome/1/match/{tournament_id}/{number}".encode()).hexdigest()[:32]


def match_terms(header: Header, state: TournamentState, fixture: Fixture) -> MatchTerms:
    meta: dict[str, object] = {
        "tournament": header.tournament_id,
        "round": fixture.round,
        "match": fixture.number,
        "entrants": state.plan.names(fixture.entrants),
    }
    source = SeedSource.SHARED if state.plan.shares_seeds else header.seed_source
    seed = state.secret(f"seed/{fixture.seed_label}")
    return MatchTerms(match_id(header.tournament_id, fixture.number), seed, source, meta)


def match_header(header: Header, state: TournamentState, fixture: Fixture) -> bytes:
    """The first line that the match's own log must have."""
    plan, seats, terms = state.plan, len(fixture.entrants), match_terms(header, state, fixture)
    return write_header(
        find_game(plan.game, plan.rules),
        seats,
        plan.options(seats),
        terms.seed,
        terms.seed_source,
        match_id=terms.match_id,
        host_key=header.host_key,
        clock=plan.clock,
        meta=terms.meta,
    )
