"""The files under tests/logs, which stand for what users have stored. They are never written again."""

import json
import shutil
from pathlib import Path

LOGS = Path(__file__).parent.parent / "logs"


def stored(name):
    return (LOGS / name).read_bytes()


def notes(name):
    return json.loads(stored(name))


def copied(name, folder):
    """A server writes to the database that it opens."""
    return Path(shutil.copy(LOGS / name, folder))
