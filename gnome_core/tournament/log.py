"""A tournament's log: a header, a chain of entries with one event each, and the host's signature."""

from hashlib import sha256
from typing import Annotated, Final

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from gnome_core.engine.terms import write_header
from gnome_core.games import find_game
from gnome_core.log import hashes
from gnome_core.log.canonical import canon, describe_error
from gnome_core.log.records import TOURNAMENT_FORMAT, Hex32, Hex64, SeedSource
from gnome_core.options.resolve import check_seats
from gnome_core.options.revisions import check_revision
from gnome_core.refusal import Code, Refusal
from gnome_core.text.phrases import quoted
from gnome_core.tournament.armies import match_options, with_typed_army
from gnome_core.tournament.events import TournamentEvent
from gnome_core.tournament.formats import PAIRING_REVISIONS, shares_seeds
from gnome_core.tournament.plan import Kind, Plan, Setup
from gnome_core.tournament.state import Fixture, TournamentState
from gnome_core.values import Value

VERSION: Final = 1


class Header(Value, omit_defaults=True):
    format: str
    version: int
    tournament_id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    host_key: Hex32
    seed_source: SeedSource
    seed_commitment: Hex32
    plan: Plan
    sealed: bool = False
    """A sealed tournament waits for a beacon. Its commitment is the hash of this header."""


class Entry(Value, omit_defaults=True):
    seq: int
    at: int
    event: TournamentEvent
    hash: str = ""


class Closing(Value, omit_defaults=True):
    signature: Hex64
    seed: Hex32 | None = None
    """The seed is revealed only once the tournament has finished."""


class MatchTerms(Value):
    """The terms of one match that follow from the tournament's plan and seed."""

    match_id: str
    seed: bytes
    seed_source: SeedSource
    meta: dict[str, object]

    def __repr__(self) -> str:
        return f"<MatchTerms of {self.match_id}>"


class _Version(msgspec.Struct):
    """This reads the header of any version, because it ignores the keys that it does not know."""

    format: str = ""
    version: int = 0


read_entry = msgspec.json.Decoder(Entry).decode


def new_header(
    tournament_id: str, host_key: str, seed: bytes, source: SeedSource, plan: Plan, sealed: bool = False
) -> bytes:
    commitment = hashes.commitment(seed)
    return canon(
        Header(TOURNAMENT_FORMAT, VERSION, tournament_id, host_key, source, commitment, plan, sealed)
    )


def commitment(header: Header) -> str | None:
    """Returns what a sealed tournament's host publishes. It fixes the plan, the seed and the host key."""
    return hashes.header_hash(canon(header)).hex() if header.sealed else None


def read_header(line: bytes) -> Header:
    """Raises Refusal unless this release understands all of it, so that nothing is appended to such a log."""
    try:
        return decode_header(line)
    except msgspec.DecodeError as error:
        message = f"The tournament's header cannot be read by this release: {describe_error(error)}."
        raise Refusal(Code.BAD_LOG, "", message) from None


def decode_header(line: bytes) -> Header:
    """Raises Refusal for a version, format, game or revision that is unknown here.

    Raises msgspec.ValidationError for a header that does not fit the schema.
    """
    if msgspec.json.decode(line, type=_Version) != _Version(TOURNAMENT_FORMAT, VERSION):
        raise Refusal(Code.BAD_LOG, "", f"This release reads only tournament logs of version {VERSION}.")
    header = msgspec.json.decode(line, type=Header)
    plan = header.plan
    if plan.pairing not in PAIRING_REVISIONS:
        raise Refusal(Code.BAD_LOG, "", f"This release does not know pairing revision {plan.pairing}.")
    if plan.format not in PAIRING_REVISIONS[plan.pairing]:
        raise Refusal(Code.BAD_LOG, "", f"This release does not know the format {quoted(plan.format)}.")
    game = find_game(plan.game, plan.rules)
    setups = [Setup(each.seats, msgspec.convert(each.options, game.schema.options)) for each in plan.setups]
    for setup in setups:
        check_seats(game, setup.seats)
        check_revision(game, setup.options)
    entrants = tuple(with_typed_army(game, each) for each in plan.entrants)
    if plan.sizes != (2,) and any(each.army for each in entrants):
        raise Refusal(Code.BAD_LOG, "", "Entrants bring their own armies only to tables of 2.")
    return replace(header, plan=replace(plan, setups=tuple(setups), entrants=entrants))


def new_entry(previous: bytes, seq: int, at: int, event: TournamentEvent) -> Entry:
    """Chains an event to the previous hash. No entry holds a secret, so the hash needs no salt."""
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
    if startup_ms := header.plan.startup_ms:
        kinds = (state.plan.entrants[each].kind for each in fixture.entrants)
        meta["startup_ms"] = tuple(startup_ms if kind is Kind.PROGRAM else 0 for kind in kinds)
    seed = state.secret(f"seed/{fixture.seed_label}")
    return MatchTerms(match_id(header.tournament_id, fixture.number), seed, _seed_source(header), meta)


def _seed_source(header: Header) -> SeedSource:
    if shares_seeds(header.plan):
        return SeedSource.SHARED
    # A match with a creator's seed takes no entropy. Otherwise the host could draw a sealed tournament's
    # deals again, by varying the entropy of a seat that it runs.
    return SeedSource.CREATOR if header.sealed else header.seed_source


def match_header(header: Header, state: TournamentState, fixture: Fixture) -> bytes:
    """Returns the first line that the match's own log must have."""
    plan, seats, terms = state.plan, len(fixture.entrants), match_terms(header, state, fixture)
    return write_header(
        find_game(plan.game, plan.rules),
        seats,
        match_options(plan, fixture.entrants),
        terms.seed,
        terms.seed_source,
        match_id=terms.match_id,
        host_key=header.host_key,
        clock=plan.clock,
        meta=terms.meta,
    )
