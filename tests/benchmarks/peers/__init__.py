"""Installs the peers apart from our own environment, and runs them."""

import os
import shutil
import subprocess
import sys
import venv
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
HOME = Path(sys.prefix) / "peers"


@cache
def python():
    if not (HOME / "bin/python").exists():
        venv.create(HOME)
    pip = [sys.executable, "-m", "pip", "--python", HOME / "bin/python", "install", "--quiet"]
    subprocess.run([*pip, "-r", HERE / "requirements.txt"], check=True)
    return [HOME / "bin/python", HERE / "in_python.py"]


@cache
def node():
    if not shutil.which("npm"):
        sys.exit("Measuring boardgame.io needs Node and npm.")
    HOME.mkdir(exist_ok=True)
    shutil.copy(HERE / "package.json", HOME)
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts"], cwd=HOME, check=True)
    # Production mode spares boardgame.io its checks that the state can be serialized.
    os.environ.update(NODE_PATH=str(HOME / "node_modules"), NODE_ENV="production")
    return ["node", HERE / "boardgame_io.cjs"]


def figure(program, *arguments):
    """Each peer's script prints one number."""
    return float(subprocess.check_output([*program(), *map(str, arguments)]).split()[-1])
