"""A client that cannot decode a status's details still learns a refusal's code and rule."""

import json
import struct

import grpc
import pytest

from gnome_api.v1 import match_service_pb2 as pb
from gnome_core import Refusal
from gnome_server.rpc.statuses import trailers_of
from tests.server.endpoints import fetch
from tests.server.raw_requests import command, raw
from tests.servers import ServerProcess, Table

ORIGIN = "http://127.0.0.1:1"
WATCH = pb.WatchMatchRequest(match_id="nowhere").SerializeToString()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("trailers"), "--cors-origin", ORIGIN, web=True) as server:
        yield server


@pytest.fixture(scope="module")
def illegal(server):
    """Returns a request that breaks rule S4, and its authorization."""
    with server.client() as client:
        table = Table(client)
        seat, prompt = table.prompted()
    return command(table, prompt, text="draw").SerializeToString(), f"Bearer {seat.ticket.token}"


def post(server, method, body, content_type, **headers):
    url = f"{server.web_url}/gnome_api.v1.MatchService/{method}"
    return fetch(url, body, content_type=content_type, origin=ORIGIN, **headers)


def plain_trailers(call):
    with pytest.raises(grpc.RpcError) as failed:
        call()
    return {name: value for name, value in failed.value.trailing_metadata() if name.startswith("gnome-")}


def test_grpc_sends_them_as_trailers(server, illegal):
    request, authorization = illegal
    with server.client() as client:
        submit, watch = raw(client, "SubmitCommand"), raw(client, "WatchMatch")
        refused = plain_trailers(lambda: submit(request, metadata=[("authorization", authorization)]))
        assert refused == {"gnome-code": "WRONG_PHASE", "gnome-rule": "S4"}
        assert plain_trailers(lambda: next(watch(WATCH))) == {"gnome-code": "NO_SUCH_MATCH"}


def test_a_unary_connect_call_has_them_as_headers_that_another_origin_may_read(server, illegal):
    request, authorization = illegal
    with post(server, "SubmitCommand", request, "application/proto", authorization=authorization) as response:
        exposed = response.headers["access-control-expose-headers"].split(", ")
        readable = {name: response.headers[name] for name in exposed}
    assert readable == {"trailer-gnome-code": "WRONG_PHASE", "trailer-gnome-rule": "S4"}


def test_a_connect_stream_has_them_in_its_last_frame(server):
    body = struct.pack(">BI", 0, len(WATCH)) + WATCH
    with post(server, "WatchMatch", body, "application/connect+proto") as response:
        assert json.loads(response.read()[5:])["metadata"] == {"gnome-code": ["NO_SUCH_MATCH"]}


@pytest.mark.parametrize("method", ["Nothing", "Play", "GetMatch/more"])
def test_an_unknown_connect_call_is_unimplemented(server, method):
    with post(server, method, b"{}", "application/json") as response:
        assert (response.status, json.load(response)["code"]) == (404, "unimplemented")
        assert response.headers["access-control-allow-origin"] == ORIGIN


def test_any_code_and_rule_of_a_plug_in_fit_in_a_header():
    assert trailers_of(Refusal("NO\r\n", "§4", "")) == [("gnome-code", "NO%0D%0A"), ("gnome-rule", "%C2%A74")]
