"""TournamentService."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from decimal import Decimal
from typing import Any

import msgspec
from msgspec.structs import replace

from gnome_api.v1 import tournament_pb2
from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_api.v1.match_pb2 import Heartbeat
from gnome_core import read_toml
from gnome_core.log import lifecycle
from gnome_core.log.canonical import describe_error
from gnome_core.refusal import bad_option, malformed
from gnome_core.tournament import decider, events
from gnome_core.tournament.definition.reader import Definition, read_definition
from gnome_core.tournament.plan import Kind, Plan
from gnome_core.tournament.scoring import summary
from gnome_core.tournament.state import TournamentState
from gnome_server.hosting.tournaments import TournamentHost
from gnome_server.hosting.tournaments.cache import LiveTournament
from gnome_server.hosting.tournaments.service import no_such_tournament
from gnome_server.rpc import fields
from gnome_server.wire import updates

RulingRequest = (
    pb.PauseTournamentRequest
    | pb.ResumeTournamentRequest
    | pb.WithdrawEntrantRequest
    | pb.DisqualifyEntrantRequest
    | pb.AmendResultRequest
)

_PAGE, _MAX_PAGE_SIZE = 20, 100
_RECENT_MATCHES = 20
_CHUNK = 256 * 1024
_BETWEEN_STANDINGS_SECONDS = 0.1


class TournamentService:
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["TournamentService"]

    def __init__(self, tournaments: TournamentHost) -> None:
        self._tournaments = tournaments
        self._host = tournaments.host
        self._tokens = tournaments.host.tokens

    async def create_tournament(
        self, request: pb.CreateTournamentRequest, token: str
    ) -> pb.CreateTournamentResponse:
        self._tokens.check_operator(token)
        definition = await asyncio.to_thread(_definition, request.definition)
        once = self._tokens.request("tournament", request.request_id, definition.digest)
        if not request.validate_only:
            await self._tournaments.create(once, definition)
        id = once.key.hex()
        return pb.CreateTournamentResponse(tournament_id=id, tokens=self._invitations(id, definition.plan))

    async def get_tournament(self, request: pb.GetTournamentRequest, token: str) -> pb.GetTournamentResponse:
        tournament = await self._tournaments.read(_id(request.tournament_id))
        return pb.GetTournamentResponse(tournament=await _in_full(tournament, request.top))

    async def list_tournaments(
        self, request: pb.ListTournamentsRequest, token: str
    ) -> pb.ListTournamentsResponse:
        if not re.fullmatch("[0-9]{0,17}", page := request.page_token):
            raise malformed("page_token is not one that ListTournaments gave.")
        size = min(request.page_size or _PAGE, _MAX_PAGE_SIZE)
        found = await self._host.store.tournaments(request.unfinished, int(page) if page else None, size + 1)
        response = pb.ListTournamentsResponse(next_page_token=str(found[size - 1][0]) if found[size:] else "")
        for _, id in found[:size]:
            each = await self._tournaments.read(id)
            if not (request.unfinished and each.state.finished):
                response.tournaments.append(
                    _message(each, each.seq, summary.outline(each.header, each.state))
                )
        return response

    async def watch_standings(
        self, request: pb.WatchStandingsRequest, token: str
    ) -> AsyncIterator[pb.WatchStandingsResponse]:
        tournament, sent = await self._tournaments.read(_id(request.tournament_id)), None
        async with aclosing(self._tournaments.changes(tournament)) as changes:
            async for heartbeat in changes:
                if sent == tournament.seq:
                    if heartbeat:
                        yield pb.WatchStandingsResponse(heartbeat=self._heartbeat())
                    continue
                began = time.monotonic()
                message = await _in_full(tournament, request.top)
                sent, took = message.seq, time.monotonic() - began
                yield pb.WatchStandingsResponse(tournament=message)
                if message.status == tournament_pb2.TOURNAMENT_STATUS_FINISHED:
                    return
                # Counting a large event must leave most of the time for playing it.
                rest = time.monotonic() + max(_BETWEEN_STANDINGS_SECONDS, 10 * took)
                while time.monotonic() < rest and not (
                    tournament.state.finished or self._host.matches.closing
                ):
                    await asyncio.sleep(_BETWEEN_STANDINGS_SECONDS)

    async def export_tournament(
        self, request: pb.ExportTournamentRequest, token: str
    ) -> AsyncIterator[pb.ExportTournamentResponse]:
        async for piece in self._tournaments.export(_id(request.tournament_id)):
            for start in range(0, len(piece), _CHUNK):
                yield pb.ExportTournamentResponse(chunk=piece[start : start + _CHUNK])

    async def list_entrant_tokens(
        self, request: pb.ListEntrantTokensRequest, token: str
    ) -> pb.ListEntrantTokensResponse:
        self._tokens.check_operator(token)
        tournament = await self._tournaments.read(_id(request.tournament_id))
        return pb.ListEntrantTokensResponse(tokens=self._invitations(tournament.id, tournament.header.plan))

    async def watch_assignments(
        self, request: pb.WatchAssignmentsRequest, token: str
    ) -> AsyncIterator[pb.WatchAssignmentsResponse]:
        entrant: int | None = None
        if token.startswith("operator"):
            self._tokens.check_operator(token)
            id = _id(request.tournament_id)
        else:
            id, entrant = self._tournaments.entrant(token)
        if request.tournament_id not in ("", id):
            raise malformed("The token is for another tournament than tournament_id.")
        async with aclosing(self._tournaments.assignments(id, entrant)) as assignments:
            async for each in assignments:
                if each is None:
                    yield pb.WatchAssignmentsResponse(heartbeat=self._heartbeat())
                    continue
                assignment = tournament_pb2.Assignment(
                    tournament_id=id,
                    match_id=each.match_id,
                    number=each.number,
                    seat=each.seat,
                    entrant=each.entrant,
                    invite="" if each.joined else self._tokens.invite(each.match_id, each.seat),
                    seat_token=self._tokens.for_seat(each.match_id, each.seat),
                )
                yield pb.WatchAssignmentsResponse(assignment=assignment)

    async def renew_lease(self, request: pb.RenewLeaseRequest, token: str) -> pb.RenewLeaseResponse:
        self._tokens.check_operator(token)
        await self._tournaments.renew_lease(_id(request.tournament_id))
        return pb.RenewLeaseResponse()

    async def forfeit_assignment(
        self, request: pb.ForfeitAssignmentRequest, token: str
    ) -> pb.ForfeitAssignmentResponse:
        seat = self._tokens.seat(token, fields.match_id(request.match_id))
        once = self._tokens.request(f"seat {seat}", request.request_id, fields.payload(request))
        forfeit = lifecycle.Forfeit(seat, fields.text(request.reason, "reason", lifecycle.MAX_REASON_LENGTH))
        receipt = await self._host.rule(request.match_id, once, forfeit)
        return pb.ForfeitAssignmentResponse(receipt=updates.receipt(receipt))

    async def pause_tournament(
        self, request: pb.PauseTournamentRequest, token: str
    ) -> pb.PauseTournamentResponse:
        seq = await self._rule(request, token, lambda _: events.Paused(request.reason))
        return pb.PauseTournamentResponse(seq=seq)

    async def resume_tournament(
        self, request: pb.ResumeTournamentRequest, token: str
    ) -> pb.ResumeTournamentResponse:
        seq = await self._rule(request, token, lambda _: events.Resumed(request.reason))
        return pb.ResumeTournamentResponse(seq=seq)

    async def withdraw_entrant(
        self, request: pb.WithdrawEntrantRequest, token: str
    ) -> pb.WithdrawEntrantResponse:
        def make(state: TournamentState) -> events.Ruling:
            return events.Withdrawn(_entrant(state, request.entrant), request.reason)

        return pb.WithdrawEntrantResponse(seq=await self._rule(request, token, make))

    async def disqualify_entrant(
        self, request: pb.DisqualifyEntrantRequest, token: str
    ) -> pb.DisqualifyEntrantResponse:
        def make(state: TournamentState) -> events.Ruling:
            return events.Disqualified(_entrant(state, request.entrant), request.reason)

        return pb.DisqualifyEntrantResponse(seq=await self._rule(request, token, make))

    async def amend_result(self, request: pb.AmendResultRequest, token: str) -> pb.AmendResultResponse:
        def make(state: TournamentState) -> events.Ruling:
            if not (request.ranks or request.scores):
                raise malformed("An amendment needs ranks, scores or both.")
            old = decider.find_fixture(state, request.match).result
            ranks = tuple(request.ranks) or (old.ranks if old else ())
            scores = tuple(request.scores) or (old.scores if old else ())
            return events.Amended(request.match, ranks, scores, request.reason)

        return pb.AmendResultResponse(seq=await self._rule(request, token, make))

    async def _rule(
        self, request: RulingRequest, token: str, make: Callable[[TournamentState], events.Ruling]
    ) -> int:
        self._tokens.check_operator(token)
        once = self._tokens.request("operator", request.request_id, fields.payload(request))
        return await self._tournaments.rule(_id(request.tournament_id), once, make)

    def _heartbeat(self) -> Heartbeat:
        return Heartbeat(server_time=self._host.time.now())

    def _invitations(self, id: str, plan: Plan) -> list[tournament_pb2.EntrantToken]:
        return [
            tournament_pb2.EntrantToken(entrant=each.name, token=self._tournaments.entrant_token(id, index))
            for index, each in enumerate(plan.entrants)
            if each.kind is Kind.REMOTE
        ]


def _id(given: str) -> str:
    if not given:
        raise malformed("tournament_id is missing.")
    if not re.fullmatch("[0-9a-f]{32}", given):
        raise no_such_tournament(given)
    return given


def _entrant(state: TournamentState, name: str) -> int:
    return state.plan.find(fields.text(name, "entrant", 4 * lifecycle.MAX_NAME_LENGTH))


def _definition(text: str) -> Definition:
    try:
        is_json = text.lstrip().startswith("{")
        table = msgspec.json.Decoder(float_hook=Decimal).decode(text) if is_json else read_toml(text)
        definition = read_definition(table)
    except (msgspec.DecodeError, RecursionError) as error:
        raise malformed(f"The definition cannot be read: {describe_error(error)}.") from None
    for index, command in enumerate(definition.commands):
        if command:
            problem = "a server never starts a program. Use `gnomes tournament run --server`."
            raise bad_option(f"entrants[{index}].command", problem)
    return definition


async def _in_full(tournament: LiveTournament, top: int) -> tournament_pb2.Tournament:
    seq, state, standings = await tournament.counted()
    ended = [fixture.number for fixture in state.fixtures if fixture.ending]
    shown = sorted([*state.playing, *ended[-_RECENT_MATCHES:]])
    lines = tuple(summary.match_line(tournament.header, state, state.fixture(each)) for each in shown)
    outline = summary.outline(tournament.header, state)
    return _message(tournament, seq, replace(outline, standings=standings[: top or None], matches=lines))


def _message(tournament: LiveTournament, seq: int, told: summary.Summary) -> tournament_pb2.Tournament:
    values: dict[str, Any] = msgspec.to_builtins(told) | {
        "status": f"TOURNAMENT_STATUS_{told.status.upper()}"
    }
    return tournament_pb2.Tournament(seq=seq, create_time=tournament.row.create_time, **values)
