"""The TypeScript package's exports, as promises."""

import json
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.programs import program
from tests.release.promises import Promises

PACKAGE = Path(__file__).parents[2] / "clients/typescript"


def promises() -> Promises:
    node = program("node")
    if (PACKAGE / "node_modules/.installed").exists():
        return _exports(node, PACKAGE)
    # `make lint` may be installing into the package's own folder at this moment, so use a copy.
    with TemporaryDirectory() as folder:
        copy = Path(folder) / "package"
        shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("node_modules", "dist"))
        install = [program("npm"), "install", "--prefer-offline", "--no-audit", "--no-fund"]
        subprocess.run(install, cwd=copy, check=True, timeout=200)
        return _exports(node, copy)


def _exports(node, package) -> Promises:
    script = Path(__file__).with_suffix(".mjs")
    printed = subprocess.check_output([node, script], cwd=package, timeout=200)
    return {name: set(facts) for name, facts in json.loads(printed).items()}
