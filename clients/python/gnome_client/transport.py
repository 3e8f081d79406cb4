"""The call plumbing that both clients share: routing, metadata, retry delays and resuming a stream."""

import random
import re
import time
import uuid
from functools import cache
from typing import Any, TypeVar

from google.protobuf.descriptor import Descriptor, MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from gnome_api.v1 import match_pb2
from gnome_api.v1.match_service_pb2 import WatchMatchRequest
from gnome_client.errors import CallFailed

M = TypeVar("M", bound=Message)

CHANNEL_OPTIONS = (
    ("grpc.max_receive_message_length", 64 * 1024 * 1024),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Otherwise a new channel would share the connection of the one that it replaces.
    ("grpc.use_local_subchannel_pool", 1),
    # Pings find a server that has vanished or frozen within 15 seconds, which is sooner than heartbeats do.
    ("grpc.keepalive_time_ms", 5000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.min_reconnect_backoff_ms", 10_000),  # Despite its name, this is the time allowed for connecting.
    ("grpc.http2.max_pings_without_data", 0),
)
_LOOPBACK = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?", re.IGNORECASE)
_TIMEOUT_SECONDS = 20.0
OVER = (match_pb2.STATUS_FINISHED, match_pb2.STATUS_ABORTED)


def channel_options(address: str) -> tuple[tuple[str, int], ...]:
    """gRPC sends every address to `https_proxy`, but a proxy cannot reach this machine's loopback."""
    return (*CHANNEL_OPTIONS, ("grpc.enable_http_proxy", not _LOOPBACK.fullmatch(address)))


@cache
def _method(request: Descriptor) -> MethodDescriptor:
    for service in request.file.services_by_name.values():
        for method in service.methods:
            if method.input_type is request:
                return method
    raise TypeError(f"{request.full_name} is not the request of any call")


class Routes:
    """Finds the RPC for a request. Each RPC has its own request type, so the type identifies it."""

    def __init__(self, channel: Any, api_key: str) -> None:
        self.channel = channel
        self._api_key = api_key
        self._routes: dict[type[Message], Any] = {}

    def route(self, kind: type[Message]) -> Any:
        if kind not in self._routes:
            method = _method(kind.DESCRIPTOR)
            shape = "_".join(
                "stream" if many else "unary" for many in (method.client_streaming, method.server_streaming)
            )
            self._routes[kind] = getattr(self.channel, shape)(
                f"/{method.containing_service.full_name}/{method.name}",
                request_serializer=kind.SerializeToString,
                response_deserializer=GetMessageClass(method.output_type).FromString,
            )
        return self._routes[kind]

    def metadata(self, token: str) -> tuple[tuple[str, str], ...]:
        pairs = (("authorization", token and f"Bearer {token}"), ("x-api-key", self._api_key))
        return tuple(pair for pair in pairs if pair[1])


def with_request_id(request: M) -> M:
    """Returns a copy with a new `request_id` if that field is empty. The id makes retries idempotent."""
    if getattr(request, "request_id", None) != "":
        return request
    copy = type(request)(request_id=str(uuid.uuid4()))  # type: ignore[call-arg]
    copy.MergeFrom(request)
    return copy


def has_heartbeats(request: Message) -> bool:
    return "heartbeat" in _method(request.DESCRIPTOR).output_type.fields_by_name


def timeout_for(request: Message) -> float | None:
    """A request that carries a log has no time-out, because the work grows with the length of the log."""
    return None if hasattr(request, "log") else _TIMEOUT_SECONDS


class Backoff:
    """Exponential backoff with jitter, which gives up when failures have lasted for `max_seconds`."""

    def __init__(self, max_seconds: float) -> None:
        self._max_seconds = max_seconds
        self.reset()

    def reset(self) -> None:
        self._failing_since: float | None = None
        self._delay = 0.02

    def delay_after(self, failure: CallFailed) -> float:
        """Returns the seconds to wait before a retry, or raises the failure if there should be none."""
        self._failing_since = self._failing_since or time.monotonic()
        if not failure.may_pass or time.monotonic() - self._failing_since >= self._max_seconds:
            raise failure from None
        self._delay = min(2 * self._delay, 1.0)
        return random.uniform(self._delay / 2, self._delay)


class Cursor:
    """Tracks how far a match has been watched, so that a resumed stream skips and repeats nothing."""

    def __init__(self, match_id: str, after_seq: int, include_text: bool) -> None:
        self.request = WatchMatchRequest(match_id=match_id, after_seq=after_seq, include_text=include_text)
        self.over = False
        self._had_prompt: bool | None = None

    def advance(self, update: match_pb2.Update) -> bool:
        """Moves past the update. Returns False if it only repeats the last one, as it may after a resume."""
        has_prompt = update.snapshot.HasField("prompt")
        repeat = update.seq == self.request.after_seq and has_prompt == self._had_prompt
        self.request.after_seq, self._had_prompt = update.seq, has_prompt
        self.over = update.snapshot.status in OVER
        return not repeat
