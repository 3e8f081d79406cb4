"""After a restore, the host signs nothing that contradicts what it signed before."""

import pytest

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import tournament_service_pb2 as tournament_pb
from gnome_api.v1.match_pb2 import STATUS_ABORTED, STATUS_FINISHED, STATUS_PAUSED
from gnome_core.tournament.log import match_id as tournament_match_id
from tests.cli.tournament.hosts import SHORT, field, write
from tests.release.stored import LOGS
from tests.server.damage import MATCH_DAMAGE, entries, sql
from tests.server.hosting.test_damage import statuses
from tests.server.hosting.test_unreadable_logs import start_tournament
from tests.server.raw_requests import command, failure, new_id
from tests.server.store.test_admin import moved_to
from tests.servers import ManualTime, ServerThread, Table, eventually


@pytest.fixture
def lost(tmp_path):
    """The database that is backed up and then lost."""
    return tmp_path / "lost.db"


def test_live_matches_are_held_until_they_are_imported_aborted_or_released(db, lost, run, tmp_path, logged):
    with ServerThread(lost, ManualTime(1_000_000_000_000)) as server:
        finished, played_on, untouched = (Table(server.client, clock={"bank_ms": 60_000}) for _ in range(3))
        assert run("db", "backup", "monday.db", "--db", lost).code == 0
        seat, prompt = played_on.prompted()
        played_on.move()
        finished.move()
        later = server.client.call(create := pb.CreateMatchRequest(request_id=new_id(), game="sweet"))
        server.client.call(pb.AbortMatchRequest(match_id=later.match_id), later.owner_token)
        logs = {finished.id: finished.finish(), later.match_id: server.client.export_log(later.match_id)}
    backup = (tmp_path / "monday.db").read_bytes()
    assert "3 matches and 0 tournaments are held" in run("db", "restore", "monday.db", "--db", db).out
    assert "overwrites nothing" in run("db", "restore", "monday.db", "--db", db).err
    assert (tmp_path / "monday.db").read_bytes() == backup
    restored = entries(db, played_on.id)

    with ServerThread(db, sweep_ms=10) as server:
        client, access = server.client, ("--server", server.address, "--db", db)
        assert set(statuses(client).values()) == {STATUS_PAUSED}
        assert failure(client.call, command(played_on, prompt), seat.ticket.token).code == "HELD"
        assert "restored from a backup" in run("match", "resume", played_on.id, *access).err

        assert run("db", "import", *logs.values(), "--db", db).out == "Imported 2 logs.\n"
        assert "had 2 already" in run("db", "import", *logs.values(), "--db", db).out
        # The match that the backup lacks comes in as private, so exporting it needs a token.
        assert {id: client.export_log(id, server.host.tokens.operator) for id in logs} == logs
        assert failure(client.call, create).code == "REQUEST_REUSED"

        assert run("match", "abort", played_on.id, *access).code == 0
        assert "is not held" in run("db", "release", untouched.id, played_on.id, "--db", db).err
        assert run("db", "release", "--db", db, "--json").json["held_matches"] == [untouched.id]
        assert run("db", "release", "--all", "--db", db).out.startswith("Released 1. 0 matches")
        moved_to(untouched, client)
        untouched.move()
        report = gnomes.verify(untouched.finish())
        assert (report.valid, {each.kind for each in report.interventions}) == (True, {"pause"})
        assert [statuses(client)[each.id] for each in (finished, played_on)] == [
            STATUS_FINISHED,
            STATUS_ABORTED,
        ]
    assert (entries(db, played_on.id), logged()) == (restored, [])


def test_a_tournament_is_held_with_its_matches_and_released_with_them(db, lost, run, logged):
    with ServerThread(lost) as server:
        id, _ = start_tournament(server)
        eventually(lambda: len(statuses(server.client)) == 3)
        run("db", "backup", "monday.db", "--db", lost)
    assert "3 matches and 1 tournament are held" in run("db", "restore", "monday.db", "--db", db).out
    with ServerThread(db) as server:
        client, operator = server.client, server.host.tokens.operator
        assert failure(client.call, tournament_pb.GetTournamentRequest(tournament_id=id)).code == "HELD"
        assert run("db", "release", id.upper(), "--db", db).out.startswith("Released 4. 0 matches and 0")
        client.call(pb.AbortMatchRequest(match_id=tournament_match_id(id, 1)), operator)
        eventually(lambda: b"match_ended" in b"".join(line for (line,) in entries(db, id)[0]))
    assert logged() == []


def test_a_tournament_that_finished_after_the_backup_is_imported_from_its_results(db, lost, run, tmp_path):
    write(tmp_path, f'{SHORT}format = "swiss"\nrounds = 1\n', field(3))
    event = ("tournament", "run", "event.toml", "--beacon", "the evening paper", "--db")
    run("tournament", "seal", "event.toml", "--db", lost)
    run("db", "backup", "monday.db", "--db", lost)
    assert run(*event, lost, "--out", "first").code == 0
    run("db", "restore", "monday.db", "--db", db)
    assert "restored from a backup" in run(*event, db).err
    assert run("db", "import", "first", "--db", db).out == "Imported 2 logs.\n"
    assert run(*event, db, "--out", "second").code == 0
    for name in ("tournament.jsonl", "logs/match-00001.jsonl", "standings.json"):
        assert (tmp_path / "second" / name).read_bytes() == (tmp_path / "first" / name).read_bytes()


def test_only_a_whole_log_of_this_host_that_contradicts_nothing_is_imported(lost, run):
    with ServerThread(lost) as server:
        table = Table(server.client)
        run("db", "backup", "monday.db", "--db", lost)
        log = table.finish()
    with ServerThread("monday.db") as server:  # Serving a backup directly lets a second history begin.
        moved_to(table, server.client)
        table.move()
    before = entries("monday.db", table.id)
    for given, words in (
        (log, "has another entry"),
        (b"".join(log.splitlines(keepends=True)[:3]), "may be cut short"),
        (log.replace(b"Player 1", b"Player 9"), "changed after it was hashed"),
        (LOGS / "hosted/sweet.jsonl", "host key that this database does not have"),
        (LOGS / "tournament/results/tournament.jsonl", "host key that this database does not have"),
        (b"notes", "Line 1"),
        ("absent.jsonl", "No such file"),
    ):
        ran = run("db", "import", given, "--db", "monday.db")
        assert (ran.code, words in ran.err, ran.out) == (1, True, "Imported 0 logs.\n"), ran.err
    assert entries("monday.db", table.id) == before


def test_a_failed_restore_leaves_nothing(lost, run, tmp_path):
    with ServerThread(lost):
        whole = run("db", "backup", "monday.db", "--db", lost) and (tmp_path / "monday.db").read_bytes()
    (tmp_path / "cut.db").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "empty.db").touch()
    before = set(tmp_path.iterdir())
    for backup, words in (
        ("absent.db", "There is no backup"),
        ("empty.db", "is empty"),
        ("cut.db", "cut.db"),
    ):
        ran = run("db", "restore", backup)
        assert (ran.code, words in ran.err, set(tmp_path.iterdir())) == (2, True, before), ran.err


def test_a_restore_spares_the_wal_file_of_a_database_that_was_moved_without_it(lost, run, tmp_path):
    with ServerThread(lost):
        run("db", "backup", "monday.db", "--db", lost)
    (wal := tmp_path / "gnomes.db-wal").write_bytes(b"the last moves before a crash")
    ran = run("db", "restore", "monday.db")
    assert (ran.code, "gnomes.db-wal holds" in ran.err) == (2, True)
    assert (wal.read_bytes(), (tmp_path / "gnomes.db").exists()) == (b"the last moves before a crash", False)
    wal.unlink()
    assert run("db", "restore", "monday.db").code == 0


def test_a_match_whose_status_is_damaged_is_held_and_a_deleted_one_is_not(db, lost, run):
    with ServerThread(lost) as server:
        live, deleted = Table(server.client), Table(server.client)
        deleted.finish()
        server.client.call(pb.DeleteMatchRequest(match_id=deleted.id), server.host.tokens.operator)
    sql(lost, "UPDATE matches SET status = 'play' WHERE match_id = ?", live.id)
    run("db", "restore", lost, "--db", db)
    assert run("db", "release", "--db", db, "--json").json["held_matches"] == [live.id]


@pytest.mark.parametrize("damage", MATCH_DAMAGE)
def test_release_and_archive_name_a_damaged_match_and_say_how_to_settle_it(lost, run, damage):
    with ServerThread(lost) as server:
        live, ended = Table(server.client), Table(server.client)
        ended.finish()
    for table in (live, ended):
        MATCH_DAMAGE[damage](lost, table.id)
    run("db", "restore", lost)
    for table, arguments, advice in (
        (live, ("release", "--all"), "gnomes match abort"),
        (ended, ("archive", "--before", "2999-01-01", "old"), "gnomes match delete"),
    ):
        ran = run("db", *arguments)
        assert (ran.code, f"log of {table.id} is damaged" in ran.err, advice in ran.err) == (1, True, True)
