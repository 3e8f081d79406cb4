"""Tests `gnomes db backup`, `gnomes db copy` and `gnomes keys`."""

import asyncio
import json
import os
import signal
import stat

import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_server.store import admin
from gnome_server.store.interface import CannotOpen, TournamentRow
from gnome_server.store.sqlite.store import SqliteStore
from tests.server.cluster import ask
from tests.server.raw_requests import command, failure
from tests.servers import ServerThread, Table, gnomes_command


def moved_to(table, client):
    table.client, table.seats = client, [client.rejoin(seat.ticket) for seat in table.seats]


def test_a_backup_made_while_serving_is_complete_and_can_be_served(db, tmp_path):
    backup = tmp_path / "backups" / "monday.db"
    backup.parent.mkdir()
    with ServerThread(db) as server:
        table = Table(server.client)
        receipt = table.move()
        busy = server.client.create_match("sweet", bots=["random"] * 3, options={"sweet": {"deals": 100}})
        made = gnomes_command("db", "backup", backup, "--json", env=os.environ | {"GNOMES_DB": str(db)})
        assert json.loads(made.stdout)["matches"] == 2
        operator = server.host.tokens.operator
    assert (list(backup.parent.iterdir()), stat.S_IMODE(backup.stat().st_mode)) == ([backup], 0o600)
    with ServerThread(backup) as restored:
        restored.client.call(pb.AbortMatchRequest(match_id=busy.match_id), operator)
        assert gnomes.verify(restored.client.export_log(busy.match_id)).valid
        moved_to(table, restored.client)
        assert restored.client.verify_log(table.finish(), [receipt]).receipts_checked == 1


def test_after_a_copy_matches_tokens_retries_and_tournaments_go_on(url, tmp_path):
    file, tournament = tmp_path / "gnomes.db", TournamentRow("t", b"header", b"seed", b"print", 1)
    with ServerThread(file) as server:
        table, ended = Table(server.client, clock={"bank_ms": 600_000}), Table(server.client)
        waiting, log = server.client.create_match("sweet"), ended.finish()
        private = Table(server.client, private=True)
        seat, prompt = table.prompted()
        first = server.client.call(request := command(table, prompt), seat.ticket.token)
        server.run(server.host.store.create_tournament(tournament))
        server.run(server.host.store.end_tournament("t"))
        server.run(server.host.store.reveal([ended.id]))
        with pytest.raises(CannotOpen, match="Another server is using"):
            asyncio.run(admin.copy(str(file), url))
    assert "Copied 4 matches, 1 tournament and" in gnomes_command("db", "copy", file, url).stdout
    assert gnomes_command("keys", "--db", url).stdout == gnomes_command("keys", "--db", file).stdout != ""
    with ServerThread(url) as server:
        client, store = server.client, server.host.store
        moved_to(table, client)
        assert client.call(request, seat.ticket.token) == first
        assert client.verify_log(table.finish(), [first.receipt]).valid
        assert client.export_log(ended.id) == log
        assert failure(client.get_match, private.id).code == "NO_TOKEN"
        assert client.get_match(private.id, private.created.spectator_token).private
        assert client.join(waiting.match_id, waiting.invites[0]).ticket.seat == 0
        new = client.create_match("sweet").match_id
        listed = [each.match_id for each in client.call(pb.ListMatchesRequest()).matches]
        assert listed == [new, waiting.match_id, ended.id, table.id]
        assert (server.run(store.tournament("t")), server.run(store.tournaments(True, None, 9))) == (
            replace(tournament, ended=True),
            [],
        )
        assert server.run(store.is_revealed(ended.id))
    with pytest.raises(CannotOpen, match="overwrites nothing"):
        asyncio.run(admin.copy(str(file), url))
    assert ask(url, "SELECT count(*) FROM gnomes.matches") == [(5,)]


def test_mistakes_are_named_and_create_nothing(url, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("These are not the rows that you are looking for.\n" * 9)
    with ServerThread(file := tmp_path / "gnomes.db"):
        before = sorted(tmp_path.iterdir())
        for work, words in (
            (admin.back_up(str(file), notes), "overwrites nothing"),
            (admin.back_up(str(file), tmp_path / "no" / "b"), "Cannot write the backup"),
            (admin.back_up(str(tmp_path / "absent"), tmp_path / "b"), "There is no database"),
            (admin.back_up(str(notes), tmp_path / "b"), "notes.txt: file is not a database"),
            (admin.back_up(url, tmp_path / "b"), "is empty"),
            (admin.copy(url, str(file)), "from a SQLite file to"),
            (admin.copy(str(tmp_path / "absent"), url), "There is no database"),
            (admin.read_secrets(url), "is empty"),
        ):
            with pytest.raises(CannotOpen, match=words):
                asyncio.run(work)
        assert sorted(tmp_path.iterdir()) == before
    assert ask(url, "SELECT 1 FROM pg_namespace WHERE nspname = 'gnomes'") == []


def test_a_backup_that_is_terminated_leaves_no_draft(run, tmp_path, monkeypatch):
    asyncio.run(SqliteStore(tmp_path / "gnomes.db").close())
    before = set(tmp_path.iterdir())
    monkeypatch.setattr(admin, "_counts", lambda draft: signal.raise_signal(signal.SIGTERM))
    assert (run("db", "backup", "monday.db").code, set(tmp_path.iterdir())) == (130, before)
