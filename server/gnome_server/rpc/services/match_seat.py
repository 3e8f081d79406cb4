"""The handlers of MatchService for a seat's commands."""

from functools import partial

from gnome_api.v1 import game_pb2, match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_core import Refusal
from gnome_core.engine import referee
from gnome_core.engine.position import Position
from gnome_core.refusal import malformed
from gnome_core.values import Seat, Viewer
from gnome_server.hosting.matches.privacy import admitted_viewer
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.rpc import fields
from gnome_server.wire import updates
from gnome_server.wire.games import wire_for
from gnome_server.wire.updates import Fields


class SeatHandlers:
    host: MatchHost

    async def submit_command(self, request: pb.SubmitCommandRequest, token: str) -> pb.SubmitCommandResponse:
        seat = self.host.tokens.seat(token, fields.match_id(request.match_id))
        return pb.SubmitCommandResponse(receipt=match_pb2.Receipt(**await submit(self.host, seat, request)))

    async def validate_command(
        self, request: pb.ValidateCommandRequest, token: str
    ) -> pb.ValidateCommandResponse:
        seat = self.host.tokens.seat(token, fields.match_id(request.match_id))
        fields.check_move(request)
        position = await self.host.read(request.match_id)
        validate = partial(_validate, request, seat)
        return await self.host.work(position).run(("validate", seat), validate, position, request.ByteSize())

    async def preview_command(
        self, request: pb.PreviewCommandRequest, token: str
    ) -> pb.PreviewCommandResponse:
        viewer = await admitted_viewer(self.host, token, fields.match_id(request.match_id))
        fields.check_move(request)
        position = await self.host.read_as(request.match_id, viewer)
        preview = partial(_preview, request, viewer)
        return await self.host.work(position).run(("preview", viewer), preview, position, request.ByteSize())

    async def resign_match(self, request: pb.ResignMatchRequest, token: str) -> pb.ResignMatchResponse:
        seat = self.host.tokens.seat(token, fields.match_id(request.match_id))
        key = self.host.tokens.request_key(f"seat {seat}", request.request_id, fields.payload(request))
        receipt = await self.host.resign(
            request.match_id, seat, key, fields.signed(request.signature, "resign")
        )
        return pb.ResignMatchResponse(receipt=updates.receipt(receipt))


async def submit(host: MatchHost, seat: Seat, request: pb.SubmitCommandRequest) -> Fields:
    """SubmitCommand, Play and PlayMany share this, so a command sent on one can be retried on another."""
    key = host.tokens.request_key(f"seat {seat}", request.request_id, fields.payload(request))
    fields.check_move(request)
    if not request.prompt_id:
        raise malformed("prompt_id is missing. It is the snapshot's prompt.id.")
    if request.signature and not request.HasField("text"):
        raise malformed("A signed command must be sent as text.")
    signed = fields.signed(request.signature, request.text)
    receipt = await host.submit(
        request.match_id,
        seat,
        key,
        request.prompt_id,
        request.text if request.HasField("text") else partial(fields.command, request),
        signed,
        request.ByteSize(),
    )
    return updates.receipts.pack(receipt)


def _validate(
    request: pb.ValidateCommandRequest, seat: Seat, position: Position
) -> pb.ValidateCommandResponse:
    try:
        referee.check_may_answer(position, seat)
        command = referee.validate(position, seat, fields.move(request, position))
    except Refusal as refusal:
        return pb.ValidateCommandResponse(refusal=updates.refusal(refusal))
    return pb.ValidateCommandResponse(legal=True, text=position.terms.game.notation(command))


def _preview(
    request: pb.PreviewCommandRequest, viewer: Viewer, position: Position
) -> pb.PreviewCommandResponse:
    found = referee.preview(position, viewer, fields.move(request, position))
    arm = wire_for(position.terms.game).preview
    assert arm
    return pb.PreviewCommandResponse(preview=game_pb2.Preview(**arm.pack(found)))
