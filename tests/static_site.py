"""Builds the site that needs no server, and serves files as a plain web host does."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from filelock import FileLock

from tests.programs import program

ROOT = Path(__file__).parent.parent


def make_site():
    program("npm")
    made = subprocess.run([program("make"), "site"], cwd=ROOT, capture_output=True, text=True, timeout=200)
    assert made.returncode == 0, made.stdout + made.stderr
    return ROOT / "site"


def shared_site(tmp_path_factory):
    """Returns a copy of the site, which is built once for all parallel workers."""
    base = tmp_path_factory.getbasetemp()
    copy = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "www" / "our games"
    with FileLock(copy.parent.with_suffix(".lock")):
        return copy if copy.exists() else shutil.copytree(make_site(), copy)


class _Handler(SimpleHTTPRequestHandler):
    # Many web hosts know no type for WebAssembly.
    extensions_map = SimpleHTTPRequestHandler.extensions_map | {".wasm": "application/octet-stream"}

    def log_message(self, *_):
        pass


@contextmanager
def web_host(folder):
    """Yields the folder's URL, which is below the host's root."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder.parent)) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        finally:
            server.shutdown()
