"""Programs that some tests need and a newcomer may lack."""

import os
import shutil
import sys
from importlib.util import find_spec

import pytest

from gnome_client.programs.sandbox import Sandbox, SandboxUnavailable


def missing(what):
    """Skips for a user. In CI, where everything is installed, a skip would hide a test, so it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def program(name):
    return shutil.which(name) or missing(f"`{name}` on the PATH")


def need_pettingzoo():
    if sys.version_info >= (3, 15) and not find_spec("pettingzoo"):
        pytest.skip("needs PettingZoo, which has no release for this Python", allow_module_level=True)


def need_sandbox():
    try:
        Sandbox().check()
    except SandboxUnavailable as error:
        missing(f"a sandbox, but {error}")
