"""Uses the packed TypeScript package from a clean folder."""

import json
import os
import re

from tests.polyglot.conftest import PACKAGE, run
from tests.servers import gnomes_command

ROOT = PACKAGE.parent.parent


def test_the_client_retries_resumes_signs_and_reports_over_both_protocols(project, served):
    ports = {"GRPC_PORT": served.address, "WEB_PORT": served.web_url}
    env = os.environ | {name: address.rpartition(":")[2] for name, address in ports.items()}
    env["OPERATOR"] = json.loads(gnomes_command("keys", "--db", served.db, "--json").stdout)["operator_token"]
    printed = run("node", "--test-reporter=tap", "client.test.mjs", cwd=project, env=env)
    assert re.search(r"^# pass [1-9]\d*\n# fail 0$", printed, re.MULTILINE)


def test_every_proto_file_can_be_imported_by_its_path(project):
    folder = ROOT / "proto/gnome_api"
    paths = [str(path.relative_to(folder).with_suffix("")) for path in folder.rglob("*.proto")]
    script = "for (const path of process.argv.slice(1)) console.log(...Object.keys(await import(path)))"
    modules = [f"gnome-rules-client/api/{path}" for path in paths]
    exported = run("node", "--input-type=module", "-e", script, *modules, cwd=project).split()
    assert {f"file_gnome_api_{path.replace('/', '_')}" for path in paths} <= set(exported)


def test_the_examples_in_the_docs_pass_a_strict_compiler_and_run(project, served):
    text = (ROOT / "docs/clients.md").read_text() + (PACKAGE / "README.md").read_text()
    text = text.replace("http://127.0.0.1:8080", served.web_url)
    examples = re.findall(r"^```ts\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    files = [project / f"example{number}.ts" for number in range(len(examples))]
    for file, example in zip(files, examples, strict=True):
        file.write_text(example)
    tsc = project.parent / "source/node_modules/.bin/tsc"
    run(tsc, "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", *files, cwd=project)
    printed = [run("node", file.with_suffix(".js"), cwd=project) for file in files]
    assert printed[0].split()[-1] == "intact"
