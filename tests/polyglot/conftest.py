"""Packs the TypeScript package and installs it in a clean folder, as a user would."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from tests.programs import program

HERE = Path(__file__).parent
PACKAGE = HERE.parent.parent / "clients/typescript"


def run(*command, **options):
    ran = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=200, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """Returns a folder with the package and the scripts that use it. Parallel workers share the folder."""
    npm, base = program("npm"), tmp_path_factory.getbasetemp()
    root = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "typescript"
    source, project = root / "source", root / "project"
    with FileLock(root.with_suffix(".lock")):
        if not (project / "bot.mjs").exists():
            shutil.rmtree(root, ignore_errors=True)
            shutil.copytree(PACKAGE, source, ignore=shutil.ignore_patterns("node_modules", "dist"))
            run(npm, "install", "--prefer-offline", cwd=source)
            packed = source / run(npm, "pack", "--silent", cwd=source).strip()
            project.mkdir()
            (project / "package.json").write_text('{"type": "module"}')
            run(npm, "install", "--prefer-offline", "--no-audit", "--no-fund", packed, cwd=project)
            for script in (*HERE.glob("*.mjs"), PACKAGE / "examples/bot.mjs"):
                shutil.copy(script, project)
    return project
