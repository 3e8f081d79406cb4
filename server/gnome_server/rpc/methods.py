"""Every call of every service, apart from any one transport."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from gnome_api.v1 import match_service_pb2
from gnome_core.refusal import Refusal, malformed
from gnome_server.errors import HostCode
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.tokens import wrong_token
from gnome_server.hosting.tournaments import TournamentHost
from gnome_server.rpc.services.match_lobby import LobbyCalls
from gnome_server.rpc.services.match_operator import OperatorCalls
from gnome_server.rpc.services.match_seat import SeatCalls
from gnome_server.rpc.services.match_stream import StreamCalls
from gnome_server.rpc.services.replay import ReplayService
from gnome_server.rpc.services.rules import RulesService
from gnome_server.rpc.services.tournament import TournamentService


class MatchService(LobbyCalls, SeatCalls, StreamCalls, OperatorCalls):
    DESCRIPTOR = match_service_pb2.DESCRIPTOR.services_by_name["MatchService"]

    def __init__(self, host: MatchHost) -> None:
        self.host = host


class Call(NamedTuple):
    method: MethodDescriptor
    request_type: type[Message]
    handle: Callable[[Any, str], Any]
    """Takes the request, or a stream of them, and the bearer token. Returns a coroutine or a stream."""
    largest_request: int

    def parse(self, data: bytes) -> Message:
        """Done here and not by the transport, whose own failure would be INTERNAL and name no cause."""
        name, limit = self.method.input_type.name, self.largest_request
        if len(data) > limit:
            raise Refusal(
                HostCode.TOO_LARGE, "", f"The {name} has {len(data):,} bytes, and the limit is {limit:,}."
            )
        try:
            return self.request_type.FromString(data)
        except DecodeError:
            raise malformed(f"The bytes are not a {name}.") from None


def calls(host: MatchHost, tournaments: TournamentHost) -> Iterator[Call]:
    """From the descriptors, so that a call without its code stops the server from starting."""
    for service in (RulesService(), MatchService(host), ReplayService(host), TournamentService(tournaments)):
        for method in service.DESCRIPTOR.methods:
            name = re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower()
            log_bytes = host.settings.log_bytes if "log" in method.input_type.fields_by_name else 0
            largest = host.settings.request_bytes + log_bytes
            yield Call(method, GetMessageClass(method.input_type), getattr(service, name), largest)


def bearer_token(authorization: str) -> str:
    scheme, _, token = authorization.strip().partition(" ")
    if authorization and scheme.lower() != "bearer":
        raise wrong_token('The authorization must be "Bearer TOKEN".')
    return token.strip()
