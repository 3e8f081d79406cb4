import pytest

from tests.servers import ManualTime, ServerThread


@pytest.fixture
def db(tmp_path):
    """An empty database, as `--db` takes it."""
    return tmp_path / "gnomes.db"


@pytest.fixture
def server(db):
    """A server of the test's own, whose clock stands still until `server.time` is set."""
    with ServerThread(db, ManualTime(), sweep_ms=20) as server:
        yield server
