"""Runs nginx before a server, with the configuration that docs/hosting.md gives."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.programs import missing
from tests.servers import eventually

HOSTING = Path(__file__).parents[1] / "docs" / "hosting.md"


class Proxy(NamedTuple):
    address: str
    web_url: str


@contextmanager
def nginx(server, folder, path="/gnomes/"):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or missing("`nginx`")
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as two:
        web, grpc = one.getsockname()[1], two.getsockname()[1]
    servers = re.search(r"```nginx\n(.*?)```", HOSTING.read_text(), re.DOTALL)[1]
    actual = {
        "/gnomes/": path,
        "127.0.0.1:8081": f"127.0.0.1:{web}",
        "127.0.0.1:8082": f"127.0.0.1:{grpc}",
        "http://127.0.0.1:8080": server.web_url,
        "127.0.0.1:50051": server.address,
    }
    servers = re.sub("|".join(map(re.escape, actual)), lambda found: actual[found[0]], servers)
    kinds = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    top = "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
    (folder / "nginx.conf").write_text(f"{top} http {{ access_log off; {scratch}\n{servers} }}")
    with subprocess.Popen([program, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as process:
        try:
            eventually((folder / "nginx.pid").exists)
            yield Proxy(f"127.0.0.1:{grpc}", f"http://127.0.0.1:{web}{path}".rstrip("/"))
        finally:
            process.kill()
