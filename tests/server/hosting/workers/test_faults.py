import json

from tests.plugins import install
from tests.server.raw_requests import failure
from tests.servers import ServerProcess

# Python imports `sitecustomize` as it starts, so this breaks the workers and no other process.
CRASH = """
import sys
if sys.orig_argv[-1].endswith("workers.program"):
    from gnome_core.audit import verifier

    def broken_verify(*job):
        print("stray-secret", file=sys.stderr)
        raise ValueError("first-secret\\nsecond_secret: and more")

    verifier.verify_against = broken_verify
"""
NOISY_PLUGIN = """
import sys
from gnome_nim import GAME
if sys.orig_argv[-1].endswith("workers.program"):
    print("Hello")
"""


def test_a_crash_is_logged_with_its_type_and_stack_but_not_its_message(tmp_path):
    env = install(tmp_path / "site", {}, sitecustomize=CRASH)
    with ServerProcess(tmp_path, env=env) as server, server.client(patience=0) as client:
        failed = failure(client.verify_log, b"{}")
    logged = server.stderr.read_text()
    (fault,) = [line for line in map(json.loads, logged.splitlines()) if line["event"] == "fault"]
    assert (failed.status.name, fault["error"]) == ("INTERNAL", "ValueError")
    assert fault["places"][-1] == "site/sitecustomize.py:8 broken_verify"
    assert "-secret" not in logged + failed.message
    assert "_secret" not in logged + failed.message


def test_a_plugin_that_prints_does_not_corrupt_the_report(tmp_path):
    env = install(tmp_path / "site", {"nim": "noisy:GAME"}, noisy=NOISY_PLUGIN)
    with ServerProcess(tmp_path, env=env) as server, server.client() as client:
        match_id = client.create_match("nim", bots=["random"] * 2).match_id
        list(client.watch(match_id))
        assert client.verify_log(client.export_log(match_id)).valid
