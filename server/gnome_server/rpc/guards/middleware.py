"""What every call passes through on either endpoint: the API key, the limits, the metrics and the log."""

import asyncio
import re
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
from gnome_server.errors import log, too_many
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.rpc.guards.access import Access
from gnome_server.rpc.guards.rate_limit import RateLimiter, network_of
from gnome_server.rpc.methods import Method, bearer_token
from gnome_server.rpc.statuses import as_refusal, code_of
from gnome_server.settings import RATE_BEYOND_LOOPBACK

_FIRST_MESSAGE_SECONDS = 10
_SERVER_MADE_ID = re.compile(r"[0-9a-f]{32}")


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
        self._rate = RateLimiter(rate) if rate else None
        self._streams = 0
        self._calls = cache(host.metrics.calls.labels)
        self._seconds = cache(host.metrics.call_seconds.labels)
        host.metrics.streams.set_function(lambda: self._streams)

    def health(self) -> tuple[HTTPStatus, str]:
        if self.host.healthy:
            return HTTPStatus.OK, "serving\n"
        return HTTPStatus.SERVICE_UNAVAILABLE, "stopping\n" if self.host.draining else "store away\n"

    async def answer(self, method: Method, caller: Caller, data: bytes | Message) -> Message:
        began, request, code = time.perf_counter(), None, code_pb2.CANCELLED
        try:
            self.access.check_key(caller.api_key)
            token, request = bearer_token(caller.authorization), _parsed(method, data)
            if self._rate:
                await self._check_rate(self._rate, caller, request, token)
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
        """For a call whose client streams, `data` is an iterator of bytes."""
        request, code = None, code_pb2.CANCELLED
        self._streams += 1
        over_limit = self._streams > self.host.settings.streams
        try:
            self.access.check_key(caller.api_key)
            token, client_streams = bearer_token(caller.authorization), method.descriptor.client_streaming
            request = _parsed(method, await _first_message(data := aiter(data)) if client_streams else data)
            if self._rate:
                await self._check_rate(self._rate, caller, request, token)
            if over_limit and not await self._is_exempt(request, token):
                limit = self.host.settings.streams
                raise too_many(f"The server has reached its limit of {limit:,} open streams.")
            given = self._requests(method, caller, token, request, data) if client_streams else request
            async with aclosing(method.handle(given, token)) as responses:
                async for response in responses:
                    yield response
            code = code_pb2.OK
        except Exception as error:
            refusal, code = _refused(error, method, request)
            raise refusal from None
        finally:
            self._streams -= 1
            self._calls(caller.endpoint, method.descriptor.name, _status(code)).inc()

    async def _requests(
        self, method: Method, caller: Caller, token: str, first: Message, rest: AsyncIterator[bytes]
    ) -> AsyncIterator[Message]:
        yield first
        async for data in rest:
            if self._rate:
                await self._check_rate(self._rate, caller, first, token)
            yield method.parse(data)

    async def _check_rate(self, rate: RateLimiter, caller: Caller, request: Message, token: str) -> None:
        """A genuine token has a limit of its own, so that players behind one address do not share one."""
        name = self._credential(request, token) or network_of(caller.peer())
        if not (rate.allows(name) or await self._is_exempt(request, token)):
            raise too_many(f"The limit is {rate.per_second:,} requests a second from one caller.")

    async def _is_exempt(self, request: Message, token: str) -> bool:
        match_id, reads_header = _field(request, "match_id"), isinstance(request, pb.GetMatchRequest)
        return await self.host.is_exempt(match_id, self._credential(request, token), reads_header)

    def _credential(self, request: Message, token: str) -> str:
        """Returns the caller's token or invite if it is genuine for this request, or else an empty string."""
        tokens, given = self.host.tokens, token or _field(request, "invite").strip()
        if given and (tokens.is_genuine(given, _field(request, "match_id")) or tokens.is_entrant(token)):
            return given
        return ""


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


def _field(request: Message | None, name: str) -> str:
    return getattr(request.open if isinstance(request, pb.PlayRequest) else request, name, "")


def _refused(error: Exception, method: Method, request: Message | None) -> tuple[Refusal, Any]:
    """Logs the refusal's code, but not its message, which may name a card.

    An id is logged only if it has the form of the server's own, because any other may be a misplaced token.
    """
    ids = {kind: _field(request, f"{kind}_id") for kind in ("match", "tournament")}
    context = {kind: id for kind, id in ids.items() if _SERVER_MADE_ID.fullmatch(id)}
    context["call"] = method.descriptor.name
    refusal = as_refusal(error, **context)
    log.debug("refused", code=refusal.code, **context)
    return refusal, code_of(refusal)


_status = cache(code_pb2.Code.Name)
