"""A real server opens a stored database, honours its tokens and plays on, whatever the date."""

import json
import subprocess
import sys

import pytest

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import tournament_service_pb2 as tournament_pb
from gnome_api.v1.match_pb2 import STATUS_ABORTED, STATUS_PLAYING
from gnome_cli.tournament.verification import verify_folder
from gnome_client import Ticket
from gnome_core.tournament.replay import replay
from gnome_core.tournament.results import to_csv, to_json
from gnome_core.tournament.scoring.summary import summarize
from tests.cli.tournament.hosts import tournament
from tests.release.stored import LOGS, copied, notes, stored
from tests.server.raw_requests import failure
from tests.servers import ManualTime, ServerProcess, ServerThread, Table, eventually, gnomes_command

HOSTED = notes("hosted/matches.json")
REMOTE_BOT = LOGS.parents[1] / "examples/bots/remote.py"
A_CENTURY = 100 * 365 * 24 * 3600 * 1000


@pytest.fixture(scope="module", params=["today", "a century later", "a year earlier"])
def client(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    db = copied("hosted/matches.db", folder)
    if request.param == "today":
        with ServerProcess(folder, db=db) as server, server.client(patience=0) as client:
            yield client
    else:
        shift = A_CENTURY if request.param == "a century later" else -A_CENTURY // 100
        with ServerThread(db, ManualTime(HOSTED["time"] + shift)) as server:
            yield server.client


def test_matches_that_were_over_export_the_same_bytes(client):
    for name, match_id in HOSTED["over"].items():
        assert client.export_log(match_id) == stored(f"hosted/{name}.jsonl")


@pytest.mark.parametrize("name", HOSTED["live"])
def test_a_live_match_plays_on_with_its_old_tokens_keys_and_receipts(client, name):
    live = HOSTED["live"][name]
    seats = {ticket["seat"]: client.rejoin(Ticket(**ticket)) for ticket in live["tickets"]}
    match_id, last = live["tickets"][0]["match_id"], live["last_request"]
    again = pb.SubmitCommandRequest.FromString(bytes.fromhex(last["bytes"]))
    assert client.call(again, last["token"]).receipt.hash == last["hash"]

    seat = seats[client.get_match(match_id).snapshot.prompt.seat]
    prompt = seat.snapshot().prompt
    assert seat.submit(prompt, prompt.default).seq > live["seq"]
    inspected = client.call(pb.InspectMatchRequest(match_id=match_id), HOSTED["operator_token"])
    assert "timeout" not in [entry.command for entry in inspected.entries]

    for seat in seats.values():
        if seat.snapshot().HasField("prompt"):
            seat.resign()
    eventually(lambda: seat.snapshot().HasField("outcome"))
    receipts = stored(f"hosted/live-{name}.receipts.jsonl")
    report = gnomes.verify(client.export_log(match_id), receipts, HOSTED["host_key"])
    assert (report.verdict, report.receipts_checked) == ("valid", len(receipts.splitlines()))


@pytest.fixture
def soon_after(tmp_path):
    """A day later, a match that lacks a seat has expired."""
    with ServerThread(copied("hosted/matches.db", tmp_path), ManualTime(HOSTED["time"] + 1000)) as server:
        yield server.client


def test_an_invite_still_works(soon_after):
    seat = soon_after.join(HOSTED["joining"]["match_id"], HOSTED["joining"]["invite"], "Late")
    assert seat.snapshot().status == STATUS_PLAYING


def test_an_owners_token_still_works(soon_after):
    match_id = HOSTED["joining"]["match_id"]
    soon_after.call(pb.AbortMatchRequest(match_id=match_id), HOSTED["joining"]["owner_token"])
    assert soon_after.get_match(match_id).snapshot.status == STATUS_ABORTED


def test_schema_3_keeps_its_rotated_keys_and_its_private_held_and_removed_matches(tmp_path):
    kept, db = notes("schema-3/kept-up.json"), copied("schema-3/kept-up.db", tmp_path)
    held = kept["held"][0]["match_id"]
    with ServerThread(db) as server:
        client = server.client
        assert failure(client.get_match, held).code == "HELD"
        for removed in ("archived", "deleted"):
            assert removed in failure(client.get_match, kept[removed]).message
        inspect = pb.InspectMatchRequest(match_id=kept["private"][0]["match_id"])
        assert failure(client.get_match, inspect.match_id).code == "NO_TOKEN"
        assert failure(client.call, inspect, kept["revoked_operator_token"]).code == "WRONG_TOKEN"
        assert client.call(inspect, kept["operator_token"]).entries

        for action in (("release", held), ("import", LOGS / "schema-3/archived.jsonl")):
            assert gnomes_command("db", *action, "--db", db).returncode == 0
        assert client.export_log(kept["archived"]) == stored("schema-3/archived.jsonl")
        for tickets in (kept["private"], kept["held"]):
            seats = [client.rejoin(Ticket(**ticket)) for ticket in tickets]
            for seat in seats:
                seat.resign()
            eventually(lambda last=seats[2]: last.snapshot().HasField("outcome"))
            log = client.export_log(tickets[0]["match_id"], tickets[0]["token"])
            assert gnomes.verify(log, host_key=kept["retired_host_key"]).valid
        assert gnomes.verify(Table(client).finish(), host_key=kept["host_key"]).valid


def check_verifies(results):
    host_key = notes("tournament/half-played.json")["host_key"]
    ran = gnomes_command("tournament", "verify", results, "--host-key", host_key)
    assert (ran.returncode, "valid: " in ran.stdout) == (0, True), ran.stdout + ran.stderr


def test_a_tournaments_results_still_verify():
    check_verifies(LOGS / "tournament/results")


def test_a_half_played_tournament_goes_on_to_its_end(tmp_path):
    cup, db = notes("tournament/half-played.json"), copied("tournament/half-played.db", tmp_path)
    with ServerThread(db, ManualTime(cup["time"] + A_CENTURY)) as server:
        found = server.client.call(tournament_pb.GetTournamentRequest(tournament_id=cup["tournament_id"]))
        assert {each.name: each.points for each in found.tournament.standings} == cup["points"]
        subprocess.run(
            [sys.executable, REMOTE_BOT, server.address, cup["entrant_token"]], check=True, timeout=60
        )
    file = copied("tournament/cup.toml", tmp_path)
    ran = gnomes_command("tournament", "run", file, "--db", db, "--out", "results", "--json", cwd=tmp_path)
    assert ran.returncode == 0, ran.stderr
    summary = json.loads(ran.stdout)
    assert summary["tournament_id"] == cup["tournament_id"]
    assert [match["forfeits"] for match in summary["matches"]] == [[]] * 6
    check_verifies(tmp_path / "results")


def test_a_tournaments_log_is_recounted_to_its_published_bytes():
    summary = summarize(*replay(stored("tournament/results/tournament.jsonl")))
    assert to_json(summary) == stored("tournament/results/standings.json")
    assert to_csv(summary) == stored("tournament/results/standings.csv")


def test_a_sealed_tournament_keeps_its_commitment_and_its_draw(tmp_path):
    published = notes("sealed/published.json")
    event = (copied("sealed/sealed.toml", tmp_path), "--db", copied("sealed/waiting.db", tmp_path))
    assert tournament(tmp_path, "seal", *event)["commitment"] == published["commitment"]
    tournament(tmp_path, "run", *event, "--beacon", published["beacon"], "--out", "results")
    headers, flags = set(), [f"--{name}={value}" for name, value in published.items()]
    for results in (LOGS / "sealed/results", tmp_path / "results"):
        assert tournament(tmp_path, "verify", results, *flags)["draw"]["rests_on"] == "commitment_and_beacon"
        headers.add((results / "logs/match-00001.jsonl").read_bytes().splitlines()[0])
    assert len(headers) == 1


def test_a_ladder_with_every_later_kind_of_event_and_its_final_still_verify():
    term, final = LOGS / "ladder/term", LOGS / "ladder/final"
    logged = {
        json.loads(line)["event"]["type"]
        for line in stored("ladder/term/tournament.jsonl").splitlines()[1:-1]
    }
    assert logged >= {"entered", "updated", "replayed", "closed"}
    for found in (verify_folder(term, None), verify_folder(final, None), verify_folder(final, None, term)):
        assert (found.problems, found.tally.warnings) == ((), ())
