"""Lets the asyncio client call a host in the same process, with no gRPC in between."""

from collections.abc import AsyncGenerator, Callable, Iterable
from typing import Any, cast

import grpc
from google.protobuf.message import Message

from gnome_client import AsyncClient, CallFailed
from gnome_client.errors import from_refusal
from gnome_core import Refusal
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.tournaments import TournamentHost
from gnome_server.rpc.guards.access import Access
from gnome_server.rpc.guards.middleware import Caller, CallGuard
from gnome_server.rpc.methods import methods
from gnome_server.rpc.statuses import code_of
from gnome_server.wire import updates

Metadata = Iterable[tuple[str, str]]


def in_process_client(host: MatchHost, tournaments: TournamentHost, patience: float) -> AsyncClient:
    return AsyncClient(cast(grpc.aio.Channel, _Channel(host, tournaments)), receipts=False, patience=patience)


class _Channel:
    """Has the part of a gRPC channel that the client uses. Messages are handed over without being encoded."""

    def __init__(self, host: MatchHost, tournaments: TournamentHost) -> None:
        self._guard = CallGuard(host, Access(), on_loopback=True)
        self._methods = {
            f"/{each.descriptor.containing_service.full_name}/{each.descriptor.name}": each
            for each in methods(host, tournaments)
        }

    def unary_unary(self, path: str, **codecs: object) -> Callable[..., Any]:
        async def call(request: Message, metadata: Metadata, timeout: float | None) -> Message:
            try:
                return await self._guard.answer(self._methods[path], _caller(metadata), request)
            except Refusal as refusal:
                raise _failure(refusal) from None

        return call

    def unary_stream(self, path: str, **codecs: object) -> Callable[..., Any]:
        return lambda data, metadata: _Stream(
            self._guard.stream(self._methods[path], _caller(metadata), data)
        )

    stream_stream = unary_stream

    async def close(self, grace: float | None) -> None:
        """There is nothing to close, since each stream ends with its reader."""


class _Stream:
    def __init__(self, responses: AsyncGenerator[Message, None]) -> None:
        self._responses = responses

    def __aiter__(self) -> "_Stream":
        return self

    async def __anext__(self) -> Message:
        try:
            return await anext(self._responses)
        except Refusal as refusal:
            raise _failure(refusal) from None

    def cancel(self) -> None:
        """Does nothing, because the event loop closes a generator that is no longer referred to."""


def _caller(metadata: Metadata) -> Caller:
    return Caller("local", dict(metadata).get("authorization", ""), "", lambda: "")


def _failure(refusal: Refusal) -> CallFailed:
    return from_refusal(updates.refusal(refusal), code_of(refusal))
