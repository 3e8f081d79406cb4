"""What the clients check and keep of all that a host signs, against a server that may be made to cheat."""

import asyncio
import errno
import io
import json
from pathlib import Path

import grpc
import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_api.v1.tournament_service_pb2 import ForfeitAssignmentRequest
from gnome_cli.play.remote import RemoteBackend, SavedSeats
from gnome_cli.play.save_file import SaveFile
from gnome_client import AsyncClient, CallFailed, Client
from tests.server.raw_requests import failure
from tests.servers import ManualTime, ServerThread, Table


@pytest.fixture
def server(tmp_path):
    with ServerThread(tmp_path / "gnomes.db", ManualTime()) as server:
        yield server


@pytest.fixture
def client(server, tmp_path):
    with Client(server.address, receipts=tmp_path / "receipts", patience=0) as client:
        yield client


@pytest.mark.parametrize("swap", [{"name": "Eve"}, {"entropy": "00"}, {"public_key": None}])
def test_a_swapped_join_stops_the_client(server, client, monkeypatch, swap):
    honest = server.host.join
    monkeypatch.setattr(server.host, "join", lambda *given: honest(*given[:3], replace(given[3], **swap)))
    created = client.create_match("sweet")
    assert failure(client.join, created.match_id, created.invites[0], "Ada").status.name == "DATA_LOSS"


def test_a_swapped_move_stops_the_client(server, client, monkeypatch):
    seat, prompt = Table(client).prompted()
    honest = server.host.submit
    monkeypatch.setattr(server.host, "submit", lambda *given: honest(*given[:4], "pick fire", None))
    assert "another command" in failure(seat.submit, prompt, "pick sea").message


def test_a_host_that_signs_one_move_and_logs_another_is_convicted(server, client, monkeypatch):
    table = Table(client)
    seat, prompt = table.prompted()
    honest_submit, honest_receipt = server.host.submit, server.host._receipt
    with monkeypatch.context() as patch:
        patch.setattr(server.host, "submit", lambda *given: honest_submit(*given[:4], "pick fire", None))
        patch.setattr(
            server.host, "_receipt", lambda id, entry, _: honest_receipt(id, entry, "0/move/3/pick sea")
        )
        seat.submit(prompt, "pick sea")
    report = gnomes.verify(table.finish(), seat.receipt_file.read_bytes())
    assert (report.fault.seq, report.fault.kind, report.blame) == (4, "receipt", "host")


def test_a_late_note_and_the_ending_are_kept_and_agree_with_the_log(server, client):
    table = Table(client, clock={"grace_ms": 1000}, options={"sweet": {"deals": 1}})
    seat, prompt = table.prompted()
    server.time.set(prompt.deadline + 7)
    assert failure(seat.submit, prompt, "pick sea").code == "PROMPT_CLOSED"
    table.move(lambda prompt: prompt.default.command)
    table.move(lambda prompt: f" {prompt.default.text.upper()},")
    log = table.finish()
    for each in table.seats:
        list(each.watch())
        each.snapshot()
        report = gnomes.verify(log, each.receipt_file.read_bytes())
        assert (report.verdict, report.warnings, report.receipts_checked) == ("valid", (), len(each.evidence))
        assert sum(1 for receipt in each.evidence if receipt.end_signature) == 1
        assert [kept.seq for kept in each.receipts] == [
            entry.seq for entry in gnomes.load(log).entries() if entry.by == each.ticket.seat
        ]
    assert seat.evidence[1].command.startswith(f"0/late/3/{prompt.deadline + 7}/")


def test_an_async_seat_keeps_a_late_note_from_its_stream(server):
    async def play():
        async with AsyncClient(server.address, receipts=False) as client:
            clock = {"grace_ms": 1000, "on_timeout": "ON_TIMEOUT_FORFEIT"}
            created = await client.create_match("wars", bots=["", "passive"], clock=clock)
            seat = await client.join(created.match_id, created.invites[0])

            def too_slowly(update):
                server.time.set(update.snapshot.prompt.deadline + 1, ring=False)
                return update.snapshot.prompt.default

            await seat.play(too_slowly)
            return seat.evidence

    receipts = asyncio.run(play())
    assert [each.command.split("/")[1] for each in receipts if each.command] == ["join", "late"]
    assert any(each.end_signature for each in receipts)


def test_a_full_disk_keeps_the_seat_and_half_a_line_spoils_no_other(client, monkeypatch, caplog):
    real_open = Path.open

    def fill_up(path, *arguments):
        with real_open(path, "ab") as file:
            file.write(b'{"match_id": "')
        raise OSError(errno.ENOSPC, "No space left on device")

    created = client.create_match("wars", bots=["", "passive"])
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", fill_up)
        seat = client.join(created.match_id, created.invites[0])
    assert "No space left on device" in caplog.text
    seat.resign()
    report = gnomes.verify(client.export_log(created.match_id), seat.receipt_file.read_bytes())
    assert (report.verdict, report.receipts_checked, len(report.warnings)) == ("valid", 2, 1)


def test_the_terminal_plays_on_when_its_save_file_cannot_be_written(server, run, monkeypatch):
    honest = SaveFile.write

    def write(file, data):
        if file.path.name == "full.jsonl":
            raise OSError(errno.ENOSPC, "No space left on device", str(file.path))
        honest(file, data)

    monkeypatch.setattr(SaveFile, "write", write)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"save elsewhere.jsonl\n")))
    ran = run("play", "sweet", "--server", server.address, "--save", "full.jsonl")
    assert (ran.code, "The match is not saved." in ran.words) == (0, True)
    assert json.loads(Path("elsewhere.jsonl").read_bytes())["tickets"]


def test_the_terminal_retries_a_move_under_its_first_request_id(server, client, monkeypatch):
    table = Table(client, sign=True)
    backend = RemoteBackend(client, SavedSeats(server.address, table.id, (table.seats[0].ticket,)))
    real_call, ids = client.call, []

    def lose_the_first_response(request, token):
        response = real_call(request, token)
        ids.append(request.request_id)
        if len(ids) == 1:
            raise CallFailed(grpc.StatusCode.UNAVAILABLE, "The connection broke.")
        return response

    monkeypatch.setattr(client, "call", lose_the_first_response)
    backend.submit(0, "pick sea")
    assert ids == [ids[0]] * 2
    assert gnomes.read_receipts(backend.receipt_files[0].read_bytes())[-1].command == "0/move/3/pick sea"


@pytest.mark.parametrize("sign", [False, True])
def test_a_seats_forfeit_is_its_own_act(server, client, sign):
    table = Table(client, "wars", sign=sign)
    seat = table.seats[0]
    request = ForfeitAssignmentRequest(match_id=table.id, reason="out of time")
    if sign:
        assert failure(client.call, request, seat.ticket.token).code == "BAD_SIGNATURE"
        request = seat._forfeit_request("out of time")
    assert client.call(request, seat.ticket.token) == client.call(request, seat.ticket.token)
    request.reason = "another reason"
    assert failure(client.call, request, seat.ticket.token).code == "CONCEDED"
    log = client.export_log(table.id)
    last, report = gnomes.load(log).entries()[-1], gnomes.verify(log)
    assert (last.by, last.signed is not None, report.decided_by, report.interventions) == (
        0,
        sign,
        "play",
        (),
    )
    assert [server.run(server.host.forfeit_reason(table.id, each)) for each in (0, 1)] == [
        "out of time",
        None,
    ]
