"""Makes a call on either endpoint in the same way, and returns its status."""

import json
import struct
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import grpc
from google.rpc import code_pb2

from gnome_api.v1.match_service_pb2 import PlayManyResponse
from tests.server.raw_requests import METHODS, raw


def fetch(url, body=None, context=None, **headers):
    """Returns the HTTP response, whatever its status."""
    request = Request(url, body, {name.replace("_", "-"): value for name, value in headers.items() if value})
    try:
        return build_opener(ProxyHandler({}), HTTPSHandler(context=context)).open(request, timeout=30)
    except HTTPError as response:
        return response


def method_of(request):
    return METHODS[type(request).__name__.removesuffix("Request")]


class Endpoint:
    def status(self, request, token="", api_key=""):
        """A stream counts as OK once it has sent a message. PlayMany has the status of its first seat."""
        with self.open(request, token, api_key) as status:
            return status


class Grpc(Endpoint):
    name = "grpc"

    def __init__(self, client):
        self._client = client

    @contextmanager
    def open(self, request, token="", api_key=""):
        method, data = method_of(request), request.SerializeToString()
        pairs = (("authorization", token and f"Bearer {token}"), ("x-api-key", api_key))
        route = raw(self._client, method.name)
        call = (route if method.server_streaming else route.future)(
            iter([data]) if method.client_streaming else data,
            metadata=[pair for pair in pairs if pair[1]],
            timeout=30,
        )
        try:
            first = next(call, None) if method.server_streaming else call.result()
            status = "OK"
            if method.name == "PlayMany" and first:
                status = code_pb2.Code.Name(PlayManyResponse.FromString(first).responses[0].status_code)
        except grpc.RpcError as error:
            status = error.code().name
        yield status
        call.cancel()


class Web(Endpoint):
    name = "web"

    def __init__(self, url, context=None):
        self._url, self._context = url, context

    @contextmanager
    def open(self, request, token="", api_key=""):
        method, data = method_of(request), request.SerializeToString()
        streams = method.server_streaming
        with fetch(
            f"{self._url}/{method.containing_service.full_name}/{method.name}",
            struct.pack(">BI", 0, len(data)) + data if streams else data,
            self._context,
            content_type="application/connect+proto" if streams else "application/proto",
            authorization=token and f"Bearer {token}",
            x_api_key=api_key,
        ) as response:
            error = json.load(response) if response.status != 200 else {}
            if streams and not error:
                is_end, size = struct.unpack(">BI", response.read(5))
                error = json.loads(response.read(size)).get("error", {}) if is_end else {}
            yield error.get("code", "ok").upper()


def endpoint_of(server, name):
    """`server` must be a ServerThread with a web port."""
    return Grpc(server.client) if name == "grpc" else Web(server.running.web_url)
