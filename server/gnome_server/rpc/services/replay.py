"""ReplayService."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from gnome_api.v1 import replay_service_pb2 as pb
from gnome_core import Refusal, Report
from gnome_core.audit.verifier import Verification, read_key
from gnome_core.engine.position import first_position
from gnome_core.engine.referee import Step
from gnome_core.log.match_file import read_log
from gnome_core.refusal import malformed
from gnome_server.errors import HostCode
from gnome_server.hosting.matches.cached_match import steps_after
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.rpc import fields
from gnome_server.wire import updates
from gnome_server.wire.converter import converter
from gnome_server.wire.updates import UpdateBuilder

_CHUNK = 256 * 1024


class ReplayService:
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["ReplayService"]

    def __init__(self, host: MatchHost) -> None:
        self.host = host

    async def export_log(
        self, request: pb.ExportLogRequest, token: str
    ) -> AsyncIterator[pb.ExportLogResponse]:
        self.host.tokens.viewer(token, fields.match_id(request.match_id))
        async for piece in self.host.export(request.match_id):
            for start in range(0, len(piece), _CHUNK):
                yield pb.ExportLogResponse(chunk=piece[start : start + _CHUNK])

    async def verify_log(self, request: pb.VerifyLogRequest, token: str) -> pb.VerifyLogResponse:
        receipts = [updates.receipts.unpack(receipt) for receipt in request.receipts]
        host_key = read_key(request.host_key) if request.host_key else None
        report = await self.host.verifier.verify(self._within_limit(request.log), receipts, host_key)
        reports = converter(Report, pb.VerifyLogResponse.DESCRIPTOR)
        return pb.VerifyLogResponse(**reports.pack(report))

    async def replay_match(
        self, request: pb.ReplayMatchRequest, token: str
    ) -> AsyncIterator[pb.ReplayMatchResponse]:
        lens = UpdateBuilder(request.viewer if request.HasField("viewer") else None, request.include_text)
        until = request.until_seq if request.HasField("until_seq") else None
        if until is not None and until < request.after_seq:
            raise malformed(f"until_seq is {until}, which is before after_seq, {request.after_seq}.")
        source = self._from_log(request.log) if request.HasField("log") else self._from_store(request, token)
        async with aclosing(source) as steps:
            async for step in steps:
                step.position.check_viewer(lens.viewer)
                if until is not None and step.entry.seq > until:
                    return
                if step.entry.seq > request.after_seq:
                    response: updates.Fields = {
                        "update": lens.update(step.entry, step.position, step.position.at, True)
                    }
                    yield pb.ReplayMatchResponse(**response)

    async def _from_store(self, request: pb.ReplayMatchRequest, token: str) -> AsyncGenerator[Step, None]:
        self.host.tokens.viewer(token, fields.match_id(request.match_id))
        ended = await self.host.ended(request.match_id)
        async for step in steps_after(self.host.store, first_position(ended.terms)):
            yield step

    async def _from_log(self, log: bytes) -> AsyncGenerator[Step, None]:
        with self.host.verifier.slot():
            file = await asyncio.to_thread(read_log, self._within_limit(log))
            verification = Verification(file, hosted=False)
            for step in verification:
                yield step
                await asyncio.sleep(0)
            verification.check()

    def _within_limit(self, log: bytes) -> bytes:
        if len(log) > (limit := self.host.settings.log_bytes):
            raise Refusal(
                HostCode.TOO_LARGE, "", f"The log is larger than the limit of {limit / 2**20:g} MiB."
            )
        return log
