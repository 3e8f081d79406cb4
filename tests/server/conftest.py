import pytest
from structlog.testing import CapturingLogger

from gnome_server import errors, logging_setup
from gnome_server.hosting import cached_log
from tests.programs import missing
from tests.server import cluster as postgres
from tests.servers import ManualTime, ServerThread


@pytest.fixture(scope="session")
def cluster():
    if not postgres.programs():
        missing(postgres.NEEDED)
    with postgres.Cluster() as cluster:
        yield cluster


@pytest.fixture
def url(cluster):
    """An empty PostgreSQL database. Making a schema is far quicker than making a database."""
    url = cluster.url("postgres")
    yield url
    postgres.cut_connections(url)
    postgres.ask(url, "DROP SCHEMA IF EXISTS gnomes CASCADE")


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    """An empty database of each kind, as `--db` takes it."""
    return tmp_path / "gnomes.db" if request.param == "sqlite" else request.getfixturevalue("url")


@pytest.fixture
def server(db):
    """A server of the test's own, whose clock stands still until `server.time` is set."""
    with ServerThread(db, ManualTime(), sweep_ms=20) as server:
        yield server


@pytest.fixture
def run(run):
    """A server in this process must then log to stderr, since the command's output is read from stdout."""
    logging_setup.configure_logging("warning")
    return run


@pytest.fixture
def logged(monkeypatch):
    """Returns a function that lists the faults and the warnings about unreadable logs."""
    logger = CapturingLogger()
    for module in (errors, cached_log):
        monkeypatch.setattr(module, "log", logger)
    return lambda: [call.args[0] for call in logger.calls]
