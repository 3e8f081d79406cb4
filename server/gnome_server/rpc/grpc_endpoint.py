"""Serves the calls over grpc.aio, with health and reflection."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from grpc_status import rpc_status

from gnome_server.rpc.calls import LARGEST_REQUEST_WITH_LOG, Call, bearer_token
from gnome_server.rpc.listening import cannot_listen, joined
from gnome_server.rpc.statuses import as_refusal, status_of

Context = grpc.aio.ServicerContext[Any, Any]

_OPTIONS = (
    ("grpc.so_reuseport", 0),  # Or a second server would share the port without a word.
    ("grpc.max_receive_message_length", LARGEST_REQUEST_WITH_LOG),
    # Find peers that have vanished, and let clients do the same without being told "too_many_pings".
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_ping_strikes", 0),
)


class GrpcEndpoint:
    def __init__(self, calls: Sequence[Call]) -> None:
        self._server = grpc.aio.server(options=_OPTIONS)
        self._health = health.aio.HealthServicer()
        services: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for call in calls:
            services[call.method.containing_service.full_name][call.method.name] = _handler(call)
        self._services = list(services)
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(*each) for each in services.items()]
        )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection.enable_server_reflection(
            [*services, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server
        )

    async def start(self, host: str, port: int) -> str:
        """Returns the address, with the port that was picked if it was 0."""
        try:
            port = self._server.add_insecure_port(joined(host, port))
        except RuntimeError:
            raise cannot_listen(host, port) from None
        await self._server.start()
        for service in ("", *self._services):
            await self._health.set(service, health_pb2.HealthCheckResponse.SERVING)
        return joined(host, port)

    async def stop(self, grace_seconds: float) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(grace_seconds)


def _handler(call: Call) -> Any:
    async def unary(data: bytes, context: Context) -> bytes:
        try:
            response: bytes = (await call.handle(call.parse(data), _token(context))).SerializeToString()
        except Exception as error:
            await _fail(call, context, error)
        return response

    async def stream(data: Any, context: Context) -> None:
        try:
            request = parsed(data) if call.method.client_streaming else call.parse(data)
            async with aclosing(call.handle(request, _token(context))) as responses:
                async for response in responses:
                    if not await _write(context, response.SerializeToString()):
                        return
        except Exception as error:
            await _fail(call, context, error)

    async def parsed(messages: AsyncIterator[bytes]) -> AsyncIterator[Any]:
        async for data in messages:
            yield call.parse(data)

    if call.method.client_streaming:
        return grpc.stream_stream_rpc_method_handler(stream)
    if call.method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(stream)
    return grpc.unary_unary_rpc_method_handler(unary)


def _token(context: Context) -> str:
    for key, value in context.invocation_metadata() or ():
        if key == "authorization":
            return bearer_token(str(value))
    return ""


async def _write(context: Context, data: bytes) -> bool:
    """False if the client has gone, which is no fault."""
    try:
        await context.write(data)
    except grpc.aio.BaseError:
        return False
    return True


async def _fail(call: Call, context: Context, error: Exception) -> None:
    status = rpc_status.to_status(status_of(as_refusal(error, call.method.name)))
    await context.abort(status.code, status.details, status.trailing_metadata)
