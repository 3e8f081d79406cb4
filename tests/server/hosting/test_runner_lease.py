"""A program bot's clock runs only while its runner renews the lease."""

import time
from contextlib import closing

import pytest

from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_api.v1.match_pb2 import STATUS_FINISHED, STATUS_PAUSED, STATUS_PLAYING
from tests.server.raw_requests import failure
from tests.servers import ManualTime, ServerThread, eventually

DEFINITION = """
game = "wars"
format = "knockout"
clock = { grace_ms = 500 }
entrants = [{ name = "a", program = true }, { name = "b", program = true }]
"""


class FakeRunner:
    """A bot runner that has joined both seats of the only match, at the time `began`."""

    def __init__(self, server, definition=DEFINITION):
        self.server, self.began, token = server, server.time.now(), server.host.tokens.operator
        self.id = self.call(pb.CreateTournamentRequest(definition=definition)).tournament_id
        self.renew(0)
        with closing(
            server.client.stream(pb.WatchAssignmentsRequest(tournament_id=self.id), token)
        ) as stream:
            given = (each.assignment for each in stream if each.HasField("assignment"))
            self.seats = [
                server.client.join(each.match_id, each.invite, each.entrant, sign=False)
                for each in (next(given), next(given))
            ]

    def call(self, request):
        return self.server.client.call(request, self.server.host.tokens.operator)

    def renew(self, *times):
        for each in times:
            self.server.time.set(self.began + each, ring=False)
            self.call(pb.RenewLeaseRequest(tournament_id=self.id))

    def wait_until(self, status):
        return eventually(lambda: (found := self.seats[0].snapshot()).status == status and found, 10)


@pytest.fixture
def runner(server):
    return FakeRunner(server)


def test_a_runner_that_stops_renewing_costs_its_program_nothing_even_on_a_short_clock(server, runner):
    runner.renew(200)
    server.time.set(runner.began + 700)
    time.sleep(0.1)  # The deadline has passed, and the lease has not yet lapsed.
    server.time.set(runner.began + 60_000)
    runner.wait_until(STATUS_PAUSED)
    runner.renew(60_000, 60_500, 61_000)
    assert runner.wait_until(STATUS_PLAYING).prompt.deadline == runner.began + 61_000 + 300


def test_a_lapse_that_ended_before_it_was_noticed_is_refunded_too(runner):
    seat = runner.seats[runner.wait_until(STATUS_PLAYING).prompt.seat]
    prompt = seat.snapshot().prompt
    runner.renew(9000)
    assert failure(seat.submit, prompt, prompt.default).code == "PAUSED"
    runner.renew(10_000)
    runner.wait_until(STATUS_PLAYING)
    assert seat.submit(prompt, prompt.default).seq == prompt.id + 3


def test_a_program_is_out_of_time_once_its_runner_renews_after_the_deadline(server, runner):
    runner.renew(400, 800)
    server.time.set(runner.began + 800)
    assert sum(each.conceded for each in runner.wait_until(STATUS_FINISHED).players) == 1


def test_a_withdrawal_needs_no_runner(server, runner):
    server.time.set(runner.began + 9000)
    runner.wait_until(STATUS_PAUSED)
    runner.call(pb.WithdrawEntrantRequest(tournament_id=runner.id, entrant="a", reason="gone"))
    assert [each.name for each in runner.wait_until(STATUS_FINISHED).players if each.conceded] == ["a"]


def test_a_server_that_the_runner_never_called_sees_its_lease_lapse(url):
    clock = ManualTime()
    with ServerThread(url, clock, sweep_ms=20) as other:
        with ServerThread(url, clock, sweep_ms=20) as lost:
            match_id = FakeRunner(lost).seats[0].ticket.match_id
        clock.set(clock.now() + 9000)
        eventually(lambda: other.client.get_match(match_id).snapshot.status == STATUS_PAUSED, 10)
