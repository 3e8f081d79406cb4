"""Serves /metrics and /healthz on threads, so that a busy server can still be scraped."""

import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from gnome_core.refusal import Refusal
from gnome_server.rpc.addresses import is_known_host, is_loopback, joined, listening_socket
from gnome_server.rpc.guards.middleware import CallGuard
from gnome_server.rpc.methods import bearer_token


class MetricsEndpoint(ThreadingHTTPServer):
    def __init__(self, guard: CallGuard, host: str, port: int) -> None:
        listener = listening_socket(host, port)
        super().__init__((host, port), _Handler, bind_and_activate=False)
        self.socket.close()
        if tls := guard.access.tls:  # The handshake is left to the request's own thread.
            listener = tls.context.wrap_socket(listener, server_side=True, do_handshake_on_connect=False)
        self.socket = listener
        self.guard = guard
        self.host_names = guard.access.host_names if is_loopback(host) else None
        self.url = f"{guard.access.scheme}://{joined(host, listener.getsockname()[1])}/metrics"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.1,), name="metrics", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Ignores a failed handshake or a dropped connection, which is not the server's fault."""


class _Handler(BaseHTTPRequestHandler):
    server: MetricsEndpoint
    timeout = 10

    def do_GET(self) -> None:
        status, text = self._answer(self.path.partition("?")[0])
        self.send_response(status)
        self.send_header("content-type", CONTENT_TYPE_LATEST)
        self.send_header("content-length", str(len(body := text.encode())))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps scrapes out of the log."""

    def _answer(self, path: str) -> tuple[HTTPStatus, str]:
        guard, header = self.server.guard, self.headers.get
        if not is_known_host(header("host", ""), self.server.host_names):
            return HTTPStatus.MISDIRECTED_REQUEST, "This server does not answer to that name.\n"
        if path == "/healthz":
            return guard.health()
        if path != "/metrics":
            return HTTPStatus.NOT_FOUND, "There are /metrics and /healthz.\n"
        # A bearer token is accepted too, because it is easier to configure in Prometheus than a custom
        # header.
        try:
            guard.access.check_key(header("x-api-key") or bearer_token(header("authorization", "")))
        except Refusal as refusal:
            return HTTPStatus.UNAUTHORIZED, f"{refusal}\n"
        return HTTPStatus.OK, generate_latest(guard.host.metrics.registry).decode()
