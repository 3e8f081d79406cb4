import pytest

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
