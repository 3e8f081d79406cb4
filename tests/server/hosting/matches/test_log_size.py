"""No match outgrows what a verifier reads."""

import pytest

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_server.hosting.matches import log_size
from tests.server.raw_requests import failure
from tests.servers import ManualTime, ServerThread, Table, eventually

LIMIT = 12_000
REASON = "the log reached the largest size that can be verified"


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(log_size, "MAX_LOG_BYTES", LIMIT)


def check_aborted_for_size(client, id):
    log = client.export_log(id)
    report = gnomes.verify(log)
    last = report.interventions[-1]
    assert (report.verdict, last.seq, last.kind, last.reason) == ("valid", report.entries, "abort", REASON)
    assert len(log) <= LIMIT
    return len(log)


@pytest.mark.parametrize("padding", [" " * 65_000, "," * 300, "\x1f" * 50, "\u3000" * 100])
def test_a_padded_signed_move_is_refused_and_ordinary_typing_is_not(client, padding):
    seat, prompt = Table(client, sign=True).prompted()
    refused = failure(seat.submit, prompt, f"pick{padding}sea")
    assert (refused.code, "padding" in refused.message) == ("MALFORMED", True)
    assert seat.submit(prompt, "\ufeff   Pick ,\t SEA  \r\n").seq == 4


def test_moves_end_in_an_abort_that_says_why(server, small_limit):
    table = Table(server.client, sign=True)

    def play_on():
        while True:
            table.move()

    assert failure(play_on).details["why"] == "match_over"
    assert check_aborted_for_size(server.client, table.id) > LIMIT - 3000


def test_so_do_the_moves_of_the_hosts_own_bots(server, small_limit):
    id = server.client.create_match("sweet", bots=["passive"] * 3).match_id
    eventually(lambda: server.client.get_match(id).snapshot.HasField("ending"))
    check_aborted_for_size(server.client, id)


def test_pauses_count_even_across_restarts(tmp_path, small_limit):
    def pause_and_resume(server, times):
        for _ in range(times):
            for request in (pb.PauseMatchRequest, pb.ResumeMatchRequest):
                server.client.call(request(match_id=id, reason="x" * 256), server.host.tokens.operator)

    with ServerThread(tmp_path / "gnomes.db", ManualTime()) as server:
        id = Table(server.client).id
        pause_and_resume(server, 3)
    with ServerThread(tmp_path / "gnomes.db", ManualTime()) as server:
        assert failure(pause_and_resume, server, 6).code == "MATCH_OVER"
        check_aborted_for_size(server.client, id)
