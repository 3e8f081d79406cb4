import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.in_process import run as run
from tests.servers import ServerProcess

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _receipts_and_keys_stay_out_of_the_home_folder(tmp_path_factory):
    os.environ["GNOMES_RECEIPTS"] = str(tmp_path_factory.mktemp("receipts"))
    os.environ["GNOMES_SEAT_KEYS"] = str(tmp_path_factory.mktemp("seat-keys"))


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One real server, with its web endpoint, for all the tests that leave it running."""
    with ServerProcess(tmp_path_factory.mktemp("served"), "--log-level", "debug", web=True) as server:
        yield server


@pytest.fixture(scope="session")
def client(served):
    with served.client(patience=0) as client:
        yield client


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=Path(__file__).parent.parent,
        check=True,
    )
    return next(folder.glob("*.whl"))
