"""Serves the same calls to browsers with the Connect protocol, and the web page beside them."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from pathlib import Path
from typing import Any

import uvicorn
from connectrpc.code import Code
from connectrpc.compat import google_protobuf_codecs
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.message_factory import GetMessageClass
from google.rpc import code_pb2
from protobuf.wkt import Any as Packed
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from gnome_server.rpc.calls import Call, bearer_token
from gnome_server.rpc.listening import cannot_listen, joined
from gnome_server.rpc.statuses import as_refusal, status_of

PAGE = Path(__file__).parent.parent / "page"


class WebEndpoint:
    def __init__(self, calls: Sequence[Call], cors_origins: Sequence[str]) -> None:
        # A browser cannot stream requests, so it uses WatchMatch and SubmitCommand in place of Play.
        served = [_ConnectCall(call) for call in calls if not call.method.client_streaming]
        routes: list[BaseRoute] = [Route(each.path, each) for each in served]
        if PAGE.is_dir():
            routes.append(Mount("/", StaticFiles(directory=PAGE, html=True)))
        cors = Middleware(
            CORSMiddleware, allow_origins=cors_origins, allow_methods=["POST"], allow_headers=["*"]
        )
        app = Starlette(routes=routes, middleware=[cors])
        self._config = uvicorn.Config(
            app, lifespan="off", log_config=None, access_log=False, proxy_headers=False
        )
        self._server = _Server(self._config)

    async def start(self, host: str, port: int) -> str:
        """Returns the page's URL."""
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listener = socket.create_server((host.strip("[]"), port), family=family)
        except OSError:
            raise cannot_listen(host, port) from None
        self._serving = asyncio.create_task(self._server.serve([listener]))
        return f"http://{joined(host, listener.getsockname()[1])}"

    async def stop(self, grace_seconds: int) -> None:
        self._config.timeout_graceful_shutdown = grace_seconds
        self._server.should_exit = True
        await self._serving


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to whoever runs the whole server."""
        yield


class _ConnectCall(ConnectASGIApplication[Call]):
    """One application for each call, because each has its own size limit."""

    def __init__(self, call: Call) -> None:
        self._call = call
        method = call.method
        info: MethodInfo[Any, Any] = MethodInfo(
            name=method.name,
            service_name=method.containing_service.full_name,
            input=call.request_type,
            output=GetMessageClass(method.output_type),
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.SERVER_STREAM if method.server_streaming else StreamType.UNARY,
        )
        endpoint: Any = (
            Endpoint.server_stream(info, self._stream)
            if method.server_streaming
            else Endpoint.unary(info, self._unary)
        )
        super().__init__(
            service=call,
            endpoints=lambda _: {self.path: endpoint},
            read_max_bytes=call.largest_request,
            codecs=google_protobuf_codecs(),
        )

    @property
    def path(self) -> str:
        return f"/{self._call.method.containing_service.full_name}/{self._call.method.name}"

    async def _unary(self, request: Any, context: RequestContext[Any, Any]) -> Any:
        with self._failures():
            return await self._call.handle(request, _token(context))

    async def _stream(self, request: Any, context: RequestContext[Any, Any]) -> AsyncIterator[Any]:
        with self._failures():
            async with aclosing(self._call.handle(request, _token(context))) as responses:
                async for response in responses:
                    yield response

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            status = status_of(as_refusal(error, self._call.method.name))
            details = [Packed(type_url=detail.type_url, value=detail.value) for detail in status.details]
            raise ConnectError(Code[code_pb2.Code.Name(status.code)], status.message, details) from None


def _token(context: RequestContext[Any, Any]) -> str:
    return bearer_token(context.request_headers.get("authorization", ""))
