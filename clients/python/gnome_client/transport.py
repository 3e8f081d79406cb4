"""What the sync and asyncio clients share about making calls: routes, metadata, patience and resuming."""

import random
import time
import uuid
from functools import cache
from typing import Any, TypeVar

import grpc
from google.protobuf.descriptor import Descriptor, MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from gnome_api.v1 import match_pb2
from gnome_api.v1.match_service_pb2 import WatchMatchRequest
from gnome_client.errors import CallFailed, from_rpc

M = TypeVar("M", bound=Message)

CHANNEL_OPTIONS = (
    ("grpc.max_receive_message_length", 64 * 1024 * 1024),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Without pings, a stream whose server has vanished would wait for ever.
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
)
ATTEMPT_SECONDS = 20.0
OVER = (match_pb2.STATUS_FINISHED, match_pb2.STATUS_ABORTED)


@cache
def _method(request: Descriptor) -> MethodDescriptor:
    for service in request.file.services_by_name.values():
        for method in service.methods:
            if method.input_type is request:
                return method
    raise TypeError(f"{request.full_name} is not the request of any call")


class Routes:
    """Each call has a request type of its own, so the request says where it goes."""

    def __init__(self, channel: Any, api_key: str) -> None:
        self._channel = channel
        self._api_key = api_key
        self._routes: dict[type[Message], Any] = {}

    def route(self, kind: type[Message]) -> Any:
        if kind not in self._routes:
            method = _method(kind.DESCRIPTOR)
            shape = "_".join(
                "stream" if many else "unary" for many in (method.client_streaming, method.server_streaming)
            )
            self._routes[kind] = getattr(self._channel, shape)(
                f"/{method.containing_service.full_name}/{method.name}",
                request_serializer=kind.SerializeToString,
                response_deserializer=GetMessageClass(method.output_type).FromString,
            )
        return self._routes[kind]

    def metadata(self, token: str) -> tuple[tuple[str, str], ...]:
        pairs = (("authorization", token and f"Bearer {token}"), ("x-api-key", self._api_key))
        return tuple(pair for pair in pairs if pair[1])


def with_request_id(request: M) -> M:
    """A copy with a fresh id if it needs one. Every retry then carries the same id, which makes it safe."""
    if getattr(request, "request_id", None) != "":
        return request
    copy = type(request)(request_id=str(uuid.uuid4()))  # type: ignore[call-arg]
    copy.MergeFrom(request)
    return copy


def attempt_seconds(request: Message) -> float | None:
    """Checking a log takes as long as the log is."""
    return None if hasattr(request, "log") else ATTEMPT_SECONDS


class Patience:
    """Says how long to wait after each failure, until failures have gone on for too long."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.restore()

    def restore(self) -> None:
        self._since: float | None = None
        self._wait = 0.02

    def wait_after(self, error: grpc.RpcError | None) -> float:
        """Raises CallFailed if trying again is of no use. None is a stream that ended too soon."""
        failure = (
            from_rpc(error) if error else CallFailed(grpc.StatusCode.UNAVAILABLE, "The stream ended early.")
        )
        self._since = self._since or time.monotonic()
        if not failure.may_pass or time.monotonic() - self._since >= self._seconds:
            raise failure from None
        self._wait = min(2 * self._wait, 1.0)
        return random.uniform(self._wait / 2, self._wait)


class Cursor:
    """How far a match has been followed, so that a resumed stream reads like one that was never cut."""

    def __init__(self, match_id: str, after_seq: int, include_text: bool) -> None:
        self.request = WatchMatchRequest(match_id=match_id, after_seq=after_seq, include_text=include_text)
        self.over = False
        self._had_prompt: bool | None = None

    def is_news(self, update: match_pb2.Update) -> bool:
        has_prompt = update.snapshot.HasField("prompt")
        repeat = update.seq == self.request.after_seq and has_prompt == self._had_prompt
        self.request.after_seq, self._had_prompt = update.seq, has_prompt
        self.over = update.snapshot.status in OVER
        return not repeat
