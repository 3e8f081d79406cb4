"""The handlers of ReplayService."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from functools import partial

from gnome_api.v1 import replay_service_pb2 as pb
from gnome_core import Report
from gnome_core.audit.verifier import read_key
from gnome_core.engine.position import Position
from gnome_core.log.records import AnyEntry
from gnome_core.refusal import malformed
from gnome_server.hosting import uploaded_logs
from gnome_server.hosting.matches.cached_match import MatchStep
from gnome_server.hosting.matches.privacy import admitted_viewer
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.matches.work import MatchWork
from gnome_server.rpc import fields
from gnome_server.wire import updates
from gnome_server.wire.converter import converter
from gnome_server.wire.updates import UpdateBuilder


class ReplayService:
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["ReplayService"]

    def __init__(self, host: MatchHost) -> None:
        self.host = host

    async def export_log(
        self, request: pb.ExportLogRequest, token: str
    ) -> AsyncIterator[pb.ExportLogResponse]:
        await admitted_viewer(self.host, token, fields.match_id(request.match_id))
        async for piece in self.host.export(request.match_id):
            for chunk in fields.chunks(piece):
                yield pb.ExportLogResponse(chunk=chunk)

    async def verify_log(self, request: pb.VerifyLogRequest, token: str) -> pb.VerifyLogResponse:
        return await self.host.uploaded_logs.check(request.log, partial(_verify, request))

    async def replay_match(
        self, request: pb.ReplayMatchRequest, token: str
    ) -> AsyncIterator[pb.ReplayMatchResponse]:
        builder = UpdateBuilder(request.viewer if request.HasField("viewer") else None, request.include_text)
        until = request.until_seq if request.HasField("until_seq") else None
        if until is not None and until < request.after_seq:
            raise malformed(f"until_seq is {until}, which is before after_seq, {request.after_seq}.")
        uploaded = MatchWork(self.host.pool) if request.HasField("log") else None
        steps: AsyncGenerator[MatchStep, None]
        if uploaded:
            steps = self.host.uploaded_logs.replay(request.log, until, uploaded)
        else:
            await admitted_viewer(self.host, token, fields.match_id(request.match_id))
            steps = self.host.replay(request.match_id)
        async with aclosing(steps):
            async for step in steps:
                entry, position = step.entry, step.position
                position.check_viewer(builder.viewer)
                if until is not None and entry.seq > until:
                    return
                if entry.seq > request.after_seq:
                    work = uploaded or self.host.work(position)
                    yield await work.run("replay", partial(_replayed, builder, entry), position)


def _verify(request: pb.VerifyLogRequest) -> pb.VerifyLogResponse:
    receipts = [updates.receipts.unpack(receipt) for receipt in request.receipts]
    host_key = read_key(request.host_key) if request.host_key else None
    report = uploaded_logs.verify(request.log, receipts, list(request.receipt_files), host_key)
    return pb.VerifyLogResponse(**converter(Report, pb.VerifyLogResponse.DESCRIPTOR).pack(report))


def _replayed(builder: UpdateBuilder, entry: AnyEntry, position: Position) -> pb.ReplayMatchResponse:
    response: updates.Fields = {"update": builder.update([entry], position, position.at, True)}
    return pb.ReplayMatchResponse(**response)
