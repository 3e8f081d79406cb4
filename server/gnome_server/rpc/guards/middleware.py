"""What every call passes on either endpoint: the API key, the limits, the metrics and the log."""

import asyncio
import re
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, suppress
from functools import cache
from http import HTTPStatus
from typing import Any, NamedTuple

from google.protobuf.message import Message
from google.rpc import code_pb2

from gnome_api.v1 import match_service_pb2 as pb
from gnome_core.engine.position import Status
from gnome_core.refusal import Refusal, malformed
from gnome_server.errors import log, too_many
from gnome_server.hosting.tokens import OPERATOR
from gnome_server.hosting.tournaments import TournamentHost
from gnome_server.rpc.guards.access import Access
from gnome_server.rpc.guards.rate_limit import Rate, network_of
from gnome_server.rpc.methods import Call, bearer_token
from gnome_server.rpc.statuses import as_refusal, code_of
from gnome_server.settings import RATE_BEYOND_LOOPBACK

_OPENING_SECONDS = 10
_ENTRANT = "entrant"
_OUR_ID = re.compile(r"[0-9a-f]{32}")


class Caller(NamedTuple):
    endpoint: str
    authorization: str
    api_key: str
    peer: Callable[[], str]


class Gate:
    """`answer` and `stream` take a request or its bytes, and raise nothing but Refusal."""

    def __init__(self, tournaments: TournamentHost, access: Access, on_loopback: bool) -> None:
        self.host = host = tournaments.host
        self.access = access
        self._tournaments = tournaments
        if (rate := host.settings.rate) is None:
            rate = 0 if on_loopback else RATE_BEYOND_LOOPBACK
        self._rate = Rate(rate) if rate else None
        self._streams = 0
        self._calls = cache(host.metrics.calls.labels)
        self._seconds = cache(host.metrics.call_seconds.labels)
        host.metrics.streams.set_function(lambda: self._streams)

    def health(self) -> tuple[HTTPStatus, str]:
        if self.host.healthy:
            return HTTPStatus.OK, "serving\n"
        return HTTPStatus.SERVICE_UNAVAILABLE, "stopping\n" if self.host.matches.closing else "store away\n"

    async def answer(self, call: Call, caller: Caller, data: bytes | Message) -> Message:
        began, request, code = time.perf_counter(), None, code_pb2.CANCELLED
        try:
            self.access.check_key(caller.api_key)
            token, request = bearer_token(caller.authorization), _parsed(call, data)
            if self._rate:
                await self._check_rate(self._rate, caller, request, token)
            response: Message = await call.handle(request, token)
            code = code_pb2.OK
            return response
        except Exception as error:
            refusal, code = _refused(error, call, request)
            raise refusal from None
        finally:
            self._calls(caller.endpoint, call.method.name, _status(code)).inc()
            self._seconds(call.method.name).observe(time.perf_counter() - began)

    async def stream(self, call: Call, caller: Caller, data: Any) -> AsyncGenerator[Message, None]:
        """For a call whose client streams, `data` is an iterator of bytes."""
        request, code = None, code_pb2.CANCELLED
        self._streams += 1
        crowded = self._streams > self.host.settings.streams
        try:
            self.access.check_key(caller.api_key)
            token, many = bearer_token(caller.authorization), call.method.client_streaming
            request = _parsed(call, await _opening(data := aiter(data)) if many else data)
            if self._rate:
                await self._check_rate(self._rate, caller, request, token)
            if crowded and not await self._is_spared(request, token):
                raise too_many(f"The server has its limit of {self.host.settings.streams:,} open streams.")
            given = self._requests(call, caller, token, request, data) if many else request
            async with aclosing(call.handle(given, token)) as responses:
                async for response in responses:
                    yield response
            code = code_pb2.OK
        except Exception as error:
            refusal, code = _refused(error, call, request)
            raise refusal from None
        finally:
            self._streams -= 1
            self._calls(caller.endpoint, call.method.name, _status(code)).inc()

    async def _requests(
        self, call: Call, caller: Caller, token: str, first: Message, rest: AsyncIterator[bytes]
    ) -> AsyncIterator[Message]:
        yield first
        async for data in rest:
            if self._rate:
                await self._check_rate(self._rate, caller, first, token)
            yield call.parse(data)

    async def _check_rate(self, rate: Rate, caller: Caller, request: Message, token: str) -> None:
        """A genuine token is a caller of its own, so that players behind one address do not share a limit."""
        name = self._genuine(request, token) or network_of(caller.peer())
        if not (rate.allows(name) or await self._is_spared(request, token)):
            raise too_many(f"The limit is {rate.per_second:,} requests a second from one caller.")

    async def _is_spared(self, request: Message, token: str) -> bool:
        """No crowd may lock the operator out, or cost a tournament's entrant a game."""
        match_id, genuine = _field(request, "match_id"), self._genuine(request, token)
        if genuine.startswith((OPERATOR, _ENTRANT)):
            return True
        if live := self.host.matches.cached(match_id):
            # Before it joins, an entrant reads the header, for which it has no token.
            reads_header = isinstance(request, pb.GetMatchRequest) and live.position.status is Status.JOINING
            return live.expire_time is None and bool(genuine or reads_header)
        row = await self.host.store.match(match_id) if genuine else None
        return row is not None and row.expire_time is None

    def _genuine(self, request: Message, token: str) -> str:
        """The token or invite, if this host made it for what the request is about."""
        given = token or _field(request, "invite").strip()
        if given and self.host.tokens.is_genuine(given, _field(request, "match_id")):
            return given
        with suppress(Refusal):
            self._tournaments.entrant(token)
            return token
        return ""


def _parsed(call: Call, data: bytes | Message) -> Message:
    return call.parse(data) if isinstance(data, bytes) else data


async def _opening(messages: AsyncIterator[bytes]) -> bytes:
    """A stream that never says what it is for must not hold its place."""
    try:
        async with asyncio.timeout(_OPENING_SECONDS):
            return await anext(messages, b"")
    except TimeoutError:
        raise malformed(f"The stream's first message did not come within {_OPENING_SECONDS} s.") from None


def _field(request: Message | None, name: str) -> str:
    return getattr(request.open if isinstance(request, pb.PlayRequest) else request, name, "")


def _refused(error: Exception, call: Call, request: Message | None) -> tuple[Refusal, Any]:
    """The log gets no message, which may name a card, and no id but ours, lest it be a misplaced token."""
    ids = {kind: _field(request, f"{kind}_id") for kind in ("match", "tournament")}
    context = {"call": call.method.name} | {kind: id for kind, id in ids.items() if _OUR_ID.fullmatch(id)}
    refusal = as_refusal(error, **context)
    log.debug("refused", code=refusal.code, **context)
    return refusal, code_of(refusal)


_status = cache(code_pb2.Code.Name)
