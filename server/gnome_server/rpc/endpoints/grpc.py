"""Serves the methods over grpc.aio, with the health and reflection services."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc
from grpc_status import rpc_status

from gnome_core.refusal import Refusal
from gnome_server.rpc.addresses import cannot_listen, joined
from gnome_server.rpc.guards.middleware import Caller, CallGuard
from gnome_server.rpc.methods import Method
from gnome_server.rpc.statuses import status_of, trailers_of

Context = grpc.aio.ServicerContext[Any, Any]

_OPTIONS = (
    ("grpc.so_reuseport", 0),  # Otherwise a second server would silently share the port.
    # Keepalives detect vanished peers. Clients may send them too, without getting "too_many_pings".
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_ping_strikes", 0),
    # When a server stops, all its watchers reconnect to another at once. By default, gRPC would start to drop
    # requests when 1,000 are pending.
    ("grpc.server.max_pending_requests", 20_000),
    ("grpc.server.max_pending_requests_hard_limit", 30_000),
)
_HEALTH_SECONDS = 0.2


class GrpcEndpoint:
    def __init__(self, methods: Sequence[Method], guard: CallGuard) -> None:
        max_size = ("grpc.max_receive_message_length", max(method.max_request_bytes for method in methods))
        self._guard = guard
        self._server = grpc.aio.server(options=(*_OPTIONS, max_size))
        self._health = health.aio.HealthServicer()
        services: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for method in methods:
            services[method.descriptor.containing_service.full_name][method.descriptor.name] = _handler(
                method, guard
            )
        self._services = list(services)
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(*each) for each in services.items()]
        )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection_pb2_grpc.add_ServerReflectionServicer_to_server(  # type: ignore[no-untyped-call]
            _Reflection([*services, health.SERVICE_NAME, reflection.SERVICE_NAME], guard), self._server
        )

    async def start(self, host: str, port: int) -> str:
        """Returns the address, with the port that was picked if it was 0."""
        try:
            if tls := self._guard.access.tls:
                credentials = grpc.ssl_server_credentials(
                    [(tls.key, tls.certificate)], tls.client_ca, require_client_auth=bool(tls.client_ca)
                )
                port = self._server.add_secure_port(joined(host, port), credentials)
            else:
                port = self._server.add_insecure_port(joined(host, port))
        except RuntimeError:
            raise cannot_listen(host, port) from None
        self._reporting = asyncio.create_task(self._report_health())
        await self._server.start()
        return joined(host, port)

    async def stop(self, grace_seconds: float) -> None:
        self._reporting.cancel()
        await self._health.enter_graceful_shutdown()
        await self._server.stop(grace_seconds)

    async def _report_health(self) -> None:
        statuses, reported = health_pb2.HealthCheckResponse, None
        while True:
            if (healthy := self._guard.host.healthy) != reported:
                for service in ("", *self._services):
                    await self._health.set(service, statuses.SERVING if healthy else statuses.NOT_SERVING)
                reported = healthy
            await asyncio.sleep(_HEALTH_SECONDS)


class _Reflection:
    """Serves reflection only to callers who have the API key."""

    def __init__(self, services: list[str], guard: CallGuard) -> None:
        self._servicer: Any = reflection.aio.ReflectionServicer(services)
        self._guard = guard

    async def ServerReflectionInfo(self, requests: Any, context: Context) -> AsyncIterator[Any]:
        try:
            self._guard.access.check_key(_caller(context).api_key)
        except Refusal as refusal:
            await _fail(context, refusal)
        async for response in self._servicer.ServerReflectionInfo(requests, context):
            yield response


def _handler(method: Method, guard: CallGuard) -> Any:
    async def unary(data: bytes, context: Context) -> bytes:
        try:
            response = await guard.answer(method, _caller(context), data)
        except Refusal as refusal:
            await _fail(context, refusal)
        return response.SerializeToString()

    async def stream(data: Any, context: Context) -> None:
        try:
            async with aclosing(guard.stream(method, _caller(context), data)) as responses:
                async for response in responses:
                    if not await _write(context, response.SerializeToString()):
                        return
        except Refusal as refusal:
            await _fail(context, refusal)

    if method.descriptor.client_streaming:
        return grpc.stream_stream_rpc_method_handler(stream)
    if method.descriptor.server_streaming:
        return grpc.unary_stream_rpc_method_handler(stream)
    return grpc.unary_unary_rpc_method_handler(unary)


def _caller(context: Context) -> Caller:
    metadata: dict[str, Any] = dict(iter(context.invocation_metadata() or ()))
    return Caller("grpc", metadata.get("authorization", ""), metadata.get("x-api-key", ""), context.peer)


async def _write(context: Context, data: bytes) -> bool:
    """Returns False if the client has disconnected, which is not an error."""
    try:
        await context.write(data)
    except grpc.aio.BaseError:
        return False
    return True


async def _fail(context: Context, refusal: Refusal) -> None:
    status = rpc_status.to_status(status_of(refusal))
    await context.abort(status.code, status.details, (*status.trailing_metadata, *trailers_of(refusal)))
