import asyncio

import psycopg
import pytest

from gnome_api.v1.match_service_pb2 import ListMatchesRequest
from gnome_server.event_loop import loop_factory
from gnome_server.server import open_store
from gnome_server.store.interface import CannotOpen, Conflict, EntryRow
from gnome_server.store.postgres import schema as postgres_schema
from tests.server.cluster import ask
from tests.servers import ServerThread, Table, gnomes_command


async def start_together(url, servers=6):
    stores = await asyncio.gather(*(open_store(url) for _ in range(servers)))
    for store in stores:
        await store.close()
    return {store.secrets for store in stores}


def test_servers_that_start_together_make_one_schema_and_migrate_it_once(url, monkeypatch):
    (secrets,) = asyncio.run(start_together(url))
    later = "CREATE TABLE later (n integer); INSERT INTO later VALUES (1)"
    monkeypatch.setattr(postgres_schema, "MIGRATIONS", (*postgres_schema.MIGRATIONS, later))
    assert asyncio.run(start_together(url)) == {secrets}
    assert ask(url, "SELECT * FROM gnomes.later, gnomes.version") == [(1, len(postgres_schema.MIGRATIONS))]


def test_windows_gets_the_loop_that_psycopg_accepts_only_for_postgres(url):
    assert loop_factory("win32", "gnomes.db") is None
    with asyncio.Runner(loop_factory=loop_factory("win32", url)) as runner:
        assert type(runner.get_loop()) is asyncio.SelectorEventLoop
        assert len(runner.run(start_together(url, servers=2))) == 1


def test_a_migration_that_fails_leaves_nothing(url, monkeypatch):
    monkeypatch.setattr(postgres_schema, "MIGRATIONS", (*postgres_schema.MIGRATIONS, "SELECT 1 / 0"))
    with pytest.raises(CannotOpen, match="division by zero"):
        asyncio.run(open_store(url))
    assert ask(url, "SELECT 1 FROM pg_namespace WHERE nspname = 'gnomes'") == []


def test_a_newer_database_is_refused_untouched(url):
    asyncio.run(start_together(url, 1))
    ask(url, "UPDATE gnomes.version SET number = 99")
    rows = "SELECT host.xmin::text, version.xmin::text, * FROM gnomes.host, gnomes.version"
    before, refused = ask(url, rows), gnomes_command("serve", "--port", 0, "--db", url)
    assert (refused.returncode, "schema version 99" in refused.stderr, ask(url, rows)) == (2, True, before)


def test_another_programs_schema_is_refused(url):
    ask(url, "CREATE SCHEMA gnomes; CREATE TABLE gnomes.garden (name text)")
    with pytest.raises(CannotOpen, match="another program's"):
        asyncio.run(open_store(url))


def test_a_plain_role_with_a_ready_made_schema_and_unsafe_defaults_is_served_safely(cluster):
    url = cluster.new_database("ENCODING LATIN1 TEMPLATE template0")
    ask(url, "CREATE ROLE plain LOGIN; CREATE SCHEMA gnomes AUTHORIZATION plain")
    ask(url, "ALTER ROLE plain SET synchronous_commit = off")
    ask(url, "ALTER ROLE plain SET default_transaction_isolation = serializable")
    with ServerThread(url.replace("gnomes@", "plain@")) as server:
        created = server.client.create_match("sweet")
        server.client.join(created.match_id, created.invites[0], "🍄")
        assert server.run(server.host.store.listings(None, None, None, 1))[0].projection.names[0] == "🍄"
        assert Table(server.client).move().seq == 4
        settings = "SELECT current_setting('synchronous_commit'), current_setting('transaction_isolation')"
        assert server.run(server.host.store._read(settings)) == [("on", "read committed")]


def test_writes_share_commits_and_two_servers_groups_do_not_deadlock(url):
    async def race():
        stores, ids = [await open_store(url), await open_store(url)], [f"m{n}" for n in range(200)]
        results = []
        for seq in range(1, 6):
            writes = [
                store.append(id, [EntryRow(seq, b"", None)], None)
                for store, order in zip(stores, (ids, ids[::-1]), strict=True)
                for id in order
            ]
            results += map(type, await asyncio.gather(*writes, return_exceptions=True))
        for store in stores:
            await store.close()
        return results

    results = asyncio.run(race())
    assert (results.count(Conflict), results.count(type(None))) == (1000, 1000)
    assert ask(url, "SELECT count(DISTINCT xmin::text) FROM gnomes.entries") == [(5,)]


def test_a_crowd_of_slow_readers_delays_no_move_and_no_heartbeat(url):
    async def crowd():
        store = await open_store(url)
        with psycopg.connect(url) as other:
            other.execute("LOCK gnomes.tournaments")
            readers = asyncio.gather(*(store.tournament("t") for _ in range(30)))
            await asyncio.sleep(0)
            await store.append("m", [EntryRow(1, b"", None)], None)
            assert (await store.heartbeat(1, 1), readers.done()) == ([], False)
        assert await readers == [None] * 30
        await store.close()

    asyncio.run(crowd())


@pytest.mark.parametrize(
    ("db", "words"),
    [
        ("postgresql://nobody:hunter2@/postgres?host={}", 'role "nobody" does not exist'),
        (" Postgres://gnomes:hunter2@/absent?host={} ", 'database "absent" does not exist'),
        ("postgresql://gnomes:hunter2@/postgres?host={}/absent", "No such file"),
        ("postgresql://gnomes:x@hunter2@/postgres?host={}", "cannot be read"),
        ("postgresql://gnomes:hunter2/x@/postgres?host={}", "cannot be read"),
        ("postgresql://gnomes:hunter2%zz@/postgres?host={}", "cannot be read"),
        ("postgresql://gnomes@/postgres?host={}&hunter2", "cannot be read"),
        ("mysql://gnomes:hunter2@/postgres?host={}", "or a postgresql:// URL"),
        ("host={} password=hunter2", "or a postgresql:// URL"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(cluster, db, words):
    with pytest.raises(CannotOpen, match=words) as caught:
        asyncio.run(open_store(db.format(cluster.folder)))
    assert "hunter2" not in str(caught.value)


def test_a_database_in_sql_ascii_is_served_and_opens_again(cluster):
    url = cluster.new_database("ENCODING 'SQL_ASCII' TEMPLATE template0")
    with ServerThread(url) as server:
        created = server.client.create_match("sweet")
        server.client.join(created.match_id, created.invites[0], "Åsa 🍄")
    with ServerThread(url) as server:
        assert server.client.call(ListMatchesRequest()).matches[0].names[0] == "Åsa 🍄"
