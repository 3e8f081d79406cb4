import asyncio
import sqlite3
from contextlib import closing

import pytest

from gnome_server.store.interface import CannotOpen, Conflict, EntryRow
from gnome_server.store.sqlite import schema as sqlite_schema
from gnome_server.store.sqlite.store import SqliteStore
from tests.server.raw_requests import command, status
from tests.servers import ServerThread, Table, gnomes_command


def test_writes_share_commits_and_one_conflict_fails_no_other(tmp_path):
    async def write():
        store, statements = SqliteStore(tmp_path / "db"), []
        store._writer.set_trace_callback(statements.append)
        await asyncio.gather(
            *(store.append(f"match {n}", [EntryRow(1, b"first", None)], None) for n in range(50))
        )
        assert len(set(statements)) == 1, "one statement is one commit"
        both = [EntryRow(2, b"second", None), EntryRow(1, b"again", None)]
        results = await asyncio.gather(
            store.append("match 0", both, None),
            store.append("match 1", both[:1], None),
            return_exceptions=True,
        )
        assert [type(each) for each in results] == [Conflict, type(None)]
        assert [await store.entries(f"match {n}", 0, 9) for n in (0, 1)] == [
            [b"first"],
            [b"first", b"second"],
        ]
        assert store._writer.execute("PRAGMA synchronous").fetchone() == (2,), "FULL"
        await store.close()

    asyncio.run(write())


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("CREATE TABLE recipes (name)", "another program's"),
        ("PRAGMA application_id = 1735290733; PRAGMA user_version = 99", "schema version 99"),
    ],
)
def test_a_foreign_or_newer_database_is_refused_untouched(tmp_path, script, words):
    with closing(sqlite3.connect(path := tmp_path / "db")) as db:
        db.executescript(script)
    before = path.read_bytes()
    with pytest.raises(CannotOpen, match=words):
        SqliteStore(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_only_the_server_that_holds_the_file_migrates_it(tmp_path, monkeypatch):
    old = SqliteStore(path := tmp_path / "db")
    monkeypatch.setattr(sqlite_schema, "MIGRATIONS", (*sqlite_schema.MIGRATIONS, ("CREATE TABLE later (n)",)))
    with pytest.raises(CannotOpen, match="Another server"):
        SqliteStore(path)
    assert old._reader.execute("PRAGMA user_version").fetchone() == (len(sqlite_schema.MIGRATIONS) - 1,)
    asyncio.run(old.close())
    new = SqliteStore(path)
    assert (new.secrets, new._reader.execute("SELECT * FROM later").fetchall()) == (old.secrets, [])
    asyncio.run(new.close())


def test_a_full_disk_refuses_moves_until_there_is_room_again(tmp_path):
    with ServerThread(tmp_path / "db") as server:
        table, write = Table(server.client), server.host.store._write
        seat, prompt = table.prompted()
        request = command(table, prompt, text="pick sea")
        server.run(write("CREATE TABLE ballast (bytes)"))
        heavy = "INSERT INTO ballast VALUES (zeroblob(9000))"
        server.run(write(f"CREATE TRIGGER heavy AFTER INSERT ON entries BEGIN {heavy}; END"))
        server.run(write("PRAGMA max_page_count = 1"))  # SQLite then fails just as it does on ENOSPC.
        assert status(server.client.call, request, seat.ticket.token) == "UNAVAILABLE"
        assert table.snapshot().seq == 3
        server.run(write("PRAGMA max_page_count = 1000000"))
        assert server.client.call(request, seat.ticket.token).receipt.seq == 4


def test_a_second_server_gets_neither_the_file_nor_the_port(served, tmp_path):
    for flags, words in (
        (("--db", served.db, "--port", 0), "Another server is using"),
        (("--db", tmp_path / "db", "--port", served.address.split(":")[1]), "Cannot listen"),
        (("--db", tmp_path / "no" / "db", "--port", 0), "No such file"),
    ):
        second = gnomes_command("serve", *flags)
        assert (second.returncode, words in second.stderr, second.stdout) == (2, True, ""), second.stderr


@pytest.mark.parametrize("size", [0, 1, 50, 5000])
def test_a_database_that_was_cut_short_is_refused_and_gets_no_new_keys(tmp_path, size):
    asyncio.run(SqliteStore(path := tmp_path / "db").close())
    path.write_bytes(cut := path.read_bytes()[:size])
    with pytest.raises(CannotOpen, match=r"is empty.*restore a backup" if size < 2 else "Cannot read"):
        SqliteStore(path)
    assert path.read_bytes() == cut


def test_a_new_database_takes_nothing_from_the_journal_of_a_removed_one(tmp_path):
    old = SqliteStore(path := tmp_path / "db")
    old._writer.execute("UPDATE host SET alive_at = 1")
    journal = (tmp_path / "db-wal").read_bytes()
    asyncio.run(old.close())
    path.unlink()
    (tmp_path / "db-wal").write_bytes(journal)
    asyncio.run((new := SqliteStore(path)).close())
    assert new.secrets != old.secrets
