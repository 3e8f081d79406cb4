"""Tests deleting matches, archiving them, and aborting the abandoned ones."""

import errno
from datetime import UTC, datetime

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.match_pb2 import STATUS_ABORTED, STATUS_PAUSED, STATUS_PLAYING
from gnome_core.tournament.log import match_id as tournament_match_id
from gnome_server.hosting import archive
from tests.server.damage import entries, sql
from tests.server.hosting.test_damage import statuses
from tests.server.hosting.test_unreadable_logs import start_tournament
from tests.server.raw_requests import failure, new_id
from tests.servers import ManualTime, ServerThread, Table, eventually

DAY = 24 * 3600 * 1000


def test_a_deleted_match_is_erased_and_its_id_stays_taken(server, run):
    client, access = server.client, ("--server", server.address, "--db", server.db)
    created = client.call(create := pb.CreateMatchRequest(request_id=new_id(), game="sweet"))
    client.join(id := created.match_id, created.invites[0], "A name to forget")
    assert "Abort it first" in run("match", "delete", id, *access).err
    assert run("match", "abort", id, *access).code == 0
    log = client.export_log(id)
    assert [run("match", "delete", id, *access).out for _ in range(2)] == [f"Match {id} is deleted.\n"] * 2
    for refused in (
        failure(client.get_match, id),
        failure(client.export_log, id),
        failure(client.call, create),
    ):
        assert (refused.status.name, "has been deleted" in refused.message) == ("NOT_FOUND", True)
    assert "has been deleted" in run("db", "import", log, "--db", server.db).err
    assert (statuses(client), entries(server.db, id)) == ({}, [[]])
    assert sql(server.db, "SELECT header, seed, progress FROM matches") == [(b"", b"", b"")]
    assert "There is no match" in run("match", "delete", "0" * 32, *access).err


def test_a_tournaments_match_is_not_deleted(server, run):
    id, access = (
        tournament_match_id(start_tournament(server)[0], 1),
        ("--server", server.address, "--db", server.db),
    )
    assert run("match", "abort", id, *access).code == 0
    assert "could not be recounted" in run("match", "delete", id, *access).err
    assert gnomes.verify(server.client.export_log(id)).valid


def test_an_archive_takes_the_matches_that_ended_before_its_date(server, run, tmp_path):
    client, began = server.client, server.time.now()
    early, late, live = (Table(client) for _ in range(3))
    log = early.finish()
    server.time.set(began + 3 * DAY)
    late.finish()
    date = datetime.fromtimestamp(began / 1000 + 2 * 24 * 3600, UTC).date()
    arguments = ("db", "archive", "--before", date, "years/old", "--db", server.db)
    assert [run(*arguments).out for _ in range(2)] == [
        "Archived 1 match in years/old.\n",
        "Archived 0 matches in years/old.\n",
    ]
    assert [path.read_bytes() for path in tmp_path.glob("years/old/*")] == [log]
    assert run("verify", "years/old", "--host-key", server.host.signer.public_key).code == 0
    assert (set(statuses(client)), entries(server.db, early.id)) == ({late.id, live.id}, [[]])
    eventually(lambda: not server.host.cache.get(early.id))
    assert "has been archived" in failure(client.export_log, early.id).message
    assert run("db", "import", "years/old", "--db", server.db).out == "Imported 1 log.\n"
    assert client.export_log(early.id) == log


def test_a_private_match_stays_private_through_an_archive_and_an_import(server, run, tmp_path):
    client, public, private = server.client, Table(server.client), Table(server.client, private=True)
    public.finish()
    log, file = private.finish(), tmp_path / "old" / f"{private.id}.jsonl"
    assert run("db", "archive", "--before", "2999-01-01", "old", "--db", server.db).code == 0
    assert file.stat().st_mode & 0o077 == 0
    eventually(lambda: not server.host.cache.get(private.id))
    for has_row in (True, False):  # A backup from before the match has no row for it.
        if not has_row:
            for table in ("entries", "matches"):
                sql(server.db, f"DELETE FROM {table} WHERE match_id = '{private.id}'")
        assert run("db", "import", "old", "--db", server.db).out.startswith("Imported ")
        assert server.run(server.host.store.match(private.id)).private
        assert set(statuses(client)) == {public.id}
        assert failure(client.export_log, private.id).code == "NO_TOKEN"
        assert client.export_log(private.id, private.created.spectator_token) == log


def test_an_archive_erases_nothing_that_it_could_not_write_and_then_shrinks_the_file(
    run, tmp_path, monkeypatch
):
    with ServerThread(db := tmp_path / "gnomes.db") as server:
        id = server.client.create_match(
            "sweet", bots=["random"] * 3, options={"sweet": {"deals": 2}}
        ).match_id
        list(server.client.watch(id))
    size, stored, arguments = db.stat().st_size, entries(db, id), ("db", "archive", "old", "--before")

    def no_space(path, *_, **__):
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    with monkeypatch.context() as patch:
        patch.setattr(archive, "write_atomically", no_space)
        assert "No space left" in run(*arguments, "2999-01-01").err
    (other := tmp_path / "old" / f"{id}.jsonl").write_text("notes")
    assert "overwrites nothing" in run(*arguments, "2999-01-01").err
    assert "is a file" in run("db", "archive", other, "--before", "2999-01-01").err
    assert "takes a date" in run(*arguments, "last year").err
    assert (entries(db, id), other.read_text()) == (stored, "notes")
    other.unlink()
    assert run(*arguments, " 2999-01-01t00:00z ").code == 0
    assert db.stat().st_size < size


def test_only_a_callers_untimed_match_with_no_recent_move_is_abandoned(db):
    with ServerThread(db, clock := ManualTime(), sweep_ms=2, abandon_ms=DAY) as server:
        client, began = server.client, clock.now()
        moving, paused, timed = Table(client), Table(client), Table(client, clock={"bank_ms": 9 * DAY})
        client.call(pb.PauseMatchRequest(match_id=paused.id), server.host.tokens.operator)
        hosted, idle = Table(client), Table(client)
        sql(db, "UPDATE matches SET expire_time = NULL WHERE match_id = ?", hosted.id)
        clock.set(began + DAY - 1)
        moving.move()
        clock.set(began + DAY + 1)
        eventually(lambda: statuses(client)[idle.id] == STATUS_ABORTED)
        found = [statuses(client)[table.id] for table in (moving, paused, timed, hosted)]
        assert found == [STATUS_PLAYING, STATUS_PAUSED, STATUS_PLAYING, STATUS_PLAYING]
        report = gnomes.verify(client.export_log(idle.id))
        assert (report.valid, [each.reason for each in report.interventions]) == (True, ["it was abandoned"])
