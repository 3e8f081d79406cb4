"""TLS, client certificates and the API key apply on every port."""

import os
import ssl
import subprocess
from http.client import HTTPException

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from gnome_api.v1.rules_service_pb2 import ListGamesRequest
from gnome_client import Client
from gnome_core import Refusal
from gnome_server.rpc.addresses import CannotListen
from gnome_server.rpc.endpoints import web
from gnome_server.rpc.guards.access import Access, Tls
from tests.programs import program
from tests.server.endpoints import Grpc, Web, fetch
from tests.server.raw_requests import METHODS
from tests.servers import ServerProcess, ServerThread, gnomes_command

KEY = "the-api-key"
ISSUED = "-CA ca.crt -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"


@pytest.fixture(scope="module")
def pems(tmp_path_factory):
    """Makes NAME.crt and NAME.key for a CA, for a server and a client that it signed, and for a stranger."""
    folder = tmp_path_factory.mktemp("pems")
    ca = "-addext keyUsage=keyCertSign"
    for name, how in (("ca", ca), ("server", ISSUED), ("client", ISSUED), ("stranger", "")):
        line = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} {how}"
        command = [program("openssl"), *line.split(), "-keyout", f"{name}.key", "-out", f"{name}.crt"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


def credentials(pems, name=None):
    """Returns client credentials for gRPC, and an SSL context for HTTPS."""
    context = ssl.create_default_context(cafile=pems / "ca.crt")
    own = [pems / f"{name}.key", pems / f"{name}.crt"] if name else []
    if own:
        context.load_cert_chain(*own[::-1])
    return grpc.ssl_channel_credentials(*(each.read_bytes() for each in (pems / "ca.crt", *own))), context


@pytest.fixture(scope="module")
def guarded(pems):
    """A server with TLS and an API key, whose files are saved as Windows editors save them."""
    (pems / "key.txt").write_text(f" {KEY} \r\n", encoding="utf-16")
    for name in ("server.crt", "server.key"):
        (pems / f"saved-{name}").write_text((pems / name).read_text().replace("\n", " \r\n"), "utf-8-sig")
    flags = ("--tls-cert", pems / "saved-server.crt", "--tls-key", pems / "saved-server.key")
    env = {"GNOMES_API_KEY_FILE": str(pems / "key.txt"), "GNOMES_LOG_LEVEL": "debug"}
    with ServerProcess(pems, *flags, web=True, metrics=True, env=env) as server:
        yield server
    assert KEY not in server.stderr.read_text()


def test_every_call_on_both_endpoints_needs_the_api_key(guarded, pems):
    for_grpc, context = credentials(pems)
    with guarded.client(credentials=for_grpc) as client:
        for endpoint in (Grpc(client), Web(guarded.web_url, context)):
            for method in METHODS.values():
                if endpoint.name == "grpc" or not method.client_streaming:
                    request = GetMessageClass(method.input_type)()
                    for key in ("", KEY[:-1], KEY.upper()):
                        assert endpoint.status(request, "wrong-token", key) == "UNAUTHENTICATED", method.name
                    assert endpoint.status(request, "wrong-token", KEY) != "UNAUTHENTICATED" or (
                        method.name == "JoinMatch"  # It has no invite.
                    )
    with guarded.client(credentials=for_grpc, api_key=KEY) as client:
        assert client.create_match("sweet").match_id


def test_health_needs_no_key_but_reflection_and_metrics_do(guarded, pems):
    for_grpc, context = credentials(pems)
    with grpc.secure_channel(guarded.address, for_grpc) as channel:
        assert health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest()).status == 1
        with pytest.raises(grpc.RpcError, match="API key"):
            ProtoReflectionDescriptorDatabase(channel).get_services()
    for url in (guarded.web_url, guarded.metrics_url.removesuffix("/metrics")):
        assert fetch(f"{url}/healthz", None, context).read() == b"serving\n"
    headers = ({}, {"x_api_key": "é"}, {"x_api_key": KEY}, {"authorization": f"Bearer {KEY}"})
    assert [fetch(guarded.metrics_url, None, context, **each).status for each in headers] == [
        401,
        401,
        200,
        200,
    ]


def test_no_port_with_tls_answers_in_the_clear(guarded):
    with guarded.client() as client:
        assert Grpc(client).status(ListGamesRequest(), api_key=KEY) == "UNAVAILABLE"
    for url in (guarded.web_url, guarded.metrics_url):
        with pytest.raises((OSError, HTTPException)):
            fetch(url.replace("https:", "http:"))


def test_client_certificates_are_required_on_every_port(pems, tmp_path):
    access = Access(tls=Tls(pems / "server.crt", pems / "server.key", pems / "ca.crt"))
    with ServerThread(
        tmp_path / "db", serving={"access": access, "web_port": 0, "metrics_port": 0}
    ) as server:
        for name, admitted in ((None, False), ("stranger", False), ("client", True)):
            for_grpc, context = credentials(pems, name)
            with Client(server.address, credentials=for_grpc) as client:
                assert Grpc(client).status(ListGamesRequest()) == ("OK" if admitted else "UNAVAILABLE")
            for url in (f"{server.running.web_url}/healthz", server.running.metrics_url):
                if admitted:
                    assert fetch(url, None, context).status == 200
                else:
                    with pytest.raises(OSError):  # noqa: PT011 - TLS 1.3 refuses in more ways than one.
                        fetch(url, None, context)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_the_server_and_the_command_line_read_the_same_pem_files(pems, tmp_path, run, encoding):
    def saved(name):
        (tmp_path / name).write_text((pems / name).read_text().replace("\n", " \r\n"), encoding)
        return tmp_path / name

    access = Access(tls=Tls(saved("server.crt"), saved("server.key"), saved("ca.crt")))
    flags = ("--tls-ca", saved("ca.crt"), "--tls-cert", saved("client.crt"), "--tls-key", saved("client.key"))
    with ServerThread(tmp_path / "db", serving={"access": access}) as server:
        ran = run("match", "list", "--server", server.address, *flags)
    assert ran.code == 0, ran.err


def test_system_means_the_authorities_that_this_machine_trusts(pems, guarded):
    def listing(trusted):
        flags = ("--server", guarded.address, "--tls-ca", "system", "--api-key", KEY)
        return gnomes_command("match", "list", *flags, env=os.environ | {"SSL_CERT_FILE": str(trusted)})

    assert listing(pems / "ca.crt").returncode == 0
    assert listing(pems / "stranger.crt").returncode != 0
    assert "lists no trusted authorities" in listing(pems / "absent.crt").stderr


@pytest.mark.parametrize(
    ("kind", "usable"),
    [
        ("rsa:2048", True),
        ("ec -pkeyopt ec_paramgen_curve:P-384", True),
        ("ec -pkeyopt ec_paramgen_curve:P-521", False),
        ("ed25519", False),
    ],
)
def test_a_certificate_is_accepted_only_if_grpc_can_use_it(pems, tmp_path, run, kind, usable):
    key, certificate = tmp_path / "own.key", tmp_path / "own.crt"
    line = f"req -x509 -newkey {kind} -nodes -subj /CN=own {ISSUED} -keyout {key} -out {certificate}"
    subprocess.run([program("openssl"), *line.split()], cwd=pems, check=True, capture_output=True)
    certificate.write_bytes(certificate.read_bytes() + (pems / "ca.crt").read_bytes())
    flags = ("--tls-ca", pems / "ca.crt", "--tls-cert", certificate, "--tls-key", key)
    if usable:
        access = Access(tls=Tls(certificate, key, pems / "ca.crt"))
        with ServerThread(tmp_path / "db", serving={"access": access}) as server:
            assert run("match", "list", "--server", server.address, *flags).code == 0
    else:
        with pytest.raises(Refusal, match=r"cannot use the kind of key in .*own\.crt"):
            Tls(certificate, key)
        assert "Use RSA, P-256 or P-384." in run("match", "list", *flags).err


def test_beyond_loopback_a_server_needs_tls_and_a_key_or_insecure(pems):
    tls = Tls(pems / "server.crt", pems / "server.key")
    for host in ("0.0.0.0", "::", "", "192.0.2.1", "localhost.example", "127.0.0.1.example"):
        for access, lacks in (
            (Access(), "TLS .* and an API"),
            (Access(KEY), "TLS"),
            (Access(tls=tls), "an API"),
        ):
            with pytest.raises(CannotListen, match=f"needs {lacks}"):
                access.check_safe_on(host)
        Access(KEY, tls).check_safe_on(host)
        Access(insecure=True).check_safe_on(host)
    for host in ("127.0.0.1", "127.8.9.1", "::1", "[::1]", "LocalHost"):
        Access().check_safe_on(host)


def test_an_unsafe_server_stops_before_it_makes_a_database(tmp_path):
    refused = gnomes_command("serve", "--host", "0.0.0.0", "--port", 0, cwd=tmp_path)
    assert (refused.returncode, "--insecure" in refused.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_bad_tls_file_is_named(pems):
    lock = [program("openssl"), "pkey", "-in", "server.key", "-aes128", "-passout", "pass:word", "-out"]
    subprocess.run([*lock, "locked.key"], cwd=pems, check=True)
    subprocess.run([*lock, "old.key", "-traditional"], cwd=pems, check=True)
    (pems / "cut.crt").write_bytes((pems / "ca.crt").read_bytes()[:200])
    for files, words in (
        (("absent", "server.key"), "absent: No such file"),
        (("server.key", "server.crt"), "server.key holds no certificate"),
        (("server.crt", "client.key"), "client.key is not the key of"),
        (("server.crt", "locked.key"), "locked.key has a passphrase"),
        (("server.crt", "old.key"), "old.key has a passphrase"),
        (("server.crt", "server.key", "cut.crt"), "cut.crt is damaged"),
    ):
        with pytest.raises(Refusal, match=words):
            Tls(*(pems / name for name in files))


def test_the_page_needs_no_key_cannot_be_framed_and_answers_only_to_known_names(tmp_path, monkeypatch):
    (tmp_path / "page").mkdir()
    (tmp_path / "page" / "index.html").write_text("<title>Gnomes</title>")
    monkeypatch.setattr(web, "PAGE", tmp_path / "page")
    serving = {"access": Access(KEY, host_names=("games.example",)), "web_port": 0, "metrics_port": 0}
    with ServerThread(tmp_path / "db", serving=serving) as server:
        url = server.running.web_url
        page = fetch(url)
        policy = page.headers["content-security-policy"]
        assert (page.status, page.headers["x-content-type-options"], "frame-ancestors 'none'" in policy) == (
            200,
            "nosniff",
            True,
        )
        for host in ("localhost", "LOCALHOST:80", "[::1]", "[::1]:8080", "Games.Example:443"):
            assert fetch(url, host=host).status == 200
        for target in (url, f"{url}/gnome_api.v1.RulesService/ListGames", server.running.metrics_url):
            for host in ("rebound.example:8080", "127.0.0.1.example", "localhost.example"):
                assert fetch(target, host=host, x_api_key=KEY).status == 421
