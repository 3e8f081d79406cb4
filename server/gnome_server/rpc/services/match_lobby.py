"""The handlers of MatchService that create, find, join and repeat matches."""

from functools import partial

import msgspec
from msgspec import Raw

from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_core import find_game, read_toml
from gnome_core.engine.briefing import Term, briefing, proposed_terms
from gnome_core.engine.timers import check_clock
from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.log.lifecycle import Join
from gnome_core.log.records import Clock, SeedSource
from gnome_core.log.signatures import is_public_key
from gnome_core.options.files import with_armies
from gnome_core.options.resolve import resolve
from gnome_core.refusal import bad_option, malformed
from gnome_server.hosting.matches.creation import NewMatch
from gnome_server.hosting.matches.privacy import admitted_viewer, is_private
from gnome_server.hosting.matches.rematch import is_offered, rematch
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.tokens import OWNER, SPECTATOR, checked_request_id
from gnome_server.hosting.workers.lane import MAX_SMALL_REQUEST_BYTES
from gnome_server.rpc import fields, viewers
from gnome_server.store.interface import Listing
from gnome_server.wire import updates
from gnome_server.wire.games import wire_for
from gnome_server.wire.revisions import requested_game
from gnome_server.wire.updates import STATUSES

_MAX_SEED_LENGTH = 1024
_DEFAULT_PAGE_SIZE, _MAX_PAGE_SIZE = 50, 500


class LobbyHandlers:
    host: MatchHost

    async def create_match(self, request: pb.CreateMatchRequest, token: str) -> pb.CreateMatchResponse:
        if request.validate_only:
            return pb.CreateMatchResponse(terms=map(_term, _proposed(await _new_match(self.host, request))))
        tokens = self.host.tokens
        key = tokens.request_key("create", request.request_id, fields.payload(request))
        row = await self.host.create_for_caller(key, await _new_match(self.host, request))
        return pb.CreateMatchResponse(
            match_id=row.match_id,
            invites=["" if bot else tokens.invite(row.match_id, seat) for seat, bot in enumerate(row.bots)],
            owner_token=tokens.make(OWNER, row.match_id),
            spectator_token=tokens.make(SPECTATOR, row.match_id) if row.private else "",
        )

    async def get_match(self, request: pb.GetMatchRequest, token: str) -> pb.GetMatchResponse:
        tokens, match_id = self.host.tokens, fields.match_id(request.match_id)
        viewer = await admitted_viewer(self.host, token, match_id, to_join=True)
        position = await self.host.read_as(match_id, viewer, allow_unstarted=True)
        snapshot = await viewers.snapshot(self.host, viewer, position)
        if ending := self.host.ending(position):
            snapshot.ending.CopyFrom(updates.receipt(ending))
        terms = map(_term, briefing(position.terms, position.names)) if request.include_terms else ()
        private = await is_private(self.host, match_id)
        may_share = private and not tokens.is_invite(token, match_id)
        return pb.GetMatchResponse(
            private=private,
            spectator_token=tokens.make(SPECTATOR, match_id) if may_share else "",
            rematch_offered=viewer is not None and position.over and await is_offered(self.host, match_id),
            header=position.terms.header_bytes,
            snapshot=snapshot,
            terms=terms,
        )

    async def list_matches(self, request: pb.ListMatchesRequest, token: str) -> pb.ListMatchesResponse:
        status = next((status for status, number in STATUSES.items() if number == request.status), None)
        if request.status and not status:
            raise malformed(f"status is unknown: {request.status}.")
        before = fields.page_token(request.page_token, "ListMatches")
        size = min(request.page_size or _DEFAULT_PAGE_SIZE, _MAX_PAGE_SIZE)
        game = find_game(request.game).id if request.game else None
        found = await self.host.listings(game, status, before, size + 1)
        more = str(found[size - 1].number) if len(found) > size else ""
        return pb.ListMatchesResponse(matches=map(_summary, found[:size]), next_page_token=more)

    async def join_match(self, request: pb.JoinMatchRequest, token: str) -> pb.JoinMatchResponse:
        tokens, match_id = self.host.tokens, fields.match_id(request.match_id)
        seat = tokens.invited_seat(request.invite, match_id)
        key = tokens.request_key(f"invite {seat}", request.request_id, fields.payload(request))
        join = Join(
            request.name,
            fields.hex_digits(request.entropy, "entropy", 32, exact=False),
            fields.hex_digits(request.header_hash, "header_hash", 32) or None,
            fields.hex_digits(request.public_key, "public_key", 32) or None,
        )
        if join.public_key and not is_public_key(join.public_key):
            raise malformed("public_key is not an Ed25519 key, so the seat could never sign a move.")
        receipt = updates.receipt(await self.host.join(match_id, seat, key, join))
        return pb.JoinMatchResponse(seat=seat, seat_token=tokens.for_seat(match_id, seat), receipt=receipt)

    async def rematch(self, request: pb.RematchRequest, token: str) -> pb.RematchResponse:
        tokens = self.host.tokens
        old_seat = tokens.seat(token, fields.match_id(request.match_id))
        checked_request_id(request.request_id)
        match_id, seat = await rematch(self.host, request.match_id, old_seat)
        return pb.RematchResponse(
            match_id=match_id, invite=tokens.invite(match_id, seat), owner_token=tokens.make(OWNER, match_id)
        )


async def _new_match(host: MatchHost, request: pb.CreateMatchRequest) -> NewMatch:
    game = find_game(request.game, request.rules or None)
    seats = request.seats or game.seat_counts[0]
    seed = fields.text(request.seed, "seed", _MAX_SEED_LENGTH) if request.HasField("seed") else None
    if seed == "":
        raise bad_option("seed", "it is empty. Leave it out for a secret one.")
    revision, options = await _options(host, request, seats)
    return NewMatch(
        game=find_game(game.id, revision),
        seats=seats,
        options=Raw(options),
        bots=tuple(request.bots),
        clock=_clock(request.clock) if request.HasField("clock") else None,
        seed=hashes.seed_from_text(seed) if seed else None,
        seed_source=SeedSource.CREATOR if seed else SeedSource.HOST,
        private=request.private,
    )


async def _options(host: MatchHost, request: pb.CreateMatchRequest, seats: int) -> tuple[int, bytes]:
    """A few lines of a file can muster a thousand figures, so a worker reads every file."""
    size, read = request.ByteSize(), partial(_read_options, request, seats)
    if request.scenario_text or any("=" in army for army in request.armies) or size > MAX_SMALL_REQUEST_BYTES:
        return await host.file_lanes[size].in_pool(read, size)
    return await host.pool.slices.run(read)


def _read_options(request: pb.CreateMatchRequest, seats: int) -> tuple[int, bytes]:
    """Returns the rules revision, and the complete options as the header holds them."""
    game = requested_game(request)
    scenario = read_toml(request.scenario_text) if request.scenario_text else request.scenario or None
    arm, options, named = wire_for(game).options, None, None
    if request.options.WhichOneof("game"):
        options, named = arm.unpack(request.options), arm.fields_set(request.options)
    complete = resolve(game, seats, with_armies(game, scenario, request.armies), options, named)
    return game.revision, canon(complete)


def _proposed(new: NewMatch) -> tuple[Term, ...]:
    options = msgspec.json.decode(msgspec.json.encode(new.options), type=new.game.schema.options)
    return proposed_terms(new.game, options, new.clock, [f"seat {seat}" for seat in range(new.seats)])


def _term(term: Term) -> pb.Term:
    return pb.Term(name=term.name, value=term.value, help=term.help)


def _clock(given: match_pb2.Clock) -> Clock:
    complete = match_pb2.Clock(on_timeout=match_pb2.ON_TIMEOUT_DEFAULT)
    complete.MergeFrom(given)
    clock: Clock = updates.clocks.unpack(complete)
    check_clock(clock)
    return clock


def _summary(listing: Listing) -> pb.MatchSummary:
    projection = listing.projection
    summary: updates.Fields = {"outcome": projection.outcome and updates.outcomes.pack(projection.outcome)}
    return pb.MatchSummary(
        match_id=listing.match_id,
        game=listing.game,
        seats=len(projection.names),
        status=STATUSES[projection.status],
        create_time=listing.create_time,
        names=projection.names,
        **summary,
    )
