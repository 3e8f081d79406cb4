"""Serves the methods to browsers over the Connect protocol, and serves the web page."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from http import HTTPStatus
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
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from gnome_core.refusal import Refusal
from gnome_server.rpc.addresses import is_loopback, joined, listening_socket
from gnome_server.rpc.guards.browser import WebGuard
from gnome_server.rpc.guards.middleware import Caller, CallGuard
from gnome_server.rpc.methods import Method
from gnome_server.rpc.statuses import TRAILERS, status_of, trailers_of

PAGE = Path(__file__).parents[2] / "page"


class WebEndpoint:
    def __init__(self, methods: Sequence[Method], guard: CallGuard, cors_origins: Sequence[str]) -> None:
        self._guard = guard
        # A browser cannot stream requests, so it uses WatchMatch and SubmitCommand in place of Play.
        served = [
            _ConnectMethod(method, guard) for method in methods if not method.descriptor.client_streaming
        ]
        routes: list[BaseRoute] = [Route(each.path, each) for each in served]
        routes.append(Route("/healthz", self._health))
        routes.append(Route("/{path:path}", _unimplemented, methods=["POST"]))
        if PAGE.is_dir():
            routes.append(Mount("/", StaticFiles(directory=PAGE, html=True)))
        cors = Middleware(
            CORSMiddleware,
            allow_origins=cors_origins,
            allow_methods=["POST"],
            allow_headers=["*"],
            # Connect sends the trailers of a unary call as headers with this prefix.
            expose_headers=[f"trailer-{name}" for name in TRAILERS],
        )
        self._app = Starlette(routes=routes, middleware=[cors])

    async def start(self, host: str, port: int) -> str:
        """Returns the page's URL."""
        access, listener = self._guard.access, listening_socket(host, port)
        tls = access.tls
        self._config = uvicorn.Config(
            WebGuard(self._app, access.host_names if is_loopback(host) else None),
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ssl_context_factory=(lambda *_: tls.context) if tls else None,
        )
        self._server = _Server(self._config)
        self._serving = asyncio.create_task(self._server.serve([listener]))
        return f"{access.scheme}://{joined(host, listener.getsockname()[1])}"

    async def stop(self, grace_seconds: int) -> None:
        self._config.timeout_graceful_shutdown = grace_seconds
        self._server.should_exit = True
        await self._serving

    async def _health(self, request: Request) -> PlainTextResponse:
        status, text = self._guard.health()
        return PlainTextResponse(text, status)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Installs no signal handlers, because the program that runs the whole server has its own."""
        yield


class _ConnectMethod(ConnectASGIApplication[Method]):
    """Each method is an application of its own, because each has its own size limit."""

    def __init__(self, method: Method, guard: CallGuard) -> None:
        self._method = method
        self._guard = guard
        descriptor = method.descriptor
        info: MethodInfo[Any, Any] = MethodInfo(
            name=descriptor.name,
            service_name=descriptor.containing_service.full_name,
            input=method.request_type,
            output=GetMessageClass(descriptor.output_type),
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.SERVER_STREAM if descriptor.server_streaming else StreamType.UNARY,
        )
        endpoint: Any = (
            Endpoint.server_stream(info, self._stream)
            if descriptor.server_streaming
            else Endpoint.unary(info, self._unary)
        )
        super().__init__(
            service=method,
            endpoints=lambda _: {self.path: endpoint},
            read_max_bytes=method.max_request_bytes,
            codecs=google_protobuf_codecs(),
        )

    @property
    def path(self) -> str:
        return f"/{self._method.descriptor.containing_service.full_name}/{self._method.descriptor.name}"

    async def _unary(self, request: Any, context: RequestContext[Any, Any]) -> Any:
        with _refusals(context):
            return await self._guard.answer(self._method, _caller(context), request)

    async def _stream(self, request: Any, context: RequestContext[Any, Any]) -> AsyncIterator[Any]:
        with _refusals(context):
            async with aclosing(self._guard.stream(self._method, _caller(context), request)) as responses:
                async for response in responses:
                    yield response


async def _unimplemented(request: Request) -> JSONResponse:
    """A client that expects a stream reads only the HTTP status, and takes 404 to mean `unimplemented`."""
    message = "There is no such call on the web port. Calls that stream their requests need the gRPC port."
    return JSONResponse({"code": "unimplemented", "message": message}, HTTPStatus.NOT_FOUND)


@contextmanager
def _refusals(context: RequestContext[Any, Any]) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        context.response_trailers.update(trailers_of(refusal))
        status = status_of(refusal)
        details = [Packed(type_url=detail.type_url, value=detail.value) for detail in status.details]
        raise ConnectError(Code[code_pb2.Code.Name(status.code)], status.message, details) from None


def _caller(context: RequestContext[Any, Any]) -> Caller:
    header = context.request_headers.get
    return Caller(
        "web", header("authorization", ""), header("x-api-key", ""), lambda: context.client_address or ""
    )
