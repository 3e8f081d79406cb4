"""A damaged row affects only its own match or tournament, and never leads the host to sign a falsehood."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import replay_service_pb2 as replay_pb
from gnome_api.v1 import tournament_service_pb2 as tournament_pb
from gnome_api.v1.match_pb2 import STATUS_ABORTED, STATUS_FINISHED
from gnome_core.log import hashes
from gnome_core.log.match_file import read_log
from gnome_core.tournament.log import match_id as tournament_match_id
from gnome_server.hosting.damage import Chain, DamagedLog
from gnome_server.store.admin import open_store
from gnome_server.store.interface import CannotOpen
from tests.cli.tournament.hosts import SHORT, field, write
from tests.release.stored import stored
from tests.server.damage import MATCH_DAMAGE, cut_listing, entries, lose_last_entry, sql
from tests.server.hosting.test_unreadable_logs import start_tournament
from tests.server.raw_requests import failure
from tests.servers import ManualTime, ServerThread, Table, eventually


def statuses(client):
    return {each.match_id: each.status for each in client.call(pb.ListMatchesRequest()).matches}


@given(st.data())
def test_any_changed_byte_of_an_entry_is_found(data):
    log = stored("hosted/sweet.jsonl")
    file, (header, *_) = read_log(log), log.splitlines()
    seed, lines = bytes.fromhex(file.closing["seed"]), list(file.entries[:8])
    chain = Chain("id", lambda seq: hashes.salt(seed, seq), 0, hashes.header_hash(header))
    *intact, line = lines[: data.draw(st.integers(1, len(lines)))]
    for each in intact:
        chain.add(each)
    changed = bytearray(line)
    changed[data.draw(st.integers(0, len(line) - 1))] ^= data.draw(st.integers(1, 255))
    with pytest.raises(DamagedLog):
        chain.add(bytes(changed))
    chain.add(line)


def test_a_damaged_live_match_is_reported_once_and_aborted_without_an_entry(db, logged):
    with ServerThread(db, clock := ManualTime()) as server:
        other, *tables = (Table(server.client, clock={"bank_ms": 1000}) for _ in range(len(MATCH_DAMAGE) + 1))
    for table, damage in zip(tables, MATCH_DAMAGE.values(), strict=True):
        damage(db, table.id)
        cut_listing(db, table.id)
    before = entries(db, *(ids := [table.id for table in tables]))

    with ServerThread(db, clock, sweep_ms=10) as server:
        client, operator = server.client, server.host.tokens.operator
        clock.set(clock.now() + 2000)
        eventually(lambda: len(entries(db, other.id)[0]) > 3 and len(logged()) == len(tables))
        for table in tables:
            about = {"match_id": table.id}
            assert "damaged" in failure(client.call, pb.GetMatchRequest(**about)).message
            assert "damaged" in failure(client.call, pb.PauseMatchRequest(**about), operator).message
            failure(client.call, pb.AbortMatchRequest(**about), table.created.owner_token)
            assert statuses(client)[table.id] != STATUS_ABORTED
            assert not client.call(pb.AbortMatchRequest(**about), operator).receipt.signature
        assert [statuses(client)[id] for id in ids] == [STATUS_ABORTED] * len(ids)
        assert set(server.run(server.host.store.due(2**60, 99))) <= {other.id}
    assert (entries(db, *ids), logged()) == (before, ["match unreadable"] * len(ids))


def test_a_damaged_log_is_not_exported_until_its_true_log_is_imported(db, run):
    kinds = [*MATCH_DAMAGE.values(), lose_last_entry]
    with ServerThread(db, ManualTime(), sweep_ms=20) as server:
        client, logs = server.client, {}
        for damage in kinds:
            table = Table(client)
            logs[table.id] = table.finish()
            damage(db, table.id)
        eventually(lambda: not list(server.host.cache))
        for id in logs:
            assert "damaged" in failure(client.export_log, id).message
            refused = failure(client.call, pb.AbortMatchRequest(match_id=id), server.host.tokens.operator)
            assert (refused.code, statuses(client)[id]) == ("MATCH_OVER", STATUS_FINISHED)
        archived = run("db", "archive", "--before", "2999-01-01", "out", "--db", db, "--json")
        assert (archived.code, archived.json["archived"], len(archived.json["refused"])) == (1, 0, len(kinds))
        assert run("db", "import", *logs.values(), "--db", db, "--json").json["refused"] == []
        assert {id: client.export_log(id) for id in logs} == logs


@pytest.mark.parametrize("damage", [MATCH_DAMAGE["missing entry"], lose_last_entry])
def test_a_row_that_is_lost_while_its_match_is_in_memory_fails_every_reader(db, damage):
    with ServerThread(db, ManualTime(), sweep_ms=60_000) as server:
        client, table = server.client, Table(server.client)
        for _ in range(14):  # A watcher from the start must then read the store.
            table.move()
        table.finish()
        damage(db, table.id)
        for request in (pb.WatchMatchRequest, replay_pb.ExportLogRequest, replay_pb.ReplayMatchRequest):
            assert "damaged" in failure(client.stream, request(match_id=table.id)).message


def test_text_in_place_of_bytes_in_sqlite_is_damage_too(tmp_path, logged):
    with ServerThread(db := tmp_path / "db") as server:
        first, second = Table(server.client), Table(server.client)
    sql(db, "UPDATE entries SET line = CAST(x'ff7b' AS TEXT) WHERE match_id = ?", first.id)
    sql(db, "UPDATE matches SET header = 7, progress = 'x', game = CAST(x'ff' AS TEXT) WHERE number = 2")
    with ServerThread(db) as server:
        for table in (first, second):
            assert failure(server.client.get_match, table.id).code == "BAD_LOG"
        assert len(statuses(server.client)) == 2
    assert logged() == ["match unreadable"] * 2


def test_damaged_tournaments_do_not_stop_the_others(db, logged):
    with ServerThread(db) as server:
        other, *ids = (start_tournament(server)[0] for _ in range(4))
    for id, column in zip(ids, ("header", "seed"), strict=False):
        sql(db, f"UPDATE tournaments SET {column} = substr({column}, 1, 20) WHERE tournament_id = ?", id)
    MATCH_DAMAGE["cut entry"](db, ids[2])
    MATCH_DAMAGE["cut header"](db, match_id := tournament_match_id(other, 1))
    with ServerThread(db) as server:
        listed = server.client.call(tournament_pb.ListTournamentsRequest()).tournaments
        assert [each.tournament_id for each in listed] == [other]
        eventually(lambda: "match unreadable" in logged())  # The other's driver has resumed.
        assert "damaged" in failure(server.client.get_match, match_id).message
    assert sorted(logged()) == ["match unreadable", *["tournament unreadable"] * 3]


def test_a_tournament_ends_and_is_published_after_its_damaged_match_is_aborted(db, run, tmp_path):
    write(tmp_path, f'{SHORT}format = "swiss"\nrounds = 1\n', field(6))
    event = ("tournament", "run", "event.toml", "--db", db, "--json")
    id = run(*event).json["tournament_id"]
    # The tournament is put back to before its matches ended, and the first is unfinished and damaged.
    first_end = next(n for n, (line,) in enumerate(entries(db, id)[0], 1) if b"match_ended" in line)
    sql(db, "DELETE FROM entries WHERE match_id = ? AND seq >= ?", id, first_end)
    sql(db, "UPDATE tournaments SET ended = FALSE")
    sql(
        db, "UPDATE matches SET status = 'playing' WHERE match_id = ?", match_id := tournament_match_id(id, 1)
    )
    MATCH_DAMAGE["cut entry"](db, match_id)
    with ServerThread(db) as server:
        aborted = run("match", "abort", match_id, "--server", server.address, "--db", db)
        assert "with no entry" in aborted.out
    finished = run(*event, "--out", "out")
    assert (finished.code, match_id in finished.err) == (0, True), finished.err
    # As after any abort, the match has been played again.
    assert sorted(path.stem for path in tmp_path.glob("out/logs/*")) == ["match-00002", "match-00003"]
    problems = run("tournament", "verify", "out", "--json").json["problems"]
    # The standings quote the abort's reason, which only the missing log could confirm.
    assert [each["file"] for each in problems] == ["logs/match-00001.jsonl", "standings.json"]


@pytest.mark.parametrize(
    "statement", ["DELETE FROM host", "UPDATE host SET token_key = substr(token_key, 1, 3)"]
)
def test_a_database_whose_keys_are_damaged_is_not_served(db, statement):
    with ServerThread(db):
        pass
    sql(db, statement)
    with pytest.raises(CannotOpen, match="keys are damaged"):
        asyncio.run(open_store(str(db)))
