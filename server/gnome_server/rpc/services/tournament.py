"""The handlers of TournamentService."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from decimal import Decimal
from functools import partial
from typing import Any

import msgspec

from gnome_api.v1 import tournament_pb2
from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_api.v1.match_pb2 import Heartbeat
from gnome_core import read_toml
from gnome_core.log import lifecycle
from gnome_core.log.canonical import describe_error
from gnome_core.refusal import malformed
from gnome_core.tournament import events
from gnome_core.tournament.definition.reader import Definition, read_definition
from gnome_core.tournament.plan import Entrant, Kind, Plan
from gnome_core.tournament.state import TournamentState
from gnome_server.errors import no_such_tournament
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.tokens import OPERATOR
from gnome_server.hosting.tournaments import TournamentHost
from gnome_server.hosting.tournaments.assignments import person_link
from gnome_server.hosting.tournaments.overview import Overview
from gnome_server.hosting.tournaments.service import amendment
from gnome_server.rpc import fields
from gnome_server.store.interface import RequestKey
from gnome_server.wire import updates

RulingRequest = (
    pb.PauseTournamentRequest
    | pb.ResumeTournamentRequest
    | pb.WithdrawEntrantRequest
    | pb.DisqualifyEntrantRequest
    | pb.AmendResultRequest
    | pb.OrderReplayRequest
    | pb.FinishTournamentRequest
)

_DEFAULT_PAGE_SIZE, _MAX_PAGE_SIZE = 20, 100
_MAX_SMALL_DEFINITION_BYTES = 16 * 1024


class TournamentService:
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["TournamentService"]

    def __init__(self, host: MatchHost, tournaments: TournamentHost) -> None:
        self._host = host
        self._tokens = host.tokens
        self._tournaments = tournaments

    async def create_tournament(
        self, request: pb.CreateTournamentRequest, token: str
    ) -> pb.CreateTournamentResponse:
        key, definition = await self._read_definition(request, token)
        id = await self._tournaments.create(key, definition, request.validate_only)
        return pb.CreateTournamentResponse(tournament_id=id, tokens=self._entrant_tokens(id, definition.plan))

    async def seal_tournament(
        self, request: pb.SealTournamentRequest, token: str
    ) -> pb.SealTournamentResponse:
        id, commitment = await self._tournaments.seal(*await self._read_definition(request, token))
        return pb.SealTournamentResponse(tournament_id=id, commitment=commitment)

    async def mix_beacon(self, request: pb.MixBeaconRequest, token: str) -> pb.MixBeaconResponse:
        self._tokens.check_operator(token)
        await self._tournaments.mix_beacon(_id(request.tournament_id), request.beacon)
        return pb.MixBeaconResponse()

    async def get_tournament(self, request: pb.GetTournamentRequest, token: str) -> pb.GetTournamentResponse:
        overview = await self._tournaments.overview(
            _id(request.tournament_id), request.top, request.before_match
        )
        return pb.GetTournamentResponse(tournament=_message(overview))

    async def list_tournaments(
        self, request: pb.ListTournamentsRequest, token: str
    ) -> pb.ListTournamentsResponse:
        before = fields.page_token(request.page_token, "ListTournaments")
        size = min(request.page_size or _DEFAULT_PAGE_SIZE, _MAX_PAGE_SIZE)
        page, more = await self._tournaments.listings(request.unfinished, before, size)
        next_page_token = "" if more is None else str(more)
        return pb.ListTournamentsResponse(tournaments=map(_message, page), next_page_token=next_page_token)

    async def watch_standings(
        self, request: pb.WatchStandingsRequest, token: str
    ) -> AsyncIterator[pb.WatchStandingsResponse]:
        id = _id(request.tournament_id)
        async with aclosing(self._tournaments.watch_standings(id, request.top, _message)) as messages:
            async for message in messages:
                if message is None:
                    yield pb.WatchStandingsResponse(heartbeat=self._heartbeat())
                else:
                    yield pb.WatchStandingsResponse(tournament=message)

    async def export_tournament(
        self, request: pb.ExportTournamentRequest, token: str
    ) -> AsyncIterator[pb.ExportTournamentResponse]:
        async for piece in self._tournaments.export(_id(request.tournament_id)):
            for chunk in fields.chunks(piece):
                yield pb.ExportTournamentResponse(chunk=chunk)

    async def list_entrant_tokens(
        self, request: pb.ListEntrantTokensRequest, token: str
    ) -> pb.ListEntrantTokensResponse:
        self._tokens.check_operator(token)
        tournament = await self._tournaments.read(_id(request.tournament_id))
        return pb.ListEntrantTokensResponse(tokens=self._entrant_tokens(tournament.id, tournament.state.plan))

    async def watch_assignments(
        self, request: pb.WatchAssignmentsRequest, token: str
    ) -> AsyncIterator[pb.WatchAssignmentsResponse]:
        entrant: int | None = None
        if token.startswith(OPERATOR):
            self._tokens.check_operator(token)
            id = _id(request.tournament_id)
        else:
            id, entrant = self._tokens.entrant(token)
        if request.tournament_id not in ("", id):
            raise malformed("The token is for another tournament than tournament_id.")
        check_not_rotated = self._tokens.rotation_check()
        async with aclosing(self._tournaments.assignments(id, entrant)) as assignments:
            name = ""
            async for each in assignments:
                check_not_rotated()
                if entrant is not None and not name:
                    name = await self._tournaments.entrant_name(id, entrant)
                if each is None:
                    yield pb.WatchAssignmentsResponse(heartbeat=self._heartbeat(), entrant=name)
                    continue
                assignment = tournament_pb2.Assignment(tournament_id=id, **msgspec.structs.asdict(each))
                yield pb.WatchAssignmentsResponse(assignment=assignment, entrant=name)

    async def renew_lease(self, request: pb.RenewLeaseRequest, token: str) -> pb.RenewLeaseResponse:
        self._tokens.check_operator(token)
        await self._tournaments.renew_lease(_id(request.tournament_id))
        return pb.RenewLeaseResponse()

    async def forfeit_assignment(
        self, request: pb.ForfeitAssignmentRequest, token: str
    ) -> pb.ForfeitAssignmentResponse:
        seat = self._tokens.seat(token, fields.match_id(request.match_id))
        reason = fields.text(request.reason, "reason", lifecycle.MAX_REASON_LENGTH)
        signed = fields.signed(request.signature, "resign")
        if not signed and await self._tournaments.is_program(request.match_id, seat):
            # Only the operator gets a program's token, so this is the host's act and is logged as such.
            key = self._tokens.request_key(f"seat {seat}", request.request_id, fields.payload(request))
            receipt = await self._host.intervene(request.match_id, key, lifecycle.Forfeit(seat, reason))
        else:
            receipt = await self._host.forfeit(request.match_id, seat, reason, signed)
        return pb.ForfeitAssignmentResponse(receipt=updates.receipt(receipt))

    async def pause_tournament(
        self, request: pb.PauseTournamentRequest, token: str
    ) -> pb.PauseTournamentResponse:
        seq = await self._record_ruling(request, token, lambda _: events.Paused(request.reason))
        return pb.PauseTournamentResponse(seq=seq)

    async def resume_tournament(
        self, request: pb.ResumeTournamentRequest, token: str
    ) -> pb.ResumeTournamentResponse:
        seq = await self._record_ruling(request, token, lambda _: events.Resumed(request.reason))
        return pb.ResumeTournamentResponse(seq=seq)

    async def withdraw_entrant(
        self, request: pb.WithdrawEntrantRequest, token: str
    ) -> pb.WithdrawEntrantResponse:
        def make(state: TournamentState) -> events.Ruling:
            return events.Withdrawn(_entrant(state, request.entrant), request.reason)

        return pb.WithdrawEntrantResponse(seq=await self._record_ruling(request, token, make))

    async def disqualify_entrant(
        self, request: pb.DisqualifyEntrantRequest, token: str
    ) -> pb.DisqualifyEntrantResponse:
        def make(state: TournamentState) -> events.Ruling:
            return events.Disqualified(_entrant(state, request.entrant), request.reason)

        return pb.DisqualifyEntrantResponse(seq=await self._record_ruling(request, token, make))

    async def amend_result(self, request: pb.AmendResultRequest, token: str) -> pb.AmendResultResponse:
        def make(state: TournamentState) -> events.Ruling:
            return amendment(
                state, request.match, tuple(request.ranks), tuple(request.scores), request.reason
            )

        return pb.AmendResultResponse(seq=await self._record_ruling(request, token, make))

    async def order_replay(self, request: pb.OrderReplayRequest, token: str) -> pb.OrderReplayResponse:
        seq = await self._record_ruling(
            request, token, lambda _: events.Replayed(request.match, request.reason)
        )
        return pb.OrderReplayResponse(seq=seq)

    async def finish_tournament(
        self, request: pb.FinishTournamentRequest, token: str
    ) -> pb.FinishTournamentResponse:
        seq = await self._record_ruling(request, token, lambda _: events.Closed(request.reason))
        return pb.FinishTournamentResponse(seq=seq)

    async def enter_tournament(
        self, request: pb.EnterTournamentRequest, token: str
    ) -> pb.EnterTournamentResponse:
        self._tokens.check_operator(token)
        id = _id(request.tournament_id)
        key = self._tokens.request_key("operator", request.request_id, fields.payload(request))
        table = await asyncio.to_thread(_table, request.entrant)
        seq, index, state = await self._tournaments.enter(id, key, table, request.reason)
        entrant = state.plan.entrants[index]
        return pb.EnterTournamentResponse(
            seq=seq,
            name=entrant.name,
            version=len(state.versions[index]),
            token=self._entrant_token(id, index, entrant) if entrant.kind.has_token else None,
        )

    async def _read_definition(
        self, request: pb.CreateTournamentRequest | pb.SealTournamentRequest, token: str
    ) -> tuple[RequestKey, Definition]:
        self._tokens.check_operator(token)
        # A retry must mean what it meant at first, even if the game has gained a revision since.
        first = self._tokens.request_key("tournament", request.request_id, b"")
        rules = await self._tournaments.stored_revision(first)
        size, read = len(request.definition), partial(_definition, request.definition, rules)
        if size <= _MAX_SMALL_DEFINITION_BYTES:  # Only the operator sends these, so the size can be trusted.
            definition = await asyncio.to_thread(read)
        else:
            definition = await self._host.file_lanes[size].in_pool(read, size)
        key = self._tokens.request_key("tournament", request.request_id, definition.digest)
        return key, definition

    async def _record_ruling(
        self, request: RulingRequest, token: str, make: Callable[[TournamentState], events.Ruling]
    ) -> int:
        self._tokens.check_operator(token)
        key = self._tokens.request_key("operator", request.request_id, fields.payload(request))
        return await self._tournaments.record_ruling(_id(request.tournament_id), key, make)

    def _heartbeat(self) -> Heartbeat:
        return Heartbeat(server_time=self._host.time.now())

    def _entrant_tokens(self, id: str, plan: Plan) -> list[tournament_pb2.EntrantToken]:
        return [
            self._entrant_token(id, n, each) for n, each in enumerate(plan.entrants) if each.kind.has_token
        ]

    def _entrant_token(self, id: str, index: int, entrant: Entrant) -> tournament_pb2.EntrantToken:
        token, person = self._tokens.for_entrant(id, index), entrant.kind is Kind.PERSON
        link = person_link(url, id, token) if person and (url := self._tournaments.web_url) else ""
        return tournament_pb2.EntrantToken(entrant=entrant.name, token=token, person=person, link=link)


def _id(given: str) -> str:
    if not given:
        raise malformed("tournament_id is missing.")
    if not re.fullmatch("[0-9a-f]{32}", given):
        raise no_such_tournament(given)
    return given


def _entrant(state: TournamentState, name: str) -> int:
    return state.plan.find(fields.text(name, "entrant", 4 * lifecycle.MAX_NAME_LENGTH))


def _definition(text: str, rules: int | None) -> Definition:
    return read_definition(_table(text), rules=rules)


def _table(text: str) -> dict[str, Any]:
    try:
        is_json = text.lstrip().startswith("{")
        return (
            msgspec.json.Decoder(dict[str, Any], float_hook=Decimal).decode(text)
            if is_json
            else read_toml(text)
        )
    except (msgspec.DecodeError, RecursionError) as error:
        raise malformed(f"The definition cannot be read: {describe_error(error)}.") from None


def _message(overview: Overview) -> tournament_pb2.Tournament:
    status = f"TOURNAMENT_STATUS_{overview.summary.status.upper()}"
    values: dict[str, Any] = msgspec.to_builtins(overview.summary) | {"status": status}
    values["rulings"] = msgspec.to_builtins(overview.summary.all_rulings)
    values["explanation"] = msgspec.to_builtins(overview.explanation)
    del values["aborts"]
    return tournament_pb2.Tournament(create_time=overview.create_time, **values)
