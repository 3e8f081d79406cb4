"""Stops other sites from using a visitor's browser against the server."""

from collections.abc import Sequence
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gnome_server.rpc.addresses import is_known_host

# The page has a second policy, which pins its inline script by hash. A browser enforces both.
_POLICY = (
    b"connect-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = (
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),  # Otherwise nginx holds a stream's messages back until its buffer is full.
)


class WebGuard:
    def __init__(self, app: ASGIApp, host_names: Sequence[str] | None) -> None:
        """`host_names` are accepted in addition to loopback's names. If it is None, any name is accepted."""
        self._app = app
        self._host_names = host_names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        app = self._app
        if not is_known_host(Headers(scope=scope).get("host", ""), self._host_names):
            text = "This server is on loopback, and does not answer to that name. --allow-host adds a name.\n"
            app = PlainTextResponse(text, HTTPStatus.MISDIRECTED_REQUEST)
        await app(scope, receive, send_with_headers)
