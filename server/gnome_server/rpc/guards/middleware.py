"""What every call passes through on either endpoint: the API key, the limits, the metrics and the log."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from functools import cache
from http import HTTPStatus
from typing import Any, NamedTuple

from google.protobuf.message import Message
from google.rpc import code_pb2

from gnome_api.v1 import match_service_pb2 as pb
from gnome_core.refusal import Refusal, malformed
from gnome_server.errors import log
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.rpc.fields import ids_to_log
from gnome_server.rpc.guards.access import Access
from gnome_server.rpc.guards.limits import CallerLimits, Claim, Limits
from gnome_server.rpc.methods import Method, bearer_token
from gnome_server.rpc.services.match_stream import MAX_BATCH_REQUESTS
from gnome_server.rpc.statuses import as_refusal, code_of
from gnome_server.settings import RATE_BEYOND_LOOPBACK

_FIRST_MESSAGE_SECONDS = 10


class Caller(NamedTuple):
    endpoint: str
    authorization: str
    api_key: str
    peer: Callable[[], str]


class CallGuard:
    """`answer` and `stream` take a request or its bytes, and raise only Refusal."""

    def __init__(self, host: MatchHost, access: Access, on_loopback: bool) -> None:
        self.host = host
        self.access = access
        if (rate := host.settings.rate) is None:
            rate = 0 if on_loopback else RATE_BEYOND_LOOPBACK
        self._limits = Limits(host, rate)
        self._calls = cache(host.metrics.calls.labels)
        self._seconds = cache(host.metrics.call_seconds.labels)
        host.metrics.streams.set_function(lambda: self._limits.streams)

    def health(self) -> tuple[HTTPStatus, str]:
        if self.host.healthy:
            return HTTPStatus.OK, "serving\n"
        return HTTPStatus.SERVICE_UNAVAILABLE, "stopping\n" if self.host.draining else "store away\n"

    async def answer(self, method: Method, caller: Caller, data: bytes | Message) -> Message:
        began, request, code = time.perf_counter(), None, code_pb2.CANCELLED
        try:
            self.access.check_key(caller.api_key)
            token, request = bearer_token(caller.authorization), _parsed(method, data)
            if self._limits.rate:
                await self._limits.check_rate(_claim(request, token), caller.peer)
            response: Message = await method.handle(request, token)
            code = code_pb2.OK
            return response
        except Exception as error:
            refusal, code = _refused(error, method, request)
            raise refusal from None
        finally:
            self._calls(caller.endpoint, method.descriptor.name, _status(code)).inc()
            self._seconds(method.descriptor.name).observe(time.perf_counter() - began)

    async def stream(self, method: Method, caller: Caller, data: Any) -> AsyncGenerator[Message, None]:
        """For a call whose client streams, `data` is an iterator of requests or of their bytes."""
        request, code = None, code_pb2.CANCELLED
        within_limit = self._limits.add_stream()
        try:
            self.access.check_key(caller.api_key)
            token, client_streams = bearer_token(caller.authorization), method.descriptor.client_streaming
            request = _parsed(method, await _first_message(data := aiter(data)) if client_streams else data)
            claims = _claims(request, token)
            await self._limits.check_rate(claims[0], caller.peer)
            if not within_limit:
                await self._limits.check_exempt(*claims)
            if client_streams:
                limits = CallerLimits(self._limits, caller.peer)
                responses = method.handle(_requests(method, request, data), token, limits)
            else:
                responses = method.handle(request, token)
            async with aclosing(responses):
                async for response in responses:
                    yield response
            code = code_pb2.OK
        except Exception as error:
            refusal, code = _refused(error, method, request)
            raise refusal from None
        finally:
            self._limits.streams -= 1
            self._calls(caller.endpoint, method.descriptor.name, _status(code)).inc()


async def _requests(method: Method, first: Message, rest: AsyncIterator[bytes]) -> AsyncIterator[Message]:
    yield first
    async for data in rest:
        yield _parsed(method, data)


def _parsed(method: Method, data: bytes | Message) -> Message:
    return method.parse(data) if isinstance(data, bytes) else data


async def _first_message(messages: AsyncIterator[bytes]) -> bytes:
    """Waits a limited time, so that a stream that sends nothing does not keep its place in the limit."""
    try:
        async with asyncio.timeout(_FIRST_MESSAGE_SECONDS):
            return await anext(messages, b"")
    except TimeoutError:
        raise malformed(
            f"The stream's first message did not come within {_FIRST_MESSAGE_SECONDS} s."
        ) from None


def _claim(request: Message, token: str) -> Claim:
    match_id, invite = (getattr(_opening(request), name, "") for name in ("match_id", "invite"))
    return Claim(match_id, token, invite, isinstance(request, pb.GetMatchRequest))


def _claims(request: Message, token: str) -> list[Claim]:
    """A PlayMany stream has no token of its own. It is admitted for the seats that it opens with."""
    seats = request.requests[:MAX_BATCH_REQUESTS] if isinstance(request, pb.PlayManyRequest) else []
    return [Claim(each.open.match_id, each.open.token) for each in seats] or [_claim(request, token)]


def _opening(request: Message | None) -> Message | None:
    return request.open if isinstance(request, pb.PlayRequest) else request


def _refused(error: Exception, method: Method, request: Message | None) -> tuple[Refusal, Any]:
    """Logs the refusal's code, but not its message, which may name a card."""
    context = ids_to_log(_opening(request)) | {"call": method.descriptor.name}
    refusal = as_refusal(error, **context)
    log.debug("refused", code=refusal.code, **context)
    return refusal, code_of(refusal)


_status = cache(code_pb2.Code.Name)
