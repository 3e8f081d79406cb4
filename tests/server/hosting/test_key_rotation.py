"""Tests `gnomes keys rotate` on databases that are being served."""

import asyncio

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import tournament_service_pb2 as tournament_pb
from gnome_core.tournament.log import match_id as tournament_match_id
from gnome_server.store import admin
from tests.cli.tournament.hosts import SHORT, field, write
from tests.release.stored import copied, notes, stored
from tests.server.hosting.test_damage import statuses
from tests.server.hosting.test_unreadable_logs import start_tournament
from tests.server.raw_requests import command, failure, new_id, status
from tests.servers import ServerThread, Table, eventually


def rotate(run, server, *flags):
    keys = run("keys", "--db", server.db, "--json", "rotate", *flags).json
    expected = keys["host_key"], keys["operator_token"]
    eventually(lambda: (server.host.signer.public_key, server.host.tokens.operator) == expected)
    return keys


def test_a_match_finishes_under_the_host_key_that_its_header_names(server, run):
    tables, keys = [], []
    for _ in range(3):
        keys.append(server.host.signer.public_key)
        tables.append(Table(server.client, sign=True))
        shown = rotate(run, server, "--host-key")
    assert (len(set(keys)), shown["host_key"] in keys, set(shown["retired_host_keys"])) == (
        3,
        False,
        set(keys),
    )
    for table, key in zip(tables, keys, strict=True):
        receipt = table.move()
        report = gnomes.verify(
            table.finish(), [gnomes.Receipt(table.id, receipt.seq, receipt.hash, receipt.signature)], key
        )
        assert (report.verdict, report.receipts_checked, table.snapshot().ending.host_key) == (
            "valid",
            1,
            key,
        )


def test_a_server_that_has_not_yet_seen_a_new_host_key_signs_with_it_all_the_same(url, run):
    with ServerThread(url, sweep_ms=60_000) as behind, ServerThread(url, sweep_ms=20) as ahead:
        key = rotate(run, ahead, "--host-key")["host_key"]
        created = ahead.client.create_match("sweet")
        joining = pb.JoinMatchRequest(match_id=created.match_id, invite=created.invites[0])
        assert behind.client.call(joining).receipt.host_key == key


def test_a_tournament_keeps_its_id_and_its_host_key_through_both_rotations(db, run, tmp_path):
    write(tmp_path, f'{SHORT}format = "swiss"\nrounds = 1\n', field(3))
    sealed = run("tournament", "seal", "event.toml", "--db", db, "--json").json
    old = run("keys", "--db", db, "--json").json["host_key"]
    assert run("keys", "rotate", "--tokens", "--host-key", "--db", db).code == 0
    assert (
        run(
            "tournament", "run", "event.toml", "--db", db, "--beacon", "the evening paper", "--out", "out"
        ).code
        == 0
    )
    verified = run("tournament", "verify", "out", "--host-key", old, "--commitment", sealed["commitment"])
    assert verified.code == 0, verified.words


def test_rotating_the_tokens_revokes_them_all_and_a_retry_is_still_recognised(server, run):
    client, operator, table = server.client, server.host.tokens.operator, Table(server.client)
    waiting = client.call(create := pb.CreateMatchRequest(request_id=new_id(), game="sweet"))
    entrant = server.host.tokens.for_entrant("0" * 32, 0)
    seat, prompt = table.prompted()
    new_operator = rotate(run, server, "--tokens")["operator_token"]
    for call, request, token in (
        (client.call, pb.InspectMatchRequest(match_id=table.id), operator),
        (client.call, command(table, prompt), seat.ticket.token),
        (client.call, pb.AbortMatchRequest(match_id=waiting.match_id), waiting.owner_token),
        (client.call, pb.JoinMatchRequest(match_id=waiting.match_id, invite=waiting.invites[0]), ""),
        (client.stream, tournament_pb.WatchAssignmentsRequest(), entrant),
    ):
        assert status(call, request, token) == "PERMISSION_DENIED"
    assert client.call(create).match_id == waiting.match_id
    assert client.call(pb.AbortMatchRequest(match_id=table.id), new_operator).receipt.seq == 4


def test_a_stream_that_was_opened_with_a_revoked_token_gets_no_more_secrets(server, run):
    client, table = server.client, Table(server.client)
    id, entrant = start_tournament(server)
    eventually(lambda: len(statuses(client)) == 4)
    watching = client.stream(
        pb.WatchMatchRequest(match_id=table.id, after_seq=3), table.seats[0].ticket.token
    )
    seats = client.stream(tournament_pb.WatchAssignmentsRequest(), entrant)
    next(watching)
    assigned = set()
    while len(assigned - {""}) < 3:
        assigned.add(next(seats).assignment.match_id)
    operator = rotate(run, server, "--tokens")["operator_token"]
    # The aborted match is played again, which would give the entrant a new seat's token.
    client.call(pb.AbortMatchRequest(match_id=tournament_match_id(id, 1)), operator)
    for stream in (watching, seats):
        assert status(next, stream) == "UNAVAILABLE"


def test_keep_seats_spares_the_unfinished_matches_only(server, run):
    client, operator = server.client, server.host.tokens.operator
    live, ended = Table(client), Table(client)
    ended.finish()
    for _ in range(2):
        rotate(run, server, "--tokens", "--keep-seats")
        live.move()
    assert status(ended.seats[0].snapshot) == "PERMISSION_DENIED"
    assert status(client.call, pb.InspectMatchRequest(match_id=live.id), operator) == "PERMISSION_DENIED"
    rotate(run, server, "--tokens")
    assert status(live.seats[0].snapshot) == "PERMISSION_DENIED"


def test_a_released_database_is_rotated_and_a_copy_carries_all_that_upkeep_adds(url, run, tmp_path):
    hosted, file = notes("hosted/matches.json"), copied("hosted/matches.db", tmp_path)
    assert run("keys", "rotate", "--db", file, "--tokens", "--keep-seats", "--host-key").code == 0
    assert run("db", "archive", "--db", file, "--before", "2999-01-01", "old").code == 0
    for name, id in hosted["over"].items():
        assert (tmp_path / "old" / f"{id}.jsonl").read_bytes() == stored(f"hosted/{name}.jsonl")
    assert run("db", "copy", file, url).code == run("db", "backup", "back.db", "--db", url).code == 0
    first, *others = (asyncio.run(admin.read_secrets(str(each))) for each in (file, url, "back.db"))
    assert others == [first, first]
    assert all((first.request_key, first.retired_keys, first.kept_token_keys))
    with ServerThread("back.db") as server:
        assert "archived" in failure(server.client.get_match, id).message


def test_a_mistaken_rotation_changes_and_creates_nothing(run, tmp_path):
    for flags, words in (
        ((), "Say what to rotate"),
        (("--host-key", "--keep-seats"), "goes with --tokens"),
        (("--tokens",), "There is no database"),
    ):
        ran = run("keys", "rotate", *flags)
        assert (ran.code, words in ran.err, list(tmp_path.iterdir())) == (2, True, [])
