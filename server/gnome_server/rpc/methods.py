"""Lists every RPC method with its handler. Both transports serve this one list."""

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
from gnome_server.rpc.services.match_lobby import LobbyHandlers
from gnome_server.rpc.services.match_operator import OperatorHandlers
from gnome_server.rpc.services.match_seat import SeatHandlers
from gnome_server.rpc.services.match_stream import StreamHandlers
from gnome_server.rpc.services.replay import ReplayService
from gnome_server.rpc.services.rules import RulesService
from gnome_server.rpc.services.tournament import TournamentService


class MatchService(LobbyHandlers, SeatHandlers, StreamHandlers, OperatorHandlers):
    DESCRIPTOR = match_service_pb2.DESCRIPTOR.services_by_name["MatchService"]

    def __init__(self, host: MatchHost) -> None:
        self.host = host


class Method(NamedTuple):
    descriptor: MethodDescriptor
    request_type: type[Message]
    handle: Callable[..., Any]
    """This takes the request and the token, and returns a coroutine or a stream.

    If the client streams, it takes the stream of requests, the token and the caller's limits.
    """
    max_request_bytes: int

    def parse(self, data: bytes) -> Message:
        """Parses a request. If the transport did it, a failure would be INTERNAL and name no cause."""
        name, limit = self.descriptor.input_type.name, self.max_request_bytes
        if len(data) > limit:
            raise Refusal(
                HostCode.TOO_LARGE, "", f"The {name} has {len(data):,} bytes, and the limit is {limit:,}."
            )
        try:
            return self.request_type.FromString(data)
        except DecodeError:
            raise malformed(f"The bytes are not a {name}.") from None


def methods(host: MatchHost, tournaments: TournamentHost) -> Iterator[Method]:
    """Goes through the descriptors, so that a method without a handler stops the server from starting."""
    for service in (
        RulesService(),
        MatchService(host),
        ReplayService(host),
        TournamentService(host, tournaments),
    ):
        for method in service.DESCRIPTOR.methods:
            name = re.sub(r"(?<!^)(?=[A-Z])", "_", method.name).lower()
            log_bytes = host.settings.log_bytes if "log" in method.input_type.fields_by_name else 0
            max_bytes = host.settings.request_bytes + log_bytes
            yield Method(method, GetMessageClass(method.input_type), getattr(service, name), max_bytes)


def bearer_token(authorization: str) -> str:
    scheme, _, token = authorization.strip().partition(" ")
    if authorization and scheme.lower() != "bearer":
        raise wrong_token('The authorization must be "Bearer TOKEN".')
    return token.strip()
