"""The handlers of MatchService with which the operator inspects a match or intervenes in it."""

from collections.abc import Callable

from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_core.game import AnyGame
from gnome_core.log import lifecycle
from gnome_core.log.records import AnyEntry
from gnome_core.values import Command
from gnome_server.hosting.damage import DamagedLog
from gnome_server.hosting.matches import removal
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.tokens import OWNER
from gnome_server.rpc import fields, viewers
from gnome_server.wire import updates

RulingRequest = pb.AbortMatchRequest | pb.PauseMatchRequest | pb.ResumeMatchRequest

_MAX_PAGE_BYTES = 1024 * 1024


class OperatorHandlers:
    host: MatchHost

    async def abort_match(self, request: pb.AbortMatchRequest, token: str) -> pb.AbortMatchResponse:
        as_owner = self.host.tokens.role(token, fields.match_id(request.match_id)) == OWNER
        try:
            receipt = await self._intervene(request, token, lifecycle.Abort, as_owner)
        except DamagedLog:
            if as_owner:
                raise
            await removal.abort_damaged(self.host, request.match_id)
            receipt = match_pb2.Receipt(match_id=request.match_id)
        return pb.AbortMatchResponse(receipt=receipt)

    async def delete_match(self, request: pb.DeleteMatchRequest, token: str) -> pb.DeleteMatchResponse:
        self.host.tokens.check_operator(token, fields.match_id(request.match_id))
        await removal.delete(self.host, request.match_id)
        return pb.DeleteMatchResponse()

    async def pause_match(self, request: pb.PauseMatchRequest, token: str) -> pb.PauseMatchResponse:
        return pb.PauseMatchResponse(receipt=await self._intervene(request, token, lifecycle.Pause))

    async def resume_match(self, request: pb.ResumeMatchRequest, token: str) -> pb.ResumeMatchResponse:
        return pb.ResumeMatchResponse(receipt=await self._intervene(request, token, lifecycle.Resume))

    async def inspect_match(self, request: pb.InspectMatchRequest, token: str) -> pb.InspectMatchResponse:
        self.host.tokens.check_operator(token, fields.match_id(request.match_id))
        position = await self.host.read(request.match_id)
        snapshot = await viewers.snapshot(self.host, None, position)
        response, size = pb.InspectMatchResponse(snapshot=snapshot), 0
        for entry in await self.host.entries(position, request.after_seq):
            response.entries.append(_inspected(position.terms.game, entry))
            if (size := size + response.entries[-1].ByteSize()) > _MAX_PAGE_BYTES:
                break
        return response

    async def _intervene(
        self, request: RulingRequest, token: str, ruling: Callable[[str], Command], as_owner: bool = False
    ) -> match_pb2.Receipt:
        tokens, match_id = self.host.tokens, fields.match_id(request.match_id)
        if not as_owner:
            tokens.check_operator(token, match_id)
        key = tokens.request_key(
            "owner" if as_owner else "operator", request.request_id, fields.payload(request)
        )
        command = ruling(fields.text(request.reason, "reason", lifecycle.MAX_REASON_LENGTH))
        return updates.receipt(await self.host.intervene(match_id, key, command, as_owner))


def _inspected(game: AnyGame, entry: AnyEntry) -> pb.InspectedEntry:
    shared = isinstance(entry.command, lifecycle.SharedCommand)
    return pb.InspectedEntry(
        seq=entry.seq,
        seat=entry.by if isinstance(entry.by, int) else None,
        at=entry.at or 0,
        command=str(entry.command.__struct_config__.tag) if shared else game.notation(entry.command),
        hash=entry.hash,
        signed_text=entry.signed.text if entry.signed else "",
        signature=entry.signed.signature if entry.signed else "",
    )
