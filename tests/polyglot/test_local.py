"""Runs the rules in JavaScript, through the packed TypeScript package, and compares them with CPython's."""

import json
import os
import re
import sys
from base64 import b64encode

import msgspec
import pytest

import gnome_core as gnomes
from tests.polyglot.conftest import run
from tests.release.stored import LOGS
from tests.servers import ServerProcess
from tests.static_site import ROOT, shared_site

DISPUTES = ROOT / "examples/disputes"

SEEDED_MATCHES = """
import hashlib
import gnome_core as gnomes
from gnome_core.games import revisions

SHORT = {"sweet": {"deals": 1}, "awakens": {"rounds": 4}, "wars": {"turns": 2}}
for game in gnomes.GAME_IDS:
    for rules in revisions(game):
        for bot in ("random", "greedy", "search:10"):
            match = gnomes.new_match(game, seed=f"Å {bot}", rules=rules, options=SHORT[game])
            while match.prompt:
                match = match.submit(match.prompt.seat, match.suggest(bot))
            print(game, rules, bot, hashlib.sha256(match.export()).hexdigest())
"""

IN_PYODIDE = """
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [, indexURL, program] = process.argv;
const python = await loadPyodide({ indexURL, lockFileURL: "node_modules/pyodide/pyodide-lock.json",
  createPyodideModule: (await import("pyodide/pyodide.asm.mjs")).default });
python.unpackArchive(new Uint8Array(readFileSync(`${indexURL}/rules.zip`)), "zip");
python.runPython(program);
"""


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    return shared_site(tmp_path_factory) / "runtime"


def test_one_program_sees_the_same_from_a_server_and_from_the_runtime(project, runtime, tmp_path):
    with ServerProcess(tmp_path, web=True) as server:
        remote = json.loads(run("node", "either.mjs", server.web_url, tmp_path, cwd=project))
    local = json.loads(run("node", "either.mjs", runtime, tmp_path, cwd=project))
    assert local.keys() == remote.keys()
    for name, seen in remote.items():
        assert local[name] == seen, name
    for game in gnomes.GAME_IDS:
        assert local[f"{game}: report"]["valid"]
        assert gnomes.verify((tmp_path / f"{game}.jsonl").read_bytes()).valid


def test_the_local_client_refuses_what_needs_a_server_and_settles_races(project, runtime):
    env = os.environ | {"RUNTIME": str(runtime)}
    printed = run("node", "--test-reporter=tap", "local.test.mjs", cwd=project, env=env)
    assert re.search(r"^# pass [1-9]\d*\n# fail 0$", printed, re.MULTILINE)


def test_the_same_seeds_give_the_same_bytes_as_in_cpython(runtime):
    (archive,) = runtime.glob("*/rules.zip")
    arguments = "--input-type=module", "-e", IN_PYODIDE, archive.parent, SEEDED_MATCHES
    expected = run(sys.executable, "-c", SEEDED_MATCHES)
    assert len(expected.splitlines()) >= 9
    assert run("node", *arguments, cwd=ROOT / "clients/local") == expected


def test_every_stored_log_gets_the_same_report_as_in_cpython(project, runtime):
    cases = []
    for path in sorted([*LOGS.rglob("*.jsonl"), *DISPUTES.rglob("*.jsonl")]):
        cases.append((path, (), None))
        if path.parent == DISPUTES:
            cases.append((path, DISPUTES / "cy-receipts.jsonl", (DISPUTES / "host-key.txt").read_text()))
        elif (receipts := path.with_suffix(".receipts.jsonl")).exists() and path.parent.name == "hosted":
            cases[-1] = path, receipts, None
    requests, expected = [], []
    for path, file, key in cases:
        log, receipts = path.read_bytes(), file and gnomes.read_receipts(file.read_bytes())
        requests.append({"log": b64encode(log).decode(), "receipts": receipts, "hostKey": key})
        expected.append(gnomes.to_json(gnomes.verify(log, receipts, key)))
    printed = run("node", "verdicts.mjs", runtime, cwd=project, input=msgspec.json.encode(requests).decode())
    for case, report, wanted in zip(cases, json.loads(printed), expected, strict=True):
        assert report == wanted, case
    assert len({report["verdict"] for report in expected}) == len(gnomes.Verdict)


def test_a_user_of_the_remote_client_downloads_nothing_of_the_runtime(project, runtime):
    installed = [path for path in (project / "node_modules").rglob("*") if path.is_file()]
    assert installed
    assert not [path for path in installed if re.search(r"pyodide|\.(wasm|whl|zip|pyc?)$", path.name)]

    def bundled(entry):
        esbuild = ROOT / "clients/local/node_modules/.bin/esbuild"
        return run(esbuild, "--bundle", "--format=esm", cwd=project, input=f'export * from "{entry}"')

    assert "dist/local/" in bundled("gnome-rules-client/local")
    assert "dist/local/" not in bundled("gnome-rules-client") + bundled("gnome-rules-client/log")
