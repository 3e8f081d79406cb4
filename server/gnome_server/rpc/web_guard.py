"""What keeps other sites from using a visitor's browser against the server."""

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gnome_server.rpc.listening import is_known_host


class WebGuard:
    def __init__(self, app: ASGIApp, page: Path, host_names: Sequence[str] | None) -> None:
        """`host_names` are those that are taken besides loopback's own. None takes any."""
        self._app = app
        self._host_names = host_names
        self._headers = [
            (b"content-security-policy", _policy(page).encode()),
            (b"x-content-type-options", b"nosniff"),
            (b"x-frame-options", b"DENY"),
            (b"referrer-policy", b"no-referrer"),
            (b"cross-origin-opener-policy", b"same-origin"),
            (b"cache-control", b"no-store"),
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *self._headers]
            await send(message)

        app = self._app
        if not is_known_host(Headers(scope=scope).get("host", ""), self._host_names):
            text = "This server is on loopback, and does not go by that name. --allow-host adds a name.\n"
            app = PlainTextResponse(text, HTTPStatus.MISDIRECTED_REQUEST)
        await app(scope, receive, send_with_headers)


def _policy(page: Path) -> str:
    """Only the page's own inline scripts may run, and they may talk to nobody but this server."""
    html = page.read_text(encoding="utf-8") if page.is_file() else ""
    scripts = re.findall(r"<script\b[^>]*>(.*?)</script>", html, re.DOTALL)
    hashes = " ".join(f"'sha256-{b64encode(sha256(each.encode()).digest()).decode()}'" for each in scripts)
    allowed = hashes or "'none'"
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
